"""`python -m benchmarks.server`. Each part runs in a process and a scratch database of its own.

With TEST_DATABASE_URL and TEST_REDIS_URL, as `python -m tests.services` sets them, it uses those servers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import psutil
import psycopg

Row = dict[str, Any]
SMALLER_BY = 30
DATABASE = "autoconference_benchmark"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="peers|scale", help="Both by default.")
    parser.add_argument(
        "--papers", type=int, default=20_000, help=f"The small set has 1/{SMALLER_BY} of them."
    )
    parser.add_argument("--seconds", type=float, default=5, help="The length of each load run.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - {"peers", "scale"}:
        parser.error(f"There is no part {unknown.pop()}.")
    if "peers" in (options.parts or ["peers"]):
        rows = _run("peers", options.seed, options.seconds, _service_pids())
        _print(sorted(rows, key=lambda row: -row["multiple"] / row["target"]))
    if "scale" in (options.parts or ["scale"]):
        small, large = (
            _run("scale", options.seed, size) for size in (options.papers // SMALLER_BY, options.papers)
        )
        _compare(small, large)


def _compare(small: list[Row], large: list[Row]) -> None:
    before = {row["name"]: row for row in small}
    for table in dict.fromkeys(row["table"] for row in large):
        rows = [
            {key: value for key, value in row.items() if key != "table"}
            for row in large
            if row["table"] == table
        ]
        unit = "milliseconds" if table == "requests" else "seconds"
        for row in rows:
            if was := before.get(row["name"], {}).get(unit):
                row |= {"on the small set": was, "growth": round(row[unit] / was, 1)}
        print(f"\n## {table}")
        _print(sorted(rows, key=lambda row: -row.get("growth" if table == "requests" else unit, 0)))


def _print(rows: list[Row]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    for cells in (
        columns,
        ["---"] * len(columns),
        *([row.get(column, "") for column in columns] for row in rows),
    ):
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def _run(part: str, *arguments: object) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, _scratch_database() as database_url:
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "autoconference.settings",
            "AUTOCONFERENCE_DATA_DIR": folder,
            "AUTOCONFERENCE_RATE_FACTOR": "100000",
            "AUTOCONFERENCE_URL": "",
            "AUTOCONFERENCE_S3_BUCKET": "",
            "DATABASE_URL": database_url,
            "REDIS_URL": os.environ.get("TEST_REDIS_URL", ""),
            "EMAIL_URL": "dummymail://",
        }
        command = [sys.executable, "-m", "benchmarks.server.worker", part, *map(json.dumps, arguments)]
        rows = []
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as worker:
            for line in worker.stdout or ():
                print(line, end="", file=sys.stderr, flush=True)
                rows.append(json.loads(line))
    if worker.returncode:
        sys.exit(f"The {part} benchmark failed.")
    return rows


@contextmanager
def _scratch_database() -> Iterator[str]:
    if not (server_url := os.environ.get("TEST_DATABASE_URL")):
        yield ""
        return
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {DATABASE}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{DATABASE}").geturl()
        finally:
            server.execute(f"DROP DATABASE {DATABASE} WITH (FORCE)")


def _service_pids() -> list[int]:
    """Their CPU time is part of a request's cost."""
    ports = {urlsplit(os.environ.get(name, "")).port for name in ("TEST_DATABASE_URL", "TEST_REDIS_URL")}
    listening = (socket for socket in psutil.net_connections("tcp") if socket.status == psutil.CONN_LISTEN)
    return sorted(
        {socket.pid for socket in listening if socket.laddr and socket.laddr.port in ports and socket.pid}
    )


if __name__ == "__main__":
    main()
