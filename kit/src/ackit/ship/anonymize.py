"""Takes out of a text what would tell a reviewer whose it is."""

import getpass
import platform
import re
from collections.abc import Iterable
from contextlib import suppress

from ackit.git import GitError, git
from ackit.research.worktrees import Project

_REMOVED = "[removed]"
_MOST_COMMITS = 2000
# Accounts that so many machines have that they name nobody, and that are also ordinary words.
_GENERIC = {
    "root",
    "user",
    "admin",
    "test",
    "dev",
    "app",
    "runner",
    "ubuntu",
    "localhost",
    "ackit",
    "git",
    "www",
}
_PATTERNS = (
    (r"(?<=://)[^/\s@]{1,200}@", ""),
    (r"\b(?:ac_live_|sk-|gh[pousr]_|github_pat_|hf_|xox[bp]-|AKIA)[\w-]{16,}", _REMOVED),
    (
        r"((?:KEY|TOKEN|SECRET|PASSWORD)\w{0,40}=|--(?:api-key|token|password)[= ]|Bearer )[^\s`]+",
        rf"\1{_REMOVED}",
    ),
    (r"(?<=@)https?://[^\s`]+", _REMOVED),
    (r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}", _REMOVED),
    (r"(?:/home|/Users|\b[A-Z]:\\+Users)[/\\]+[\w.-]+", "~"),
    (r"(?:~|(?<![\w:/.)*\]>…-])(?!/(?:usr|bin|dev)/)/[\w.@+-]+)(?:/[\w.@+-]+)*/([\w.@+-]+)", r"…/\1"),
    (r"~(?:\\+[\w.@+-]+)*\\+([\w.@+-]+)", r"…/\1"),
)


class Anonymizer:
    def __init__(self, project: Project, extra_names: Iterable[str]) -> None:
        self._folders = re.compile(
            "|".join(re.escape(str(path)) for path in (project.folder, project.root)) + r"\b"
        )
        found = {name for name in _known_names(project) if len(name) > 2 and name.lower() not in _GENERIC}
        names = sorted(filter(None, {*found, *extra_names}), key=len, reverse=True)
        # Markdown's escapes may stand inside a name, and `_` joins a name to a word.
        spelled = (r"\\?".join(map(re.escape, name)) for name in names)
        self._names = re.compile(rf"(?<![^\W_])(?:{'|'.join(spelled) or '(?!)'})(?![^\W_])", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        text = self._folders.sub(".", text)
        for pattern, replacement in _PATTERNS:
            text = re.sub(pattern, replacement, text)
        return self._names.sub(_REMOVED, text)


def _known_names(project: Project) -> set[str]:
    """The account, the machine, the repository's authors, and where it is hosted."""
    names = {platform.node(), platform.node().partition(".")[0]}
    with suppress(KeyError, OSError):
        names.add(getpass.getuser())
    names |= set(git(project.root, "log", "--all", f"-{_MOST_COMMITS}", "--format=%an").splitlines())
    with suppress(GitError):
        names.add(git(project.root, "config", "user.name"))
    for remote in git(project.root, "remote", "-v").splitlines():
        if hosted := re.search(r"[:/](([\w.-]+)/[\w.-]+?)(?:\.git)?/? \(", remote):
            names |= set(hosted.groups())
    return names
