"""Runs one part of the benchmark on the database that the environment names, and prints rows as JSON."""

import json
import sys
from importlib import import_module

import django

from common import ids


def main(part: str, seed: str, *arguments: str) -> None:
    django.setup()
    import_module("autoconference.management.base").prepare_database()
    measure = import_module(f"benchmarks.server.{part}").measure
    with ids.seeded(seed):
        for row in measure(int(seed), *map(json.loads, arguments)):
            print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
