"""Times the renderer, the screens and upload inspection on the costliest inputs that the limits allow.

python benchmarks/screening/worst_cases.py [markdown] [screening] [files] [duplicates]
"""

import gzip
import io
import random
import resource
import string
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from common.markdown import render
from submissions.files import UnsupportedFile, inspect
from submissions.screening import find_instructions, near_duplicates

PAPER, ATTACHMENT = 100_000, 5_000_000
Cases = Iterator[tuple[str, Callable[[], object]]]


def filled(unit: str, size: int) -> str:
    return unit * (size // len(unit.encode()))


def markdown() -> Cases:
    units = ["[", "![", "[a](", "*a ", "*", "`a``", "> ", "- ", "-\n", "#\n", "# a\n", "[^", "[^a]: ", "a\n"]
    units += ["$", "$a$ ", "$$\n", "$$a\n", "\\(", "\\[\n", "\\begin{align}", "$\\text{", "\\", "|a\n|-\n"]
    units += [
        "<",
        "&",
        "a\u200b",
        "http://",
        "[a]: '\n",
        "$" + "{" * 3000 + "}" * 3000 + "$ ",
        "$a" + "'" * 7000 + "$ ",
    ]
    for unit in units:
        yield repr(unit[:16]), partial(render, filled(unit, PAPER))
    yield "wide table", partial(render, "|a" * 12_000 + "\n" + "|-" * 12_000 + "\n" + "a\n" * 25_000)
    yield "open cell", partial(render, "a|b\n-|-\na|b|c" + filled("\\(`$", PAPER))


def screening() -> Cases:
    chance = random.Random(0)
    for unit in ["a", "a ", "<!--", "](a)", "<a ", "\\u0041", "é", "a\u200b", "a\u0301", "аa ", ". ", "\n"]:
        yield repr(unit), partial(find_instructions, filled(unit, ATTACHMENT))
    rows = (f"{index},{chance.random()},{chance.random()}" for index in range(ATTACHMENT // 46))
    yield "CSV", partial(find_instructions, "\n".join(rows))
    yield "many sentences", partial(find_instructions, "".join(f"ai {n}. " for n in range(ATTACHMENT // 11)))
    yield (
        "many comments",
        partial(find_instructions, "".join(f"<!--a {n}-->" for n in range(ATTACHMENT // 15))),
    )
    yield (
        "random letters",
        partial(find_instructions, "".join(chance.choices(string.ascii_letters, k=ATTACHMENT))),
    )


def files() -> Cases:
    members = io.BytesIO()
    with zipfile.ZipFile(members, "w") as archive:
        for index in range(55_000):
            archive.writestr(str(index), "")
    uploads = {
        "bomb.gz": gzip.compress(bytes(2**20)) * 4000,
        "empty-members.gz": gzip.compress(b"") * (ATTACHMENT // 20),
        "members.zip": members.getvalue(),
        "lists.json": f"[{filled('[],', ATTACHMENT)}0]".encode(),
        "elements.svg": f"<svg>{filled('<g/>', ATTACHMENT)}</svg>".encode(),
        "segments.jpg": b"\xff\xd8" + b"\xff\xfe\0\2" * (ATTACHMENT // 4) + b"\xff\xd9",
        "chunks.png": b"\x89PNG\r\n\x1a\n" + b"\0\0\0\2eXIfMM\0\0\0\0" * (ATTACHMENT // 14),
    }
    for name, data in uploads.items():
        yield name, partial(inspect, name, data)


def duplicates() -> Cases:
    chance = random.Random(0)
    known = {f"known{index}": chance.randbytes(252) for index in range(100_000)}
    new = {f"new{index}": chance.randbytes(252) for index in range(20_000)}
    text = " ".join(map(str, chance.choices(range(10_000), k=PAPER // 5)))
    yield "fingerprint", partial(near_duplicates.fingerprint, text)
    yield "distinct", partial(near_duplicates.similar_pairs, new, known)
    yield "all copies", partial(near_duplicates.similar_pairs, dict.fromkeys(new, known["known0"]), known)


def main() -> None:
    groups = {group.__name__: group for group in (markdown, screening, files, duplicates)}
    for group in sys.argv[1:] or groups:
        for name, run in groups[group]():
            started = time.process_time()
            with suppress(UnsupportedFile):
                run()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(
                f"{group:<11}{name:<22}{time.process_time() - started:6.2f} s CPU, peak so far {peak} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
