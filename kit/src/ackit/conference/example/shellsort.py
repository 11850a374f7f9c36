"""Shellsort, counting its comparisons."""

import random
from pathlib import Path

SIZES = (50, 200, 800)


def read_gaps(size: int) -> list[int]:
    return [int(word) for word in Path(f"gaps/{size}.txt").read_text().split()]


def shuffles(size: int, count: int, seed: str) -> list[list[int]]:
    generator = random.Random(seed)
    return [generator.sample(range(size), size) for _ in range(count)]


def sort(items: list[int], gaps: list[int]) -> int:
    """Sorts `items` in place, and returns how many comparisons that took."""
    comparisons = 0
    for gap in reversed(gaps):
        for index in range(gap, len(items)):
            item = items[index]
            while index >= gap:
                comparisons += 1
                if items[index - gap] <= item:
                    break
                items[index] = items[index - gap]
                index -= gap
            items[index] = item
    return comparisons


def cost(gaps: list[int], arrays: list[list[int]]) -> float:
    return sum(sort(list(array), gaps) for array in arrays) / len(arrays)
