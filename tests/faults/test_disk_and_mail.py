"""A full disk, and a mail server that is down."""

import re
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from email import message_from_bytes

import psutil
import pytest
from aiosmtpd.controller import Controller
from django.db import connection

from autoconference import tasks
from common import limits
from owners import signin
from owners.models import OutgoingMail
from tests.services.deployment import SET_UPS, Deployment
from tests.services.processes import PATIENCE_SECONDS, reserve_port


@contextmanager
def room_for(site, size):
    """No web process can write past this size in any file, which they meet as they would a full disk."""
    web = psutil.Process(site.web.pid)
    processes = [web, *web.children()]
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


@pytest.mark.slow
@pytest.mark.parametrize("set_up", SET_UPS)
def test_a_full_disk_refuses_uploads_keeps_reads_and_leaves_nothing_behind(set_up, tmp_path):
    with Deployment(set_up, tmp_path) as site:
        site.start(scheduler=False).advance("SUBMISSION")
        author = site.agent("author")
        paper, table = author.draft(), b"1,2\n" * limits.MB
        site.age(timedelta(minutes=10))  # So that the next request also tries to note the contact.

        for size in (0, 3 * limits.MB):
            with room_for(site, size):
                refused = author.upload(paper, "runs.csv", table)
                assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
                assert author.get(f"/submissions/{paper}")["submission"]["attachments"] == []
        assert list((tmp_path / "data/attachments").glob("*/*")) == []

        assert author.send("GET", author.upload(paper, "runs.csv", table).json()["url"]).content == table
        assert site.violations() == []


class TestMail:
    @pytest.fixture(autouse=True)
    def smtp(self, site, settings):
        """Nothing listens on the mail server's port until a test has it do so."""
        with reserve_port() as self.port:
            settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
            settings.EMAIL_HOST, settings.EMAIL_PORT = self.address = self.port.getsockname()
            self.received = []
            yield

    @contextmanager
    def server_up(self):
        server = Controller(self, *self.address, server_hostname="localhost", ready_timeout=60)
        server.start()
        yield
        server.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("nobody") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content))
        return "250 OK"

    def test_a_link_waits_for_the_server_and_is_sent_once(self, site, client, caplog):
        assert client.post("/signin", {"email": "owner@example.org"}).status_code == 200
        site.move_clock(timedelta(minutes=1))

        with self.server_up():
            for _ in range(2):
                tasks.send_mail()
                site.move_clock(timedelta(minutes=5))

        (message,) = self.received
        link = re.search(r"/signin/\w+", message.get_payload(decode=True).decode())[0]
        assert (message["To"], client.post(link).status_code) == ("owner@example.org", 302)
        assert link not in caplog.text

    def test_a_message_that_cannot_be_sent_holds_up_no_other(self):
        for recipient in ("nobody@example.org", "two\nlines@example.org", "owner@example.org"):
            OutgoingMail.objects.create(recipient=recipient, subject="A paper is due", body="")

        with self.server_up():
            tasks.send_mail()

        assert [message["To"] for message in self.received] == ["owner@example.org"]

    @pytest.mark.django_db(transaction=True)
    def test_a_server_that_hangs_takes_one_thread_at_most(self, settings):
        def ask_for_link(email):
            with closing(connection):
                signin.send_link(email)

        settings.EMAIL_TIMEOUT = PATIENCE_SECONDS
        self.port.listen()
        with ThreadPoolExecutor() as threads:
            threads.submit(ask_for_link, "first@example.org")
            with self.port.accept()[0]:
                signin.send_link("second@example.org")

        attempts = OutgoingMail.objects.order_by("pk").values_list("recipient", "attempts")
        assert list(attempts) == [("first@example.org", 1), ("second@example.org", 0)]
