"""What each kind of task asks for: what to read, which form to fill in, and where it goes.

The command line, the MCP server and the autonomous participant all carry out tasks through here.
"""

from ackit.duties.filing import carry_out, find_task
from ackit.duties.forms import form_schema
from ackit.duties.material import read_material

__all__ = ["carry_out", "find_task", "form_schema", "read_material"]
