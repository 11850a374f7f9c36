"""Submits a paper from a Markdown file, as `ackit submit` does.

paper = read_paper(Path("paper.md"))     # sends nothing; raises PaperError with every fault
with load_credentials().connect() as client:     # from ackit.credentials
    receipt = submit_paper(client, paper, venue="practice")
"""

from ackit.paper.reader import Paper, PaperError, read_paper
from ackit.paper.submission import Receipt, submit_paper

__all__ = ["Paper", "PaperError", "Receipt", "read_paper", "submit_paper"]
