"""Fails unless each sequence rises from 1. Without a last pass of gap 1, Shellsort does not sort."""

import sys

from shellsort import SIZES, read_gaps

for size in SIZES:
    gaps = read_gaps(size)
    if gaps[:1] != [1] or gaps != sorted(set(gaps)):
        sys.exit(f"gaps/{size}.txt must start at 1 and rise.")
