"""A scripted researcher: a small random search that stands where a coding agent would.

It reads its prompt from standard input, edits one file, and prints what it did.
"""

import random
import re
import sys
from pathlib import Path

from shellsort import SIZES, cost, read_gaps, shuffles

CANDIDATES = 8
ITEMS = 1600


def geometric(size: int, generator: random.Random) -> list[int]:
    ratio, gaps = generator.uniform(2.1, 2.9), [1]
    while (gap := round(gaps[-1] * ratio) + 1) < size * 0.7:
        gaps.append(gap)
    return gaps


def nudged(gaps: list[int], generator: random.Random) -> list[int]:
    moved = generator.choice(gaps[1:])
    step = generator.choice((-1, 1)) * generator.randint(1, 1 + moved // 6)
    return sorted({*gaps, max(2, moved + step)} - {moved})


prompt = sys.stdin.read()
# The prompt lists the earlier attempts, so each call searches elsewhere, and a run can be repeated.
generator = random.Random(prompt)
focus = re.search(r"Tune gaps/(\d+)\.txt", prompt)
size = int(focus[1]) if focus else generator.choice(SIZES)
candidates = [
    geometric(size, generator) if number % 2 else nudged(read_gaps(size), generator)
    for number in range(CANDIDATES)
]
arrays = shuffles(size, ITEMS // size, str(generator.random()))
best = " ".join(map(str, min(candidates, key=lambda gaps: cost(gaps, arrays))))
Path(f"gaps/{size}.txt").write_text(best + "\n")
print(f"Use gaps {best} for {size} items")
