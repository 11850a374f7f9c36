"""Has a model make one change in a worktree. A command edits it; an API model's edits are applied for it."""

from collections.abc import Iterator
from pathlib import Path

from ackit.formatting import one_line
from ackit.models import Model, fence, render
from ackit.research.scope import Scope
from ackit.research.worktrees import Worktree
from ackit.schemas import ANY_TEXT, list_schema, object_schema

_MOST_SHOWN_CHARACTERS = 200_000
_LONGEST_DESCRIPTION = 200

_EDIT = object_schema(dict.fromkeys(("path", "find", "replace"), ANY_TEXT))
_EDITS = object_schema({"description": ANY_TEXT, "edits": list_schema(_EDIT)})


def make_change(model: Model, prompt: str, tree: Worktree, scope: Scope, base: str) -> str:
    """Returns the model's description of its change."""
    if model.edits_files:
        reply = model.ask(prompt + render("ackit.research", "command"), workdir=tree.folder)
        return short((reply.splitlines() or [""])[-1])
    files = "\n\n".join(_shown_files(tree, scope, base, prompt))
    answer = model.ask_json(
        prompt + render("ackit.research", "edits", files=files),
        _EDITS,
        check=lambda reply: _edited(tree.folder, reply["edits"])[1],
    )
    for path, text in _edited(tree.folder, answer["edits"])[0].items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="replace"))
    return short(answer["description"])


def short(description: str) -> str:
    return one_line(description)[:_LONGEST_DESCRIPTION]


def _shown_files(tree: Worktree, scope: Scope, base: str, prompt: str) -> Iterator[str]:
    """The files in scope. Those that the prompt mentions come first, in case there is no room for all."""
    room = _MOST_SHOWN_CHARACTERS
    for name in sorted(filter(scope.allows, tree.project.files(base)), key=lambda name: name not in prompt):
        path = tree.folder / name
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= room:
            text = path.read_bytes().decode(errors="replace")
            if "\0" not in text:
                room -= len(text)
                yield f"File {name}:\n{fence('file', text)}"


def _edited(folder: Path, edits: list[dict[str, str]]) -> tuple[dict[Path, str], list[str]]:
    """The new text of each edited file, and why any edit cannot be made."""
    texts: dict[Path, str] = {}
    problems = []
    for edit in edits:
        try:
            path = (folder / edit["path"]).resolve()
            parts = [part.lower() for part in path.relative_to(folder.resolve()).parts]
            if ".git" in parts or path.is_dir() or any(parent.is_file() for parent in path.parents):
                raise ValueError("not a file that may be written")
            old = texts[path] if path in texts else path.read_bytes().decode() if edit["find"] else ""
        except (OSError, ValueError):
            problems.append(f"{edit['path']} is not a text file in the project.")
            continue
        if not edit["find"]:
            texts[path] = edit["replace"]
        elif (count := old.count(edit["find"])) == 1:
            texts[path] = old.replace(edit["find"], edit["replace"])
        else:
            problems.append(f"`find` must occur once in {edit['path']}, but occurs {count} times.")
    return texts, problems
