"""Text uploads. They are stored byte for byte."""

import json
import re

from .results import CleanFile, UnsupportedFile

_OTHER_FORMAT = re.compile(rb"%PDF-\d|\{\\rtf\d")


def read_plain(data: bytes) -> CleanFile:
    return CleanFile(data, "text/plain", "txt", decode(data))


def read_markdown(data: bytes) -> CleanFile:
    return CleanFile(data, "text/markdown", "md", decode(data))


def read_csv(data: bytes) -> CleanFile:
    return CleanFile(data, "text/csv", "csv", decode(data))


def read_json(data: bytes) -> CleanFile:
    text = decode(data)
    try:
        # Only the syntax matters, so objects and integers are not built.
        json.loads(text, object_pairs_hook=len, parse_int=len)
    except json.JSONDecodeError as error:
        raise UnsupportedFile(f"The file is not valid JSON. {error}.") from None
    except RecursionError:
        raise UnsupportedFile("The JSON is nested too deeply.") from None
    return CleanFile(data, "application/json", "json", text)


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnsupportedFile(f"The file is not UTF-8 text (line {line}). Save it as UTF-8.") from None
    if "\0" in text:
        raise UnsupportedFile("The file holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.")
    if _OTHER_FORMAT.match(data):
        raise UnsupportedFile("The file is a PDF or RTF document, not plain text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
