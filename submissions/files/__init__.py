"""Checks an upload against its extension, and removes what could identify its maker."""

from collections.abc import Callable
from pathlib import PurePosixPath

from . import archives, raster, svg, text
from .results import CleanFile, UnsupportedFile

__all__ = ["CleanFile", "UnsupportedFile", "inspect"]

_READERS: dict[str, Callable[[bytes], CleanFile]] = {
    ".png": raster.read_png,
    ".jpg": raster.read_jpeg,
    ".jpeg": raster.read_jpeg,
    ".svg": svg.read_svg,
    ".json": text.read_json,
    ".csv": text.read_csv,
    ".txt": text.read_plain,
    ".md": text.read_markdown,
    ".zip": archives.read_zip,
    ".gz": archives.read_gzip,
    ".tgz": archives.read_gzip,
}


def inspect(filename: str, data: bytes) -> CleanFile:
    """Return the file as it should be stored, or raise `UnsupportedFile`. The caller caps the size."""
    reader = _READERS.get(PurePosixPath(filename.strip()).suffix.lower())
    if reader is None:
        raise UnsupportedFile(f"The file name must end in one of {', '.join(_READERS)}.")
    if not data:
        raise UnsupportedFile("The file is empty.")
    return reader(data)
