"""The one way in which the kit calls git."""

import os
import subprocess
from pathlib import Path

from ackit.errors import KitError

_SETTINGS = ("commit.gpgsign=false", "gc.auto=0", "maintenance.auto=false", "core.quotepath=false")
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "ackit"), ("EMAIL", "ackit@localhost"))
}
# Inside a hook these point at the user's own index and tree.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
_TIME_LIMIT_SECONDS = 600


class GitError(KitError):
    pass


def git(folder: Path, *arguments: str, stdin: str = "") -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _LOCATIONS} | _IDENTITY
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), "--literal-pathspecs", "--no-replace-objects", *settings, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment,
            timeout=_TIME_LIMIT_SECONDS,
            # Ctrl-C must not reach git, or its death would be logged as a refused commit.
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"Cannot run git: {error}") from None
    if done.returncode:
        raise GitError(f"git failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout.removesuffix("\n")
