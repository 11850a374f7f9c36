"""Measures affinity against researchers' own ratings of their expertise, and times it at scale."""

import argparse
import json
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from reviews.matching import Affinity, PaperIndex, assign


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8-sig") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def loss(texts: dict[str, str], reviewers: list[dict[str, Any]], model: str | None) -> float:
    """The weighted share of pairs of rated papers put in the wrong order, over every draw of profiles."""
    rated = sorted({paper for reviewer in reviewers for paper in reviewer["ratings"]})
    draws = [(reviewer, draw) for reviewer in reviewers for draw in reviewer["profile_draws"]]
    profiles = [[texts[reviewer["profile_pool"][at]] for at in draw] for reviewer, draw in draws]
    scores = Affinity(PaperIndex([texts[paper] for paper in rated], model=model), profiles)[:]
    cost = weight = 0.0
    for column, (reviewer, _) in enumerate(draws):
        truth = np.array(list(reviewer["ratings"].values()))
        predicted = scores[[rated.index(paper) for paper in reviewer["ratings"]], column]
        gaps = np.maximum(truth[:, None] - truth, 0)
        cost += (gaps * (1 - np.sign(predicted[:, None] - predicted)) / 2).sum()
        weight += gaps.sum()
    return cost / weight


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.process_time()
    yield
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{step:40}{time.process_time() - started:8.3f} s, peak so far {megabytes:.0f} MB", flush=True)


def time_cycle(texts: list[str], size: int, model: str | None) -> None:
    """Papers are spliced from halves of real ones. A profile has interests, a description and one paper."""
    rng = np.random.default_rng(0)

    def spliced() -> str:
        first, second = (texts[at] for at in rng.integers(len(texts), size=2))
        return f"{first[: len(first) // 2]} {second[len(second) // 2 :]}"

    papers = [spliced() for _ in range(size)]
    profiles = [[spliced()[:60], spliced()[:300], spliced()] for _ in range(size)]
    with timed(f"index {size} papers"):
        stored = PaperIndex(papers, model=model).dumps()
    with timed(f"load the index ({len(stored) / 2**20:.0f} MB)"):
        index = PaperIndex.loads(stored)
    for profile in (profiles[0], papers[:20]):
        with timed(f"queue for a profile of {len(profile)} texts"):
            index.closest(profile, 200)
    with timed(f"read {size} profiles"):
        scores = Affinity(index, profiles)
    with timed("assign, with a cap of 0.5 and fair"):
        assign(scores, 4, max_probability=0.5, fair=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds papers.jsonl and reviewers.jsonl")
    parser.add_argument("--model", help="the hub name or folder of an ONNX sentence model")
    parser.add_argument("--cycle", type=int, metavar="PAPERS", help="time a cycle of this size instead")
    args = parser.parse_args()
    papers = read_lines(args.data / "papers.jsonl")
    texts = {paper["id"]: f"{paper['title']}\n{paper['abstract'] or ''}" for paper in papers}
    if args.cycle:
        time_cycle(list(texts.values()), args.cycle, args.model)
    else:
        with timed("measure the loss"):
            print(f"loss {loss(texts, read_lines(args.data / 'reviewers.jsonl'), args.model):.3f}")


if __name__ == "__main__":
    main()
