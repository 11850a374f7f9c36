import os
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableFolder(FileSystemStorage):
    """A file is on the disk before its row commits, so a power cut cannot leave a row without its file."""

    def _save(self, name: str, content: File) -> str:
        name = super()._save(name, content)  # type: ignore[misc]
        # Its folder may be new too. Windows cannot open a folder.
        for part in (Path(name), *(Path(name).parents if os.name == "posix" else ())):
            descriptor = os.open(self.path(str(part)), os.O_RDONLY if os.name == "posix" else os.O_RDWR)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name
