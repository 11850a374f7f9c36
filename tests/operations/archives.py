"""Reading and spoiling backup files."""

import json
from zipfile import ZipFile


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(path, table):
    columns, *values = map(json.loads, members(path)[f"tables/{table}.jsonl"].splitlines())
    return [dict(zip(columns, row, strict=True)) for row in values]


def contents(path):
    """What two backups of the same data share, whichever database wrote them."""
    found = members(path)
    del found["autoconference-backup.json"]
    for name in found:
        if name.startswith("tables/"):
            lines = found[name].splitlines()
            found[name] = sorted(json.dumps(json.loads(line), sort_keys=True) for line in lines)
    return found


def write(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
