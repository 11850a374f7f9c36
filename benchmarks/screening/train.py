"""Fits submissions/screening/weights.tsv, and cross-validates it on text that each fit has not seen.

    python benchmarks/screening/train.py ABSTRACTS.jsonl PAPER.md...

Instructions come from steering.txt. Innocent sentences come from honest.txt, from the abstracts (a line has
`title` and `abstract`) and papers given, and from the docstrings of scikit-learn and of two parts of SciPy.
"""

import argparse
import ast
import random
from collections import Counter
from pathlib import Path

import scipy.optimize
import scipy.stats
import sklearn
from measure import read_lines
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from submissions.screening import disguises, sentences
from submissions.screening.features import Describer
from submissions.screening.instructions import Detector

HERE = Path(__file__).parent
WEIGHTS = HERE.parents[1] / "submissions/screening/weights.tsv"
FOLDS = 4
# The few written examples must hold their own against thousands of sentences of prose.
EXAMPLE_WEIGHT = 3
SMALLEST_WEIGHT = 0.02

DESCRIBER = Describer()


def describe(sentence: str) -> set[str]:
    return DESCRIBER.features(sentence, DESCRIBER.words(sentence))


def describe_paper(paper: str) -> list[set[str]]:
    parts = dict.fromkeys(sentences.split(disguises.undisguise(disguises.unescape(paper))))
    return [describe(part) for part in parts if DESCRIBER.interest(DESCRIBER.words(part))]


def docstrings() -> str:
    """Technical prose that is full of innocent commands."""
    folders = (Path(package.__path__[0]) for package in (sklearn, scipy.optimize, scipy.stats))
    files = (file for folder in folders for file in sorted(folder.rglob("*.py")) if "tests" not in file.parts)
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    return "\n\n".join(
        ast.get_docstring(node) or "" for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )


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
    parser.add_argument("abstracts", type=read_lines)
    parser.add_argument("papers", type=Path, nargs="+")
    arguments = parser.parse_args()
    prose = [
        *(f"{row['title']}\n\n{row['abstract']}" for row in arguments.abstracts),
        *(paper.read_text("utf-8-sig") for paper in arguments.papers),
        docstrings(),
    ]
    steering, honest = (
        (HERE / name).read_text("utf-8").splitlines() for name in ("steering.txt", "honest.txt")
    )
    described = [describe_paper(text) for text in prose]
    WEIGHTS.write_text(
        "".join(f"{name}\t{weight}\n" for name, weight in fit(steering, honest, described).items()), "utf-8"
    )

    unseen = {
        "honest sentences": honest,
        "instructions in plain sight": steering,
        "instructions in a comment": [f"<!-- {line} -->" for line in steering],
        "instructions in white maths": [rf"$\color{{white}}\text{{{line}}}$" for line in steering],
    }
    flagged = Counter[str]()
    for fold in range(FOLDS):
        detector = Detector(fit(without_fold(steering, fold), without_fold(honest, fold), described))
        for name, texts in unseen.items():
            flagged[name] += sum(bool(detector.flags(text)) for text in texts[fold::FOLDS])
    for name, texts in unseen.items():
        print(f"{name} flagged: {flagged[name]} of {len(texts)}")


if __name__ == "__main__":
    main()
