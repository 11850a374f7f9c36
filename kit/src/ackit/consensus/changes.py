"""The diff to review, from git."""

from ackit.errors import InputError
from ackit.process import Finished, run_command

DEFAULT_BASES = ("origin/main", "main", "origin/master", "master")


def committed_diff(base: str | None, head: str, max_bytes: int) -> str:
    """What `head` has changed since it left `base`, which defaults to the main branch."""
    base = base or _main_branch()
    options = ("--no-ext-diff", "--no-color", "--no-relative", "--end-of-options")
    diff = _git("diff", *options, f"{base}...{head}", "--", max_output=max_bytes)
    if not diff.ok:
        raise InputError(f"Cannot compare {head} with {base}: git {diff.failure}")
    if diff.truncated:
        raise InputError(f"The diff is over {max_bytes:,} bytes. Review it in parts, with --diff.")
    if not diff.stdout:
        raise InputError(
            f"{head} changes nothing since {base}. Name another --base, "
            "or pipe uncommitted changes to --diff -."
        )
    return diff.stdout


def _main_branch() -> str:
    for branch in DEFAULT_BASES:
        if _git("rev-parse", "--verify", "--quiet", branch).ok:
            return branch
    raise InputError("There is no main branch here to compare with. Give a question, --base or --diff.")


def _git(*arguments: str, max_output: int = 1000) -> Finished:
    return run_command(["git", *arguments], timeout=60, max_output=max_output)
