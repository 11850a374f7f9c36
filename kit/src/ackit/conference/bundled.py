"""The example project: Shellsort's gaps, tuned by a scripted search that needs no model."""

from importlib import resources
from pathlib import Path
from shutil import copytree, ignore_patterns

from ackit.errors import InputError
from ackit.git import git


def write_example(folder: Path) -> Path:
    """Makes `folder` a git repository that holds the example, and returns its `conference.md`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Name a new folder for the example.")
    try:
        with resources.as_file(resources.files("ackit.conference")) as package:
            copytree(package / "example", folder, ignore=ignore_patterns("__pycache__"), dirs_exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error}") from None
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "-m", "Start from Shell's gaps")
    return folder / "conference.md"
