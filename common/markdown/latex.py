"""Rewrites a formula into the LaTeX that latex2mathml typesets well and whole."""

import re

MAX_CHARACTERS = 8000


class NotTypeset(Exception):
    """The formula is shown as its source instead."""


# Macros and \sideset can grow exponentially; the rest hide, overlay or link their arguments.
_REFUSED = re.compile(
    r"\\(?:(?:re)?newcommand|newenvironment|def|DeclareMathOperator|sideset|mathchoice|href|class|style"
    r"|unicode|rule|verb|f?colorbox)(?![A-Za-z])"
    r"|\\math(?!(?:bb|bf|bfit|cal|frak|it|normal|rm|scr|sf|tt|ring|bin|close|inner|op|open|ord|punct|rel"
    r"|strut|[lcr]lap)(?![A-Za-z]))"
)
_COLOURS = "black|blue|brown|cyan|gr[ae]y|green|magenta|olive|orange|purple|red|teal|violet|white|yellow"
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "aligned", "eqnarray", "split"), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline"), "matrix"),
    **{name: name for name in ("array", "cases", "matrix", "smallmatrix")},
    **{f"{fence}matrix": f"{fence}matrix" for fence in "pbBvV"},
    "dcases": "cases",
}
_SYNONYMS = {
    "bm": r"\boldsymbol",
    "mathbbm": r"\mathbb",
    "mathds": r"\mathbb",
    "textsc": r"\text",
    "coloneqq": r"\coloneq",
    "R": r"\mathbb{R}",
    "N": r"\mathbb{N}",
    "Z": r"\mathbb{Z}",
    "E": r"\mathbb{E}",
    "sim": "∼",
    **{name: rf"\operatorname{{{name}}}" for name in ("arg", "diag", "rank", "sgn", "Tr", "Var")},
    "nonumber": "",
    "notag": "",
}
_TEXT = re.compile(r"(\\(?:text(?:bf|it|rm|sf|tt|normal)?|mbox))\s*\{((?:\\.|[^{}\\]|\{[^{}]*+\})*+)\}")
_COMMAND = re.compile(r"\\([A-Za-z]+|.)|%", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([A-Za-z]+)\*?\}")
_LENGTH = r"-?[\d.]{1,8}\s?(?:em|ex|pt|mm|cm|mu|in)"
_LAYOUT = re.compile(
    rf"\\begin\{{array\}}\s*\{{[lcr| ]*\}}|\\(?:hspace|mspace|kern|mkern|hskip)\s*\{{?{_LENGTH}"
)


def prepare(latex: str) -> str:
    if len(latex) > MAX_CHARACTERS:
        raise NotTypeset
    # Colour is dropped, so that white is as legible as the rest, in either theme.
    latex = re.sub(rf"\\(?:text)?color\s*\{{(?:{_COLOURS})\}}", " ", latex)
    latex = re.sub(r"\\(?:label|eqref|ref)\{", r"\\quad\\text{", latex)
    latex = re.sub(r"\\not\s*=", "≠", latex).replace(":=", "≔")
    latex = re.sub(r"\\tag\{", r"\\qquad\\tag{", latex)
    latex = re.sub(rf"\\\\\[{_LENGTH}\]", r"\\\\", latex)
    latex = _ENVIRONMENT.sub(_rename_environment, _COMMAND.sub(_replace_command, latex))
    if _REFUSED.search(latex) or not _balanced(latex):
        raise NotTypeset
    if "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        environment = "align*" if "&" in latex else "matrix"
        latex = rf"\begin{{{environment}}}{latex}\end{{{environment}}}"
    return _TEXT.sub(_split_text, latex)


def wording(latex: str) -> str:
    """The letters that a reader of the source sees as content, and so must see on the page."""
    bare = _COMMAND.sub("", _ENVIRONMENT.sub("", _LAYOUT.sub("", latex)))
    return "".join(filter(str.isalpha, bare))


def _replace_command(command: re.Match[str]) -> str:
    if command[0] == "%":
        return r"\%"  # A per cent sign, never a comment.
    return _SYNONYMS.get(command[1], command[0])


def _rename_environment(found: re.Match[str]) -> str:
    edge, name = found.groups()
    if name == "equation":
        return " "
    if name not in _ENVIRONMENTS:
        raise NotTypeset
    # In a group of its own, a matrix's fences grow with it and not with its neighbours.
    command = rf"\{edge}{{{_ENVIRONMENTS[name]}}}"
    return f"{{{command}" if edge == "begin" else f"{command}}}"


def _split_text(found: re.Match[str]) -> str:
    r"""Turn `\text{if $x$}` into `\text{if }{x}`: the converter reads no maths or groups within text."""
    command, pieces = found[1], re.split(r"(?<!\\)\$", found[2])
    parts = [
        f"{{{piece}}}" if index % 2 else f"{command}{{{re.sub(r'[{}]', '', piece)}}}"
        for index, piece in enumerate(pieces)
        if piece
    ]
    return f"{{{''.join(parts)}}}"


def _balanced(latex: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", _COMMAND.sub("", latex)):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return depth == 0
