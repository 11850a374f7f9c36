"""Where the kit keeps its own state, and what of it no other program may see."""

import os
from pathlib import Path

import click

from ackit.errors import InputError


def kit_home() -> Path:
    return Path(os.environ.get("ACKIT_HOME") or click.get_app_dir("ackit"))


def kit_folder(name: str) -> Path:
    folder = kit_home() / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot create {folder}: {error.strerror}. Set ACKIT_HOME to a folder of yours."
        ) from None
    return folder


def user_environment() -> dict[str, str]:
    """The user's environment without the kit's own settings, among which is the conference's API key."""
    return {name: value for name, value in os.environ.items() if not name.startswith("ACKIT_")}
