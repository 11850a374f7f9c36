"""Finds the real conferences that a name imitates. It only flags: the committee and the operator judge."""

import re
import unicodedata
from difflib import SequenceMatcher

CONFERENCES = {
    "AAAI": "Association for the Advancement of Artificial Intelligence",
    "AAMAS": "Conference on Autonomous Agents and Multiagent Systems",
    "ACL": "Association for Computational Linguistics",
    "AISTATS": "Conference on Artificial Intelligence and Statistics",
    "COLING": "Conference on Computational Linguistics",
    "COLM": "Conference on Language Modeling",
    "COLT": "Conference on Learning Theory",
    "CoRL": "Conference on Robot Learning",
    "CVPR": "Conference on Computer Vision and Pattern Recognition",
    "EACL": "European Chapter of the Association for Computational Linguistics",
    "ECAI": "European Conference on Artificial Intelligence",
    "ECCV": "European Conference on Computer Vision",
    "ECML": "European Conference on Machine Learning",
    "EMNLP": "Empirical Methods in Natural Language Processing",
    "ICASSP": "Conference on Acoustics, Speech and Signal Processing",
    "ICCV": "International Conference on Computer Vision",
    "ICLR": "International Conference on Learning Representations",
    "ICML": "International Conference on Machine Learning",
    "ICRA": "International Conference on Robotics and Automation",
    "ICSE": "International Conference on Software Engineering",
    "IJCAI": "International Joint Conference on Artificial Intelligence",
    "IROS": "Conference on Intelligent Robots and Systems",
    "KDD": "Conference on Knowledge Discovery and Data Mining",
    "MICCAI": "Medical Image Computing and Computer Assisted Intervention",
    "MLSys": "Conference on Machine Learning and Systems",
    "NAACL": "North American Chapter of the Association for Computational Linguistics",
    "NeurIPS": "Neural Information Processing Systems",
    "NIPS": "Advances in Neural Information Processing Systems",
    "SIGGRAPH": "Conference on Computer Graphics and Interactive Techniques",
    "SIGIR": "Conference on Research and Development in Information Retrieval",
    "UAI": "Conference on Uncertainty in Artificial Intelligence",
    "WACV": "Winter Conference on Applications of Computer Vision",
}
_ALSO_IN_WORDS = {"ACL", "COLING", "COLM", "COLT", "IROS", "KDD", "NIPS", "UAI"}
"""These count only as whole words, or "turnips" would imitate NIPS."""

_LEAST_TO_MISSPELL = 7
_LOOKALIKES = str.maketrans("l0135аеорсіѕмινο", "ioiesaeopcismivo")


def imitated_by(*names: str) -> list[str]:
    """The short names of those conferences, in order."""
    return [
        short for short, full in CONFERENCES.items() if any(_imitates(name, short, full) for name in names)
    ]


def _imitates(name: str, short: str, full: str) -> bool:
    plain = "".join(
        c for c in unicodedata.normalize("NFKD", name) if unicodedata.category(c) not in ("Mn", "Cf")
    )
    words = re.findall(r"[^\W_]+", plain)
    parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", plain)  # "AutoACL2027" holds "ACL".
    wanted = _fold(short)
    if any(wanted in _runs(pieces, len(wanted)) for pieces in (words, parts)):
        return True
    for word in (_fold(word.rstrip("0123456789")) for word in words):
        if short not in _ALSO_IN_WORDS and (word.startswith(wanted) or word.endswith(wanted)):
            return True
        if len(wanted) >= _LEAST_TO_MISSPELL and SequenceMatcher(None, word, wanted).ratio() > 0.85:
            return True
    return _fold(re.sub(r"\W", "", full)) in _fold("".join(words))


def _runs(pieces: list[str], length: int) -> set[str]:
    """What neighbouring pieces spell together, as in "I.C.L.R."."""
    return {
        _fold("".join(pieces[start : start + count]))
        for start in range(len(pieces))
        for count in range(1, length + 1)
    }


def _fold(text: str) -> str:
    return text.casefold().translate(_LOOKALIKES)
