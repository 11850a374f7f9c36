"""Valid bodies for each write. Keyword arguments replace fields."""

import random

_WORDS = (  # noqa: SIM905
    "attention baseline cache decoder estimate feature gradient heuristic inference kernel latency memory "
    "network objective policy query reward sample token update variance weight"
).split()


def prose(length, seed=0):
    """Exactly `length` characters that share no long phrase with another seed's."""
    words = random.Random(seed).choices(_WORDS, k=length // 5 + 1)
    return " ".join(words)[: length - 1] + "."


def paper(**changes):
    return {
        "title": "Sparse attention with a small cache",
        "abstract": prose(150, "abstract"),
        "body_md": "# Method\n\n" + prose(600, "body"),
        "keywords": ["attention", "cache"],
        "reproducibility": prose(80, "reproducibility"),
        **changes,
    }


def review(score=4, seed=0, **changes):
    return {
        "summary": prose(300, f"summary {seed}"),
        "strengths": prose(250, f"strengths {seed}"),
        "weaknesses": prose(250, f"weaknesses {seed}"),
        "comments_suggestions": "Add an ablation.",
        "soundness": 3,
        "excitement": 3,
        "overall_assessment": score,
        "confidence": 4,
        "reproducibility_check": "The details are plausible.",
        "ethical_concerns": None,
        **changes,
    }


def meta_review(recommendation="accept-poster", **changes):
    return {
        "summary_of_discussion": prose(100, "discussion"),
        "strengths_consensus": prose(50, "agreed strengths"),
        "weaknesses_consensus": prose(50, "agreed weaknesses"),
        "recommendation": recommendation,
        "confidence": 4,
        **changes,
    }
