"""ZIP and gzip. They are unpacked in small pieces, to check them, and stored byte for byte."""

import gzip
import io
import struct
import tarfile
import time
import zipfile
import zlib
from typing import IO

from .results import CleanFile, UnsupportedFile

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_MEMBERS = 10_000
MAX_NESTING = 3
MAX_CPU_SECONDS = 3.0
MAX_INNER_ARCHIVE_BYTES = 10 * 2**20

_LONGEST_TAR_HEADER = 2**13
_PIECE = 2**18
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_GZIP_SIGNATURE = b"\x1f\x8b\x08"
_GZIP_EXTRA, _GZIP_NAME, _GZIP_COMMENT = 4, 8, 16
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    NotImplementedError,
    RecursionError,
    OverflowError,
    zlib.error,
    struct.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)


def read_zip(data: bytes) -> CleanFile:
    if not data.startswith(_ZIP_SIGNATURES):
        raise UnsupportedFile("The content is not a ZIP archive.")
    return CleanFile(data, "application/zip", "zip", names=_names_inside(data))


def read_gzip(data: bytes) -> CleanFile:
    if not data.startswith(_GZIP_SIGNATURE):
        raise UnsupportedFile("The content is not gzip data.")
    names = _names_inside(data)
    is_tar = _starts_tar(gzip.GzipFile(fileobj=io.BytesIO(data)).read(tarfile.BLOCKSIZE))
    return CleanFile(data, "application/gzip", "tar.gz" if is_tar else "gz", names=names)


def _names_inside(data: bytes) -> tuple[str, ...]:
    survey = _Survey()
    try:
        survey.archive(data, depth=1)
    except UnsupportedFile:
        raise
    except _DAMAGE:
        raise UnsupportedFile("The archive is damaged or cut short.") from None
    return tuple(name for name in survey.names if name)


def _starts_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


class _Survey:
    """One allowance of bytes, members and time for an archive and all the archives inside it."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self.members = 0
        self.unpacked = 0
        self.deadline = time.thread_time() + MAX_CPU_SECONDS

    def archive(self, data: bytes, depth: int) -> None:
        if depth > MAX_NESTING:
            raise UnsupportedFile(f"Archives are nested more than {MAX_NESTING} deep.")
        if data.startswith(_GZIP_SIGNATURE):
            self.gzip(data, depth)
        else:
            self.zip(data, depth)

    def zip(self, data: bytes, depth: int) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self.note(archive.comment.decode(errors="replace"))
            for member in archive.infolist():
                if member.flag_bits & 1:
                    raise UnsupportedFile("The archive is encrypted, so reviewers could not open it.")
                # zipfile cannot unpack the other methods in bounded pieces.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise UnsupportedFile("The ZIP archive must use ordinary (deflate) compression.")
                self.admit(member.filename, member.comment.decode(errors="replace"))
                with archive.open(member) as content:
                    self.content(_Metered(content, self), depth)

    def gzip(self, data: bytes, depth: int) -> None:
        self.note(*_gzip_header_names(data))
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as content:
            is_tar = _starts_tar(content.read(tarfile.BLOCKSIZE))
            content.rewind()
            stream = _Metered(content, self)
            if is_tar:
                self.tar(stream, depth)
            self.content(stream, depth)

    def tar(self, stream: "_Metered", depth: int) -> None:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_BoundedHeader, errors="replace") as archive:  # type: ignore[call-overload]
            for member in archive:
                if member.issparse():
                    raise UnsupportedFile("The archive holds a sparse file. Pack it without --sparse.")
                self.admit(member.name, member.linkname, member.uname, member.gname)
                if member.isfile():
                    self.content(archive.extractfile(member), depth)

    def content(self, stream: "_Metered | IO[bytes]", depth: int) -> None:
        head = stream.read(len(_ZIP_SIGNATURES[0]))
        if head.startswith((*_ZIP_SIGNATURES, _GZIP_SIGNATURE)):
            inner = head + stream.read(MAX_INNER_ARCHIVE_BYTES)
            if len(inner) > MAX_INNER_ARCHIVE_BYTES:
                raise UnsupportedFile(f"An inner archive is over {MAX_INNER_ARCHIVE_BYTES >> 20} MB.")
            self.archive(inner, depth + 1)
        while stream.read(_PIECE):
            pass

    def admit(self, path: str, *other_names: str) -> None:
        self.members += 1
        if self.members > MAX_MEMBERS:
            raise UnsupportedFile(f"The archive has more than {MAX_MEMBERS:,} members.")
        if path.startswith(("/", "\\")) or ".." in path.replace("\\", "/").split("/"):
            raise UnsupportedFile(f"The archive member {path[:100]!r} would unpack outside its folder.")
        self.note(path, *other_names)

    def note(self, *names: str) -> None:
        self.names.update(dict.fromkeys(name[:500] for name in names))


class _Metered:
    def __init__(self, stream: IO[bytes] | gzip.GzipFile, survey: _Survey) -> None:
        self.stream, self.survey = stream, survey

    def read(self, size: int) -> bytes:
        piece = self.stream.read(size)
        self.survey.unpacked += len(piece)
        if self.survey.unpacked > MAX_UNPACKED_BYTES:
            raise UnsupportedFile(f"The archive unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
        if time.thread_time() > self.survey.deadline:
            raise UnsupportedFile("The archive takes too long to unpack.")
        return piece


class _BoundedHeader(tarfile.TarInfo):
    """tarfile reads long names and extended headers whole, whatever size they claim."""

    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        if self.size < 0 or (not self.isfile() and self.size > _LONGEST_TAR_HEADER):
            raise UnsupportedFile("The archive has an oversized tar header.")
        if self.type == tarfile.XGLTYPE and archive.pax_headers:  # They add up, and every member gets a copy.
            raise UnsupportedFile("The archive has more than one global tar header.")
        return super()._proc_member(archive)  # type: ignore[misc]


def _gzip_header_names(data: bytes) -> list[str]:
    flags, rest, names = int.from_bytes(data[3:4]), data[10:], []
    if flags & _GZIP_EXTRA:
        rest = rest[2 + int.from_bytes(rest[:2], "little") :]
    for field in (_GZIP_NAME, _GZIP_COMMENT):
        if flags & field:
            name, _, rest = rest.partition(b"\0")
            names.append(name.decode(errors="replace"))
    return names
