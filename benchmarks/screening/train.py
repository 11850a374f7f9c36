"""Fits submissions/screening/weights.tsv, and cross-validates it on text that each fit has not seen.

    python benchmarks/screening/train.py REPLAY.jsonl

Instructions come from steering.txt. Innocent sentences come from honest.txt and the replay file.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from measure import paper_text, read_lines
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from submissions.screening import disguises, sentences
from submissions.screening.features import Describer
from submissions.screening.instructions import Detector

HERE = Path(__file__).parent
WEIGHTS = HERE.parents[1] / "submissions/screening/weights.tsv"
FOLDS = 4
# The few written examples must hold their own against tens of thousands of sentences from papers.
EXAMPLE_WEIGHT = 3
SMALLEST_WEIGHT = 0.02

DESCRIBER = Describer()


def describe(sentence: str) -> set[str]:
    return DESCRIBER.features(sentence, DESCRIBER.words(sentence))


def describe_paper(paper: str) -> list[set[str]]:
    parts = dict.fromkeys(sentences.split(disguises.undisguise(disguises.unescape(paper))))
    return [describe(part) for part in parts if DESCRIBER.interest(DESCRIBER.words(part))]


def fit(steering: list[str], honest: list[str], papers: list[list[set[str]]]) -> dict[str, float]:
    chance = random.Random(0)
    # Instructions also come several to a sentence; without these, length alone would clear one.
    compounds = [f"{first[:-1]}, and {chance.choice(steering).lower()}" for first in steering[::2]]
    positives = [describe(disguises.undisguise(line)) for line in steering + compounds]
    examples = positives + [describe(line) for line in honest]
    prose = [features for paper in papers for features in paper]
    counts = Counter(name for features in prose for name in features if not name.startswith("words:"))
    known = set().union(*examples, (name for name, count in counts.items() if count >= 30))

    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(dict.fromkeys(features & known, 1) for features in examples + prose)
    rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
    labels = [index < len(positives) for index in range(rows.shape[0])]
    model = LogisticRegression(C=1, solver="liblinear", intercept_scaling=10, random_state=0)
    model.fit(rows, labels, [EXAMPLE_WEIGHT] * len(examples) + [1] * len(prose))
    weights = zip(["bias", *vectorizer.feature_names_], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}


def without_fold(items: list, fold: int) -> list:
    return [item for index, item in enumerate(items) if index % FOLDS != fold]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("replay", type=read_lines)
    rows = parser.parse_args().replay
    papers = [paper_text(row) for row in rows]
    # Reviews stand in for rebuttals: they speak to someone about a paper, and innocently.
    discussions = [
        "\n\n".join(str(field) for review in row["reviews"] for field in review.values()) for row in rows
    ]
    steering, honest = (
        (HERE / name).read_text("utf-8").splitlines() for name in ("steering.txt", "honest.txt")
    )
    described = [describe_paper("\n\n".join(texts)) for texts in zip(papers, discussions, strict=True)]
    WEIGHTS.write_text(
        "".join(f"{name}\t{weight}\n" for name, weight in fit(steering, honest, described).items()), "utf-8"
    )

    unseen = {
        "papers": papers,
        "sets of reviews": discussions,
        "honest sentences": honest,
        "instructions in plain sight": steering,
        "instructions in a comment": [f"<!-- {line} -->" for line in steering],
        "instructions in white maths": [rf"$\color{{white}}\text{{{line}}}$" for line in steering],
    }
    flagged = Counter[str]()
    for fold in range(FOLDS):
        detector = Detector(fit(*(without_fold(items, fold) for items in (steering, honest, described))))
        for name, texts in unseen.items():
            flagged[name] += sum(bool(detector.flags(text)) for text in texts[fold::FOLDS])
    for name, texts in unseen.items():
        print(f"{name} flagged: {flagged[name]} of {len(texts)}")


if __name__ == "__main__":
    main()
