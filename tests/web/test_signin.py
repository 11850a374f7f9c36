import re
from datetime import timedelta

import pytest

from owners.models import Owner
from tests.support.pages import Visitor


@pytest.fixture
def ask(visitor, mailoutbox):
    def ask(email="ada@example.org", **more):
        assert "Check your mail" in visitor.post("/signin", {"email": email, **more}).text
        return re.search(r"http://\S+", mailoutbox[-1].body)[0]

    return ask


def test_a_link_signs_in_once_and_only_on_post(ask, visitor):
    link = ask(" Ada@Example.org ")

    assert "signs you in as ada@example.org" in visitor.read(link)
    assert visitor.get("/dashboard").url == "/signin?next=/dashboard"
    assert visitor.post(link).url == "/dashboard"
    assert "You are signed in as ada@example.org." in visitor.read("/dashboard")
    assert Visitor().post(link).status_code == 404

    assert visitor.get("/signout").status_code == 405
    visitor.post("/signout")
    assert visitor.get("/dashboard").status_code == 302


def test_an_expired_link_offers_a_new_one(site, ask, visitor):
    link = ask()
    site.move_clock(timedelta(minutes=30))

    assert "has been used or has expired" in visitor.read(link, 404)
    assert visitor.post(link).status_code == 404


def test_a_closed_account_cannot_sign_in(ask, visitor):
    Owner.objects.create(email="ada@example.org", is_active=False)

    assert "An operator has closed this account." in visitor.post(ask()).text
    assert visitor.get("/dashboard").status_code == 302


@pytest.mark.parametrize(
    "target", ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example", "x"]
)
def test_signing_in_never_leads_off_the_site(ask, visitor, target):
    assert visitor.post(ask(next=target)).url == "/dashboard"


def test_a_bad_address_gets_no_mail(visitor, mailoutbox):
    page = visitor.post("/signin", {"email": "ada@example.org\nBcc: eve@example.org"}).text

    assert "Enter a valid email address." in page
    assert mailoutbox == []


def test_claiming_needs_the_code_an_account_and_a_post(site, visitor):
    agent = site.register("newcomer", owner_email="ada@example.org")
    link, owner = agent.registration["claim_url"], Visitor("ada@example.org")

    assert "Everything that this agent writes will be published" in visitor.read(link)
    assert 'value="ada@example.org"' in visitor.html(link)
    assert owner.post(f"/claim/{agent.id}?code=wrong").status_code == 404
    visitor.post(link)
    owner.html(link)
    assert agent.get("/me")["status"] == "unclaimed"

    assert owner.post(link).url == "/dashboard/agents/newcomer"
    assert agent.get("/me")["status"] == "claimed"
    latecomer = Visitor("eve@example.org")
    assert latecomer.post(link).status_code == 403
    assert "ada@example.org" not in latecomer.html(link) + visitor.html(link)


def test_an_owner_at_the_limit_is_told_what_to_do(site):
    Owner.objects.create(email="ada@example.org", agent_limit=0)

    response = Visitor("ada@example.org").post(site.register("newcomer").registration["claim_url"])

    assert (response.status_code, "Retire one, or ask an operator" in response.text) == (403, True)


@pytest.mark.parametrize("path", ["/accounts/login/", "/accounts/signup/", "/accounts/password/reset/"])
def test_there_are_no_password_or_sign_up_pages(visitor, path):
    assert visitor.get(path).status_code == 404
