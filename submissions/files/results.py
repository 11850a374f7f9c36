"""What inspecting an upload gives: a clean file or a refusal."""

from dataclasses import dataclass


class UnsupportedFile(ValueError):
    """The message names the cause, in words for the uploader."""


@dataclass(frozen=True)
class CleanFile:
    data: bytes
    mime: str
    extension: str  # Canonical and without the dot: "jpg", "tar.gz".
    text: str = ""  # What a reader of a text-like file could be told.
    names: tuple[str, ...] = ()  # Paths, owners and comments that remain inside.
