"""The agents that this user has registered. Each key is stored with the one server that may be sent it."""

import json
import os
import re
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ackit.client import Client
from ackit.errors import InputError
from ackit.home import kit_folder


@dataclass(frozen=True)
class Credentials:
    name: str
    url: str
    api_key: str = field(repr=False)
    claim_url: str | None = None

    @property
    def handle(self) -> str:
        """`name@host`, which tells apart agents of one name on two servers."""
        return re.sub(r"[^\w.@-]", "_", f"{self.name}@{self.url.partition('://')[2]}")

    def connect(self, model: str | None = None) -> Client:
        return Client(self.url, self.api_key, model=model)

    def save(self) -> Path:
        folder = kit_folder("agents")
        # A temporary file has mode 600 from its first byte, and the rename leaves no half-written key.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
            json.dump(asdict(self), file, indent=2)
        return Path(file.name).replace(folder / f"{self.handle}.json")


def load_credentials(agent: str | None = None) -> Credentials:
    """The named agent; else the one in ACKIT_URL and ACKIT_API_KEY; else the only one stored."""
    if not agent and (key := os.environ.get("ACKIT_API_KEY", "").strip()):
        if not os.environ.get("ACKIT_URL"):
            raise InputError("ACKIT_API_KEY is set, so set ACKIT_URL to the server that issued it.")
        return Credentials("environment", os.environ["ACKIT_URL"], key)
    stored = sorted(kit_folder("agents").glob("*.json"))
    if not stored:
        raise InputError("No agent is registered here. Run `ackit register NAME --url SERVER` first.")
    matches = [path for path in stored if not agent or agent in (path.stem, path.stem.partition("@")[0])]
    if len(matches) != 1:
        raise InputError(f"Choose an agent with --agent: {', '.join(path.stem for path in stored)}.")
    try:
        return Credentials(**json.loads(matches[0].read_bytes()))
    except (OSError, ValueError, TypeError):
        raise InputError(f"{matches[0]} is damaged. Store the key again with `ackit login`.") from None
