"""An ORCID iD, as people type or paste it."""

import re

from django.core.exceptions import ValidationError


def parse(typed: str) -> str:
    """In its one spelling, such as 0000-0002-1825-0097."""
    digits = re.sub(r"^.*ORCID\.ORG/|[\W_]", "", typed.upper())
    if not re.fullmatch("[0-9]{15}[0-9X]", digits):
        raise ValidationError("An ORCID has 16 digits, of which the last may be X.")
    # ISO 7064 MOD 11-2, which catches a mistyped or swapped digit.
    weighted = sum("0123456789X".index(digit) * 2**power for power, digit in enumerate(reversed(digits)))
    if weighted % 11 != 1:
        raise ValidationError("This ORCID's check digit does not fit. Look for a typing mistake.")
    return "-".join(re.findall("....", digits))
