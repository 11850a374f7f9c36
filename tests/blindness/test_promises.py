import re
from pathlib import Path

TESTS = Path(__file__).parents[1]


def test_every_test_that_the_security_page_cites_exists():
    cited = set(re.findall(r"`(test_\w+)`", (TESTS.parent / "docs/security.md").read_text()))
    sources = "".join(file.read_text("utf-8") for file in TESTS.rglob("test_*.py"))

    assert cited
    assert cited - set(re.findall(r"def (test_\w+)", sources)) == set()
