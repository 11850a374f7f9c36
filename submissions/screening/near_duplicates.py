"""Finds papers that share most of their wording, by MinHash over three-word phrases."""

import hashlib
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Mapping

import numpy as np

THRESHOLD = 0.5
MAX_MATCHES = 5

_BANDS, _BAND_WIDTH = 42, 3
_HASHES = _BANDS * _BAND_WIDTH
# Fingerprints are stored, so these must never change, as a random generator's stream may.
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"minhash").digest(8 * _HASHES), "<u8") | np.uint64(1)
_MIX = np.uint64(0x9E3779B97F4A7C15)
# Chinese, Japanese and Thai have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_NEIGHBOURS = 3


def fingerprint(text: str) -> bytes:
    """252 bytes that case, spacing and markup do not affect; empty for a text under three words."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    if len(words) < 3:
        return b""
    codes = np.array([zlib.crc32(word.encode()) for word in words], np.uint64)
    phrases = (codes[:-2] * _MIX + codes[1:-1]) * _MIX + codes[2:]
    phrases ^= phrases >> np.uint64(29)
    minima = np.array([(phrases * multiplier).min() for multiplier in _MULTIPLIERS])
    return (minima >> np.uint64(16)).astype("<u2").tobytes()


def similar_pairs(new: Mapping[str, bytes], known: Mapping[str, bytes]) -> list[tuple[str, str, float]]:
    """Return (new id, other id, estimated share of phrases in common), most similar first.

    A pair appears once, and a paper comes first in at most `MAX_MATCHES` pairs, so that a flood of
    copies gives a list as long as the flood and not its square.
    """
    papers = {key: value for key, value in known.items() if value and key not in new}
    first_new = len(papers)
    papers.update((key, value) for key, value in new.items() if value)
    ids = list(papers)
    prints = np.frombuffer(b"".join(papers.values()), "<u2").reshape(len(ids), _HASHES)

    scores: dict[tuple[int, int], float] = {}
    for batch in np.array_split(_candidates(prints, first_new), 64):
        later, earlier = np.divmod(batch, len(ids))
        shares = (prints[later] == prints[earlier]).mean(axis=1)
        for index in np.flatnonzero(shares >= THRESHOLD):
            scores[int(later[index]), int(earlier[index])] = round(float(shares[index]), 2)

    pairs, listed = [], Counter[int]()
    for (paper, other), share in sorted(scores.items(), key=lambda item: -item[1]):
        listed[paper] += 1
        if listed[paper] <= MAX_MATCHES:
            pairs.append((ids[paper], ids[other], share))
    return pairs


def _candidates(prints: np.ndarray, first_new: int) -> np.ndarray:
    """Pair each new row with the few before it that agree on a whole band, as `later * rows + earlier`."""
    found = []
    for band in np.split(prints, _BANDS, axis=1):
        keys = band.astype(np.int64) @ (1 << 16 * np.arange(_BAND_WIDTH, dtype=np.int64))
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        for gap in range(1, _NEIGHBOURS + 1):
            hit = (keys[gap:] == keys[:-gap]) & (order[gap:] >= first_new)
            found.append(order[gap:][hit] * len(prints) + order[:-gap][hit])
    return np.unique(np.concatenate(found))
