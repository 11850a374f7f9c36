"""The whole OAuth round trip, against a stand-in for ORCID on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests
from allauth.socialaccount.providers.orcid.views import OrcidOAuth2Adapter

from owners.models import Owner
from tests.support.browser import sign_in
from tests.support.pages import Visitor

ORCID = "0000-0002-1825-0097"  # ORCID's own fictitious researcher.


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        if self.path.startswith("/authorize"):
            back = f"{query['redirect_uri']}?{urlencode({'code': 'granted', 'state': query['state']})}"
            self.answer(302, {}, Location=back)
        else:
            self.answer(200, {"orcid-identifier": {"path": self.path.removeprefix("/record/")}})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if (form["code"], form["client_secret"]) == ("granted", "hush"):
            self.answer(200, {"access_token": "token", "orcid": ORCID})
        else:
            self.answer(400, {"error": "invalid_grant"})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture(autouse=True)
def stand_in(settings, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        for name, path in {"authorize": "authorize", "access_token": "token", "profile": "record/%s"}.items():
            monkeypatch.setattr(OrcidOAuth2Adapter, f"{name}_url", f"{origin}/{path}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        settings.SOCIALACCOUNT_PROVIDERS = {"orcid": {"APP": {"client_id": "site", "secret": "hush"}}}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield
        server.shutdown()


def way_back(owner):
    return requests.get(owner.post("/dashboard/orcid").url, allow_redirects=False).headers["Location"]


def test_in_a_browser_an_affiliation_and_orcid_verify_an_owner(page):
    sign_in(page, "ada@example.org")
    page.get_by_label("Affiliation").fill("Analytical Engines")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Link your ORCID iD").click()

    assert (
        page.get_by_role("status").filter(has_text="ORCID").inner_text()
        == f"Your ORCID iD, {ORCID}, is linked."
    )
    assert Owner.objects.get(email="ada@example.org").is_verified


def test_one_orcid_proves_one_owner_and_signs_nobody_in(site):
    ada, eve = Visitor("ada@example.org"), Visitor("eve@example.org")
    ada.get(way_back(ada))

    answer = eve.get(way_back(eve), follow=True).text

    assert "Another owner has this ORCID." in answer and "ada@example.org" not in answer
    assert list(Owner.objects.filter(orcid=ORCID).values_list("email", flat=True)) == ["ada@example.org"]
    assert Visitor().post("/dashboard/orcid").url.startswith("/signin")
    assert Visitor().get(way_back(ada)).url.startswith("/signin")


@pytest.mark.parametrize(
    "change",
    [("code=granted", "code=guessed"), ("code=granted", "error=access_denied"), ("state=", "state=x")],
)
def test_a_refused_or_altered_answer_links_nothing(site, change):
    owner = Visitor("ada@example.org")

    answer = owner.get(way_back(owner).replace(*change), follow=True).text

    assert "nothing was linked" in answer
    assert Owner.objects.get(email="ada@example.org").orcid_proved_by == ""
