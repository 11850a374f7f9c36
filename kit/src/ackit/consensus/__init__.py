"""Several models answer at once, and their findings are merged by agreement.

    merged = consensus("What is wrong with this paper?", models, material=fence("paper", text))
    merged.groups, merged.has_critical, report(merged)

Given a `Journal` on disk, it repeats only the calls that are missing or failed.
"""

from ackit.consensus.council import Consensus, NoAnswer, consensus
from ackit.consensus.reports import report

__all__ = ["Consensus", "NoAnswer", "consensus", "report"]
