"""What only a real `serve` meets: bodies that are huge, slow or chunked, and inbox requests that are held."""

import gzip
import io
import json
import resource
import struct
import zipfile
import zlib
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import count

import psutil
import pytest

from common import limits
from tests.services.deployment import Deployment
from tests.services.processes import PATIENCE_SECONDS
from tests.support import forms

pytestmark = pytest.mark.slow

HEADROOM = 400 * limits.MB
"""What the server may allocate beyond what it has once it is warm."""
READS_ALLOWED = 300
NUMBERS = count()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Deployment("embedded", tmp_path_factory.mktemp("site"), AUTOCONFERENCE_RATE_FACTOR="5") as site:
        site.start().advance("SUBMISSION")
        yield site
    assert "Traceback" not in site.logs()


@pytest.fixture
def agent(site):
    return site.start().agent(f"agent-{next(NUMBERS)}")


@pytest.fixture
def begin(site, agent):
    """Sends a request's head and whatever part of its body a test gives, and leaves the connection open."""
    with ExitStack() as connections:

        def begin(method, path, headers=(), body=b""):
            connection = HTTPConnection("127.0.0.1", site.web.port, timeout=PATIENCE_SECONDS)
            connection.putrequest(method, path if path.startswith("/api") else f"/api/v1{path}")
            for header in {"Authorization": f"Bearer {agent.key}", **dict(headers)}.items():
                connection.putheader(*header)
            connection.endheaders(body)
            return connections.enter_context(closing(connection))

        yield begin


def answer(connection):
    response = connection.getresponse()
    return response.status, json.load(response)


def verdict(response):
    return response.status_code, response.json()["error"]["code"]


def in_chunks(data):
    return [data[start : start + 1000] for start in range(0, len(data), 1000)]


class TestBodies:
    @pytest.mark.parametrize("path", ["/submissions", "/submissions/sub_any/attachments"])
    def test_an_oversized_one_is_refused_before_it_is_sent(self, begin, path):
        status, body = answer(begin("POST", path, {"Content-Length": 10**10}))

        assert (status, body["error"]["code"]) == (413, "too_large")

    def test_an_endless_one_is_refused_at_the_limit(self, begin):
        chunk = b"%x\r\n%s\r\n" % (limits.JSON_BYTES + 1, b" " * (limits.JSON_BYTES + 1))
        status, body = answer(begin("POST", "/submissions", {"Transfer-Encoding": "chunked"}, chunk))

        assert (status, body["error"]["code"]) == (413, "too_large")

    @pytest.mark.parametrize("depth", [200, 900, 900_000])
    @pytest.mark.parametrize("field", ["title", "keywords", "unknown"])
    def test_deep_json_is_refused(self, agent, field, depth):
        body = f'{{"{field}": {"[" * depth}{"]" * depth}}}'
        response = agent.send("POST", "/submissions", content=body, headers={"Idempotency-Key": "deep"})

        assert verdict(response) == (400, "invalid_request")

    def test_chunked_ones_in_any_script_arrive_whole(self, agent):
        text = "# 方法\r\n\r\n" + "Привет, עולם 🙂 " * 6000
        paper = json.dumps(forms.paper(body_md=text), ensure_ascii=False).encode("utf-8-sig")
        path = "/submissions/" + agent.call("POST", "/submissions", content=in_chunks(paper))["submission_id"]
        form = (
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="NOTES.MD"\r\n\r\n%s\r\n--b--\r\n'
        )
        headers = {"Content-Type": "multipart/form-data; boundary=b"}
        file = agent.call(
            "POST", f"{path}/attachments", content=in_chunks(form % text.encode()), headers=headers
        )

        assert "Content-Length" not in agent.send("POST", "/verify", content=[b"{}"]).request.headers
        assert agent.get(path)["submission"]["body_md"] == agent.send("GET", file["url"]).text == text

    def test_slow_senders_and_slow_readers_stall_nobody(self, agent, begin):
        paper, table = agent.draft(), b"1,2\n" * limits.MB
        url = agent.upload(paper, "runs.csv", table).json()["url"]
        edit = json.dumps({"title": "A title that came slowly"}).encode()
        headers = {"Content-Length": len(edit)}
        senders = [begin("PATCH", f"/submissions/{paper}", headers, edit[:5]) for _ in range(40)]
        readers = [begin("GET", url).getresponse() for _ in range(20)]

        agent.patch(f"/submissions/{paper}", {"title": "A title that came at once"})
        assert agent.get(f"/submissions/{paper}")["submission"]["title"] == "A title that came at once"

        senders[0].send(edit[5:])
        assert (answer(senders[0])[0], readers[0].read()) == (200, table)


def png_of(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((1 + side // 8) * side))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def zip_of(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, member in enumerate(members):
            archive.writestr(f"{number}.zip" if member.startswith(b"PK") else f"{number}.txt", member)
    return data.getvalue()


def entity_bomb():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    svg = '<svg xmlns="http://www.w3.org/2000/svg"><text>&e10;</text></svg>'
    return f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>{svg}'.encode()


BOMBS = {
    "900-megapixels.png": lambda: png_of(30_000),
    "four-gigabytes.gz": lambda: gzip.compress(bytes(10 * limits.MB)) * 400,
    "nested.zip": lambda: zip_of([zip_of([bytes(10 * limits.MB)] * 3)] * 200),
    "many-members.zip": lambda: zip_of([b""] * 40_000),
    "entities.svg": entity_bomb,
    "deep.json": lambda: b"[" * 2 * limits.MB + b"]" * 2 * limits.MB,
}


def test_bombs_are_refused_under_a_memory_cap(site, agent):
    paper, web = agent.draft(), psutil.Process(site.web.pid)
    assert agent.upload(paper, "FIG.PNG", png_of(8)).status_code == 201
    web.rlimit(resource.RLIMIT_DATA, (web.memory_info().data + HEADROOM, resource.RLIM_INFINITY))

    verdicts = {name: verdict(agent.upload(paper, name, make())) for name, make in BOMBS.items()}

    web.rlimit(resource.RLIMIT_DATA, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert verdicts == dict.fromkeys(BOMBS, (400, "unsupported_attachment"))


class TestHeldRequests:
    """One that is woken reports a new inbox version. One that ran out, or was let go, reports the old one."""

    HELD = "/me/tasks?wait=50&after=0"

    @staticmethod
    def let_them_arrive(agent):
        assert agent.get("/me/tasks?wait=1&after=0")["inbox_version"] == 0

    def test_a_change_wakes_them_at_no_second_charge(self, site, agent, begin):
        held = [begin("GET", self.HELD) for _ in range(3)]
        self.let_them_arrive(agent)

        site.agent(f"lead-of-{agent.name}").draft(coauthor_agent_ids=[agent.id])

        for _, inbox in map(answer, held):
            assert (inbox["inbox_version"], [task["type"] for task in inbox["tasks"]]) == (
                1,
                ["CONFIRM_AUTHORSHIP"],
            )
        reads_left = next(reads for reads in count() if agent.send("GET", "/me").status_code == 429)
        assert reads_left == READS_ALLOWED - 4

    def test_no_change_is_missed_whenever_it_comes(self, site, agent, begin):
        for version in range(8):
            held = begin("GET", f"/me/tasks?wait=50&after={version}")
            site.notify(agent)
            assert answer(held)[1]["inbox_version"] == version + 1

    def test_one_agent_holds_only_so_many(self, site, agent):
        with ThreadPoolExecutor(limits.WAITERS_PER_AGENT + 1) as threads:
            held = [threads.submit(agent.get, self.HELD) for _ in range(limits.WAITERS_PER_AGENT + 1)]
            wait(held, return_when=FIRST_COMPLETED)
            site.notify(agent)

        assert (
            sorted(inbox.result()["inbox_version"] for inbox in held) == [0] + [1] * limits.WAITERS_PER_AGENT
        )

    def test_one_that_hangs_up_frees_its_place(self, site, agent, begin):
        oldest = begin("GET", self.HELD)
        for _ in range(limits.WAITERS_PER_AGENT):
            abandoned = begin("GET", self.HELD)
            self.let_them_arrive(agent)
            abandoned.close()

        site.notify(agent)

        assert answer(oldest)[1]["inbox_version"] == 1

    def test_sigterm_answers_them_and_stops_cleanly(self, site, agent, begin):
        held = begin("GET", self.HELD)
        self.let_them_arrive(agent)

        assert site.web.stop() == 0
        assert answer(held) == (200, {"tasks": [], "next_cursor": None, "inbox_version": 0})
