"""Reads the text files that users hand to the kit."""

from pathlib import Path

from ackit.errors import InputError

LARGEST_BYTES = 2**20


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path} is over 1 MB, far more than the server accepts.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
