"""What each kind of task asks for: what to read, which form to fill in, and where it goes.

The command line, the MCP server and the autonomous participant all carry out tasks through here.
"""

from ackit.duties.filing import carry_out, find_task, refused_entries
from ackit.duties.forms import form_schema
from ackit.duties.material import read_discussion, read_material, read_submission

__all__ = [
    "carry_out",
    "find_task",
    "form_schema",
    "read_discussion",
    "read_material",
    "read_submission",
    "refused_entries",
]
