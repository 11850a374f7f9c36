"""Prints nested data that holds long texts, such as a paper with its reviews."""

import yaml

from ackit.cli.output import emit
from ackit.client.shapes import Json


class _ReadableDumper(yaml.SafeDumper):
    """Shows a text of several lines as those lines."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def emit_document(document: Json) -> None:
    emit(document, yaml.dump(document, Dumper=_ReadableDumper, sort_keys=False, allow_unicode=True).rstrip())
