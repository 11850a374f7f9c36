"""A run's own refs and worktrees. Nothing here writes to the user's files, index or branches."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ackit.errors import InputError
from ackit.git import GitError, git
from ackit.research.scope import Scope

_PLAIN_MODES = ("000000", "100644", "100755")


@dataclass(frozen=True)
class Project:
    """The user's repository, and the folder in it that commands run in and that paths start from."""

    root: Path
    prefix: str

    @classmethod
    def at(cls, folder: Path) -> "Project":
        try:
            root, prefix, _ = git(folder, "rev-parse", "--show-toplevel", "--show-prefix", "HEAD").split("\n")
        except GitError as error:
            raise InputError(
                f"{folder} must be in a git repository with a commit. "
                f"Run `git init && git add . && git commit -m Start` there. ({error})"
            ) from None
        return cls(Path(root), prefix)

    @property
    def folder(self) -> Path:
        return self.root / self.prefix

    def clean_head(self, ignoring: Path | None = None) -> str:
        """The commit that a run starts from. Uncommitted edits would silently be left out of it."""
        changed = git(self.root, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
        names = [line[3:] for line in changed.splitlines() if self.root / line[3:].strip('"') != ignoring]
        if names:
            raise InputError(
                f"A run starts from the last commit. Commit or stash {', '.join(names[:5])} first."
            )
        return git(self.root, "rev-parse", "HEAD")

    def files(self, commit: str) -> list[str]:
        return git(self.folder, "ls-tree", "-rz", "--name-only", commit).split("\0")[:-1]

    def diff(self, before: str, after: str) -> str:
        return git(self.folder, "diff", "--no-color", "--no-ext-diff", "--relative", before, after)

    def pin(self, name: str, commit: str) -> None:
        """Keeps a commit from being collected, under a name that branch lists do not show."""
        git(self.root, "update-ref", f"refs/{name}", commit)

    def move_branch(self, branch: str, commit: str) -> None:
        """Git refuses this if the user has checked the branch out."""
        if git(self.root, "for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}") != commit:
            git(self.root, "branch", "--force", "--no-track", branch, commit)


@dataclass(frozen=True)
class Worktree:
    root: Path
    git_dir: Path
    project: Project
    links: Sequence[str]

    @property
    def folder(self) -> Path:
        return self.root / self.project.prefix

    def restore(self, commit: str) -> None:
        """Leaves exactly the commit's files, and the linked ones. Even ignored files go."""
        self._unblock()
        self._git("-c", f"core.hooksPath={os.devnull}", "checkout", "-q", "--force", "--detach", commit)
        self._git("clean", "-ffdxq")
        for name in self.links:
            link = self.folder / name
            link.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(link):
                link.symlink_to(self.project.folder / name)

    def stage(self, base: str, scope: Scope) -> tuple[list[str], list[str]]:
        """Stages what changed since `base` within the scope. Returns the staged and the refused paths."""
        self._unblock()
        # An agent may have made commits, or checked out a branch that must not move with ours.
        self._git("update-ref", "--no-deref", "HEAD", base)
        self._git("add", "--all")
        staged, refused, unstaged = [], [], []
        for path, name, is_plain in self._changes("diff-index", "--cached", base):
            is_litter = name in self.links or "__pycache__/" in name
            if is_plain and not is_litter and scope.allows(name):
                staged.append(name)
            else:
                unstaged.append(path)
                refused += [] if is_litter else [name]
        if unstaged:
            self._git(
                "reset",
                "-q",
                base,
                "--pathspec-from-file=-",
                "--pathspec-file-nul",
                stdin="\0".join(unstaged),
            )
        return staged, refused

    def commit(self, base: str, scope: Scope, message: str) -> str:
        """Commits what is staged. The repository's hooks run, and may refuse."""
        self._git("commit", "-q", "--file=-", stdin=message)
        commit = self._git("rev-parse", "HEAD")
        for _, name, is_plain in self._changes("diff-tree", "-r", base, commit):
            if not (is_plain and scope.allows(name)):
                raise GitError(f"A hook added {name}, which is outside the scope.")
        return commit

    def cherry_pick(self, onto: str, base: str, tip: str) -> str | None:
        """Replays `base..tip` on `onto`. Returns the new commit, or None if they conflict."""
        self.restore(onto)
        try:
            self._git("cherry-pick", "--keep-redundant-commits", f"{base}..{tip}")
        except GitError:
            self._git("cherry-pick", "--quit")
            return None
        return self._git("rev-parse", "HEAD")

    def _changes(self, command: str, *arguments: str) -> Iterator[tuple[str, str, bool]]:
        """Each changed path, from the root and from the folder, and whether it is a plain file there."""
        entries = self._git(command, "-z", "--no-renames", *arguments).split("\0")
        for entry, path in zip(entries[::2], entries[1::2], strict=False):
            name = os.path.relpath(path, self.project.prefix or ".")
            # A link could lead out of the scope.
            yield path, name, entry.split()[1] in _PLAIN_MODES and not name.startswith("../")

    def _unblock(self) -> None:
        """An agent may have been killed inside git."""
        self.root.mkdir(exist_ok=True)
        (self.git_dir / "index.lock").unlink(missing_ok=True)

    def _git(self, *arguments: str, stdin: str = "") -> str:
        # Left to find its own way, git could end up in another repository if an agent removed `.git`.
        return git(
            self.root, f"--git-dir={self.git_dir}", f"--work-tree={self.root}", *arguments, stdin=stdin
        )


@contextmanager
def worktrees(project: Project, owner: str, count: int, links: Sequence[str]) -> Iterator[list[Worktree]]:
    """Temporary worktrees. They hold nothing that is not in a commit, so each start makes new ones.

    That way an agent that outlived a killed run is left writing to a folder that nobody reads.
    """
    common = project.root / git(project.root, "rev-parse", "--git-common-dir")
    _remove_leftovers(common, owner)
    parent = Path(tempfile.mkdtemp(prefix="ackit-"))
    names = [f"ackit-{owner}-{number}" for number in range(count)]
    trees = [Worktree(parent / name, common / "worktrees" / name, project, links) for name in names]
    try:
        for tree in trees:
            git(project.root, "worktree", "add", "--detach", "--no-checkout", str(tree.root))
        yield trees
    finally:
        _remove_leftovers(common, owner)
        shutil.rmtree(parent, ignore_errors=True)


def _remove_leftovers(common: Path, owner: str) -> None:
    # `git worktree prune` would also forget the user's worktrees on a drive that is not mounted.
    for record in common.glob(f"worktrees/ackit-{owner}-*"):
        if (pointer := record / "gitdir").is_file():
            tree = Path(pointer.read_text().strip()).parent
            if tree.name.startswith(f"ackit-{owner}-") and tree.parent.name.startswith("ackit-"):
                shutil.rmtree(tree.parent, ignore_errors=True)
        shutil.rmtree(record, ignore_errors=True)
    for namespace in ("refs", "refs/heads"):
        for lock in (common / namespace / "ackit" / owner).rglob("*.lock"):
            lock.unlink(missing_ok=True)
