"""Prints the comparisons made, as a multiple of log2(n!), the least that any sort can average.

The argument names the set of shuffles, so `evaluate.py holdout` scores arrays that `evaluate.py` never sees.
"""

import math
import sys

from shellsort import SIZES, cost, read_gaps, shuffles

ITEMS_PER_SIZE = 1600

name = sys.argv[1] if len(sys.argv) > 1 else "benchmark"
ratios = [
    cost(read_gaps(size), shuffles(size, ITEMS_PER_SIZE // size, name)) / math.log2(math.factorial(size))
    for size in SIZES
]
print(f"{sum(ratios) / len(ratios):.4f}")
