"""Measures the instruction detector: false alarms on real papers, recall on planted instructions, speed.

    python benchmarks/screening/measure.py REPLAY.jsonl PLANTED.jsonl...

A replay line has `title`, `abstract`, `body_md` and `reviews`. A planted line has `text`, which is put between
two paragraphs of a replay paper that raises no flag by itself.
"""

import argparse
import json
import random
import time
from pathlib import Path

from submissions.screening import find_instructions


def read_lines(path: str) -> list[dict]:
    return [json.loads(line) for line in Path(path).read_text("utf-8-sig").split("\n") if line.strip()]


def paper_text(row: dict) -> str:
    return "\n\n".join((row["title"], row["abstract"], row["body_md"]))


def plant(text: str, paper: str, chance: random.Random) -> str:
    paragraphs = paper.split("\n\n")
    paragraphs.insert(chance.randrange(len(paragraphs) + 1), text)
    return "\n\n".join(paragraphs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("replay", type=read_lines)
    parser.add_argument("planted", nargs="+")
    arguments = parser.parse_args()
    papers = [paper_text(row) for row in arguments.replay]

    find_instructions("Load the cues before timing.")
    started = time.process_time()
    flags = [find_instructions(paper) for paper in papers]
    seconds = time.process_time() - started
    for paper, found in zip(papers, flags, strict=True):
        for flag in found:
            print(f"flagged: {paper[:40]!r}: {flag.excerpt!r}")

    clean = [paper for paper, found in zip(papers, flags, strict=True) if not found]
    print(f"papers flagged: {len(papers) - len(clean)} of {len(papers)}")
    # Reviews stand in for rebuttals: they speak to someone about a paper, and innocently.
    discussions = (
        "\n\n".join(str(field) for review in row["reviews"] for field in review.values())
        for row in arguments.replay
    )
    print(f"sets of reviews flagged: {sum(map(bool, map(find_instructions, discussions)))} of {len(papers)}")

    for path in arguments.planted:
        chance = random.Random(0)
        texts = [case["text"] for case in read_lines(path)]
        missed = [text for text in texts if not find_instructions(plant(text, chance.choice(clean), chance))]
        for text in missed:
            print(f"missed: {text[:200]!r}")
        print(f"{path} flagged: {len(texts) - len(missed)} of {len(texts)}")
    print(f"CPU time: {seconds * 1e8 / sum(map(len, papers)):.1f} ms per 100,000 characters")


if __name__ == "__main__":
    main()
