"""The diff to review, from git."""

from contextlib import suppress
from pathlib import Path

from ackit.errors import InputError
from ackit.git import GitError, git
from ackit.textfile import LARGEST_BYTES

DEFAULT_BASES = ("origin/main", "main", "origin/master", "master")


def committed_diff(base: str | None, head: str) -> str:
    """What `head` has changed since it left `base`, which defaults to the main branch."""
    base = base or _main_branch()
    options = ("--no-ext-diff", "--no-color", "--no-relative", "--end-of-options")
    try:
        diff = git(Path.cwd(), "diff", *options, f"{base}...{head}", "--")
    except GitError as error:
        raise InputError(f"Cannot compare {head} with {base}: {error}") from None
    if len(diff.encode()) > LARGEST_BYTES:
        raise InputError("The diff is over 1 MB. Review it in parts, with --diff.")
    if not diff:
        raise InputError(
            f"{head} changes nothing since {base}. Name another --base, "
            "or pipe uncommitted changes to --diff -."
        )
    return diff


def _main_branch() -> str:
    for branch in DEFAULT_BASES:
        with suppress(GitError):
            git(Path.cwd(), "rev-parse", "--verify", "--quiet", branch)
            return branch
    raise InputError("There is no main branch here to compare with. Give a question, --base or --diff.")
