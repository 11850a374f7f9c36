"""PNG and JPEG, rebuilt from the parts that affect the picture.

The compressed pixels are copied and never decoded, so they cannot change and cannot fill memory.
"""

import io
import re
import struct
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image, JpegImagePlugin, PngImagePlugin

from .results import CleanFile, UnsupportedFile

MAX_PIXELS = 64_000_000
MAX_SCANS = 100

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PICTURE_CHUNKS = frozenset(
    b"IHDR PLTE IDAT IEND tRNS bKGD pHYs sBIT gAMA cHRM sRGB cICP mDCV cLLI acTL fcTL fdAT".split()
)

JPEG_SIGNATURE = b"\xff\xd8\xff"
_APP0, _APP1, _APP2, _APP14, _COMMENT, _SCAN, _END = 0xE0, 0xE1, 0xE2, 0xEE, 0xFE, 0xDA, 0xD9
_MARKER = re.compile(rb"\xff([^\x00\xd0-\xd7\xff])")
_EXIF_HEADER = b"Exif\0\0"

_DAMAGE = (OSError, SyntaxError, ValueError, IndexError, struct.error)


def read_png(data: bytes) -> CleanFile:
    if not data.startswith(PNG_SIGNATURE):
        raise UnsupportedFile("The content is not a PNG image.")
    parts = [PNG_SIGNATURE]
    for kind, body in _chunks(data):
        if kind in _PICTURE_CHUNKS:
            parts.append(_chunk(kind, body))
        elif kind == b"iCCP":
            parts.append(_chunk(kind, b"ICC\0" + body.partition(b"\0")[2]))
        elif kind == b"eXIf" and (exif := _orientation_only(body)):
            parts.append(_chunk(kind, exif.removeprefix(_EXIF_HEADER)))
    clean = b"".join(parts)
    _check_header(PngImagePlugin.PngImageFile, clean)
    return CleanFile(clean, "image/png", "png")


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    start, kind = len(PNG_SIGNATURE), b""
    while kind != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        kind, body = data[start + 4 : start + 8], data[start + 8 : end - 4]
        if end > len(data) or (kind in _PICTURE_CHUNKS and _chunk(kind, body) != data[start:end]):
            raise UnsupportedFile("The PNG image is damaged or cut short.")
        yield kind, body
        start = end


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def read_jpeg(data: bytes) -> CleanFile:
    if not data.startswith(JPEG_SIGNATURE):
        raise UnsupportedFile("The content is not a JPEG image.")
    parts, scans, seen_exif = [b"\xff\xd8"], 0, False
    for marker, body, pixels in _segments(data):
        if marker == _APP1 and body.startswith(_EXIF_HEADER) and not seen_exif:
            body, seen_exif = _orientation_only(body), True
        else:
            body = _picture_part(marker, body)
        if body:
            parts.append(bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body + pixels)
        scans += marker == _SCAN
    if scans > MAX_SCANS:
        raise UnsupportedFile(f"The JPEG image has {scans:,} scans; the limit is {MAX_SCANS}.")
    clean = b"".join([*parts, b"\xff\xd9"])
    _check_header(JpegImagePlugin.JpegImageFile, clean)
    return CleanFile(clean, "image/jpeg", "jpg")


def _segments(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each marker with its body and, for a scan, its pixels. Whatever trails the image is left."""
    found = _MARKER.search(data, 2)
    while found:
        marker, start = found[1][0], found.end()
        if marker == _END:
            return
        end = start + int.from_bytes(data[start : start + 2])
        found = _MARKER.search(data, end)
        yield marker, data[start + 2 : end], data[end : found.start()] if found and marker == _SCAN else b""
    raise UnsupportedFile("The JPEG image is damaged or cut short.")


def _picture_part(marker: int, body: bytes) -> bytes:
    if marker == _APP0 and body.startswith(b"JFIF\0"):
        return body[:12] + b"\0\0"  # No thumbnail: it may show the picture before it was cropped.
    if marker == _APP2 and body.startswith(b"ICC_PROFILE\0"):
        return body
    if marker == _APP14 and body.startswith(b"Adobe"):
        return body[:12]  # Says how the colour channels are coded.
    return b"" if _APP0 <= marker <= _COMMENT else body


def _orientation_only(block: bytes) -> bytes:
    """An EXIF block that only turns the picture as `block` does; empty for an upright one."""
    original, kept = Image.Exif(), Image.Exif()
    try:
        original.load(block)
        orientation = original.get(ExifTags.Base.Orientation)
    except _DAMAGE:
        return b""  # Viewers ignore EXIF that they cannot read.
    if not isinstance(orientation, int) or not 2 <= orientation <= 8:
        return b""
    kept[ExifTags.Base.Orientation] = orientation
    return kept.tobytes()


def _check_header(
    reader: type[PngImagePlugin.PngImageFile | JpegImagePlugin.JpegImageFile], data: bytes
) -> None:
    try:
        with reader(io.BytesIO(data)) as image:
            pixels = image.width * image.height * getattr(image, "n_frames", 1)
            image.verify()
    except _DAMAGE:
        raise UnsupportedFile(f"The {reader.format} image is damaged.") from None
    if pixels > MAX_PIXELS:
        raise UnsupportedFile(f"The image has {pixels:,} pixels; the limit is {MAX_PIXELS:,}.")
