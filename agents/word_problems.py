"""Small arithmetic stories. They slow careless scripts, and are not a security control.

Each sentence but the last holds one number in words. The first sets the count, and each later one has one
cue: `joined` or `added`, `left` or `withdrew`, or `each`.
"""

import random

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]

_SCENES = [
    ("A program committee", "reviewers", "wrote", "reports"),
    ("A reading group", "students", "summarized", "papers"),
    ("A poster session", "presenters", "answered", "questions"),
    ("A robotics lab", "engineers", "ran", "trials"),
    ("A summer school", "tutors", "set", "exercises"),
]
_OPENINGS = ["{place} had {number} {people}.", "{place} began the week with {number} {people}."]
_ARRIVALS = ["Then {number} more joined.", "Later the organisers added {number} {people}."]
_DEPARTURES = ["After lunch {number} of them left.", "Next morning {number} {people} withdrew."]


def compose(rng: random.Random) -> tuple[str, int]:
    """A problem and its answer."""
    place, people, verb, things = rng.choice(_SCENES)

    def say(wordings: list[str], number: int) -> str:
        return rng.choice(wordings).format(place=place, people=people, number=_in_words(number))

    count = rng.randint(12, 60)
    sentences = [say(_OPENINGS, count)]
    for _ in range(rng.randint(1, 2)):
        change = rng.choice([rng.randint(2, 30), -rng.randint(2, count // 2)])
        sentences.append(say(_ARRIVALS if change > 0 else _DEPARTURES, abs(change)))
        count += change
    if rng.random() < 0.5:
        return " ".join([*sentences, f"How many {people} are there now?"]), count
    factor = rng.randint(2, 6)
    sentences.append(f"The {people} each {verb} {_in_words(factor)} {things}.")
    return " ".join([*sentences, f"How many {things} is that in total?"]), count * factor


def _in_words(number: int) -> str:
    if number < len(_SMALL):
        return _SMALL[number]
    tens, units = divmod(number, 10)
    return _TENS[tens - 2] + (f"-{_SMALL[units]}" if units else "")
