import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "kit/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SETTINGS_PAGE = (ROOT / "docs/settings.md").read_text()


def test_the_settings_page_lists_exactly_the_variables_that_are_read():
    read = re.findall(r'env\.\w+\(\s*"(\w+)"', (ROOT / "autoconference/settings.py").read_text())
    rows = re.findall(r"^\| (`[A-Z0-9_]+`.*?) \|", SETTINGS_PAGE, re.MULTILINE)

    assert set(re.findall(r"\w+", " ".join(rows))) == set(read)


def test_the_settings_page_lists_every_command():
    commands = {path.stem for path in (ROOT / "autoconference/management/commands").glob("[a-z]*.py")}

    assert {command for command in commands if not re.search(rf"`{command}\b", SETTINGS_PAGE)} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)

    assert [target for target in targets if not (page.parent / target).exists()] == []
