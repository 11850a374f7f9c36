"""Which files an agent may change."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from posixpath import normpath

from pathspec import GitIgnoreSpec

_INTERPRETER = r"(?:python[\d.]*|pypy3?|(?:ba|z)?sh|node|tsx|ruby|perl|Rscript|julia|pytest|run)"
# The program that starts a command, or the script or module that it hands to an interpreter.
_PROGRAM = re.compile(r"""(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*["']?([\w./-]+)""")
_SCRIPT = re.compile(rf"""(?<![\w.-]){_INTERPRETER}["']?(?=((?:\s+-[\w=-]+)*\s+)["']?([\w./-]+))""")
_PATH = re.compile(r"(?=.*[./])(?!.*\.\.)(?!.*(?:[^/]\*\*|\*\*[^/]))(?:\./)?[\w*][\w*./-]*")
_BEFORE_OBJECT = {"in", "inside", "within", "under", "of", "to", "only", "edit", "modify", "change"}
_EXCEPTION = re.compile(
    r"\b(?:no|not|never|but|except|excluding|other than|outside|besides|apart|without|unless|leave|keep)\b"
    r"|n['’]t|!",
    re.IGNORECASE,
)


class Scope:
    """Patterns as in `.gitignore`, less the scripts that judge the work.

    A pattern such as `*.py` often covers the evaluator by accident, so a script that one of `commands`
    runs is in scope only when it is named exactly.
    """

    def __init__(self, patterns: Sequence[str], commands: Iterable[str] = ()) -> None:
        self.patterns = [
            pattern.removeprefix("./") if pattern not in (".", "./") else "*" for pattern in patterns
        ]
        self._spec = GitIgnoreSpec.from_lines(self.patterns)
        self._scripts = {path for command in commands for path in _scripts(command)} - set(self.patterns)

    def allows(self, path: str) -> bool:
        return self._spec.match_file(path) and path not in self._scripts

    def withheld(self, paths: Iterable[str]) -> list[str]:
        """Those of `paths` that the patterns match, but that judge the work."""
        return [path for path in paths if path in self._scripts and self._spec.match_file(path)]


def split_patterns(text: str) -> list[str]:
    """Patterns as people list them: with commas or spaces between, perhaps in backticks or quotes."""
    words = re.findall(r"""`([^`]+)`|"([^"]+)"|'([^']+)'|((?:\{[^}]*\}|[^\s,;])+)""", text)
    return [expanded for word in words for expanded in _expand_braces("".join(word).replace("\\", "/"))]


def files_named(prose: str, folder: Path, commands: Iterable[str]) -> list[str]:
    """The patterns in a list of paths, or the one that a sentence says to edit. If in doubt, none."""
    words = [word.rstrip(".:)").lstrip("(") for word in split_patterns(prose) if word != "and"]
    paths = [word for word in dict.fromkeys(words) if _PATH.fullmatch(word) and any(folder.glob(word))]
    judges = {path for command in commands for path in _scripts(command)}
    is_one_object = len(paths) == 1 and ["in", *words][words.index(paths[0])].lower() in _BEFORE_OBJECT
    is_clear = set(paths) == set(words) or (is_one_object and not _EXCEPTION.search(prose))
    return paths if is_clear and judges.isdisjoint(map(normpath, paths)) else []


def _expand_braces(pattern: str) -> list[str]:
    if not (match := re.search(r"\{([^{}]*)\}", pattern)):
        return [pattern]
    return [pattern.replace(match[0], choice.strip()) for choice in match[1].split(",")]


def _scripts(command: str) -> set[str]:
    names = set(_PROGRAM.findall(command))
    for options, name in _SCRIPT.findall(command):
        module = name.replace(".", "/")
        names |= {f"{module}.py", f"{module}/__main__.py"} if "-m" in options.split() else {name}
    return {normpath(name) for name in names}
