"""Seeded filler with the sizes of real papers and reviews, and topics of uneven popularity."""

import random
from string import ascii_lowercase
from typing import Any

TOPICS = 50
WORDS_PER_TOPIC = 120
PARAGRAPHS = 400


class Texts:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._common = self._coin(2000)
        self._topics = [self._coin(WORDS_PER_TOPIC) for _ in range(TOPICS)]
        self._popularity = [1 / rank for rank in range(1, TOPICS + 1)]
        self._paragraphs = [self.about(self.topic(), 100) for _ in range(PARAGRAPHS)]

    def topic(self) -> int:
        return self._rng.choices(range(TOPICS), self._popularity)[0]

    def about(self, topic: int, words: int) -> str:
        chosen = self._rng.choices(self._topics[topic], k=words // 2)
        chosen += self._rng.choices(self._common, k=words - words // 2)
        self._rng.shuffle(chosen)
        return " ".join(chosen).capitalize() + "."

    def terms(self, topic: int) -> list[str]:
        return self._rng.sample(self._topics[topic], 4)

    def prose(self, paragraphs: int) -> str:
        """About 750 characters a paragraph."""
        return "\n\n".join(self._rng.sample(self._paragraphs, paragraphs))

    def body(self) -> str:
        formula = r"$$\mathcal{L}(\theta) = \sum_{i=1}^{n} \log p_\theta(x_i)$$"
        return "\n\n".join(f"## Section {number}\n\n{self.prose(5)}\n\n{formula}" for number in range(1, 6))

    def review(self) -> dict[str, Any]:
        texts = ("summary", "strengths", "weaknesses", "comments_suggestions")
        scores = ("soundness", "excitement", "overall_assessment", "confidence")
        return {
            **{field: self.prose(1) for field in texts},
            **{field: self._rng.randint(1, 5) for field in scores},
            "reproducibility_check": "The details are plausible.",
        }

    def meta_review(self) -> dict[str, Any]:
        texts = ("summary_of_discussion", "strengths_consensus", "weaknesses_consensus")
        return {**{field: self.prose(1) for field in texts}, "recommendation": "reject", "confidence": 4}

    def _coin(self, count: int) -> list[str]:
        return ["".join(self._rng.choices(ascii_lowercase, k=self._rng.randint(4, 9))) for _ in range(count)]
