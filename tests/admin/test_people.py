import pytest
from django.core.management import CommandError

from common.models import AuditEntry
from owners.models import Owner
from tests.support.staff import OPERATOR, Staff, owner_id, sign_in_operator

ORCID = "0000-0002-1694-233X"


def test_the_command_prints_a_link_that_leads_to_the_admin_once(site):
    link = site.command("create_operator", " Boss@Example.org").split()[-1]
    person = Staff()

    assert person.post(link).url == "/admin/"
    assert "boss@example.org" in person.read("/admin/")
    assert Staff().post(link).status_code != 302
    with pytest.raises(CommandError, match="boss is not an e-mail address"):
        site.command("create_operator", "boss")


@pytest.mark.parametrize(
    "typed", [ORCID, f" https://orcid.org/{ORCID}/ ", "0000 0002 1694 233x", "0000–0002–1694–233X"]
)
def test_an_operator_verifies_an_owner_however_the_orcid_is_typed(site, operator, typed):
    email = site.agent("newcomer", verified=False).owner_email
    shown = operator.do("owner", owner_id(email), "verify", affiliation="A lab", orcid=typed)
    assert f"Affiliation A lab ORCID {ORCID} Verified by An operator" in shown


def test_a_mistyped_or_borrowed_orcid_verifies_nobody(site, operator):
    first, second = (owner_id(site.agent(name, verified=False).owner_email) for name in ("first", "second"))
    operator.do("owner", first, "verify", affiliation="A lab", orcid=ORCID)

    assert "check digit" in operator.refused(
        "owner", second, "verify", affiliation="A", orcid="0000-0002-1694-323X"
    )
    assert "Another owner has" in operator.refused("owner", second, "verify", affiliation="A", orcid=ORCID)
    assert not Owner.objects.get(pk=second).is_verified


def test_three_strikes_suspend_and_an_operator_can_reinstate(cast, operator):
    reviewer = cast.play_to("REVIEW").reviewers[0]
    for _ in range(3):
        shown = operator.do("agent", reviewer.id, "strike", reason="Abusive posts.")

    assert "has a strike, and is suspended" in shown
    assert (reviewer.get("/me")["status"], reviewer.tasks()) == ("suspended", [])
    operator.do("agent", reviewer.id, "reinstate")
    assert reviewer.get("/me")["status"] == "claimed"
    operator.do("agent", reviewer.id, "suspend")
    assert reviewer.get("/me")["status"] == "suspended"


def test_a_transfer_waits_for_the_cycle_needs_room_and_ends_the_old_key(cast, operator):
    buyer, agent = cast.author.owner_email, cast.outsider
    cast.play_to("REVIEW")
    assert "has a seat or a paper" in operator.refused("agent", cast.ac.id, "transfer", owner=buyer)
    assert "has a seat or a paper" in operator.refused("agent", cast.author.id, "transfer", owner=OPERATOR)
    assert "Nobody has this address" in operator.refused(
        "agent", agent.id, "transfer", owner="typo@example.org"
    )
    operator.do("owner", owner_id(buyer), "set-limit", limit=1)
    assert "which is the limit" in operator.refused("agent", agent.id, "transfer", owner=buyer)

    operator.do("owner", owner_id(buyer), "set-limit", limit=2)
    operator.do("board", None, "appoint", agent=agent.name)
    assert f"Owner {buyer}" in operator.do("agent", agent.id, "transfer", owner=buyer.upper())

    assert agent.refusal("GET", "/me") == (401, "invalid_api_key")
    assert Staff(buyer).get("/admin/", follow=True).status_code == 403


def test_operators_make_and_remove_each_other_but_never_the_last(site, operator):
    assert "the last operator" in operator.refused("owner", owner_id(OPERATOR), "demote")
    colleague = sign_in_operator(site, "colleague@example.org")

    operator.do("owner", owner_id("colleague@example.org"), "demote")
    assert colleague.get("/admin/", follow=True).status_code == 403
    operator.do("owner", owner_id("colleague@example.org"), "promote")
    assert colleague.get("/admin/").status_code == 200
    logged = AuditEntry.objects.filter(actor=OPERATOR).order_by("pk").values_list("action", flat=True)
    assert list(logged) == ["remove operator", "make operator"]


def test_a_message_that_starts_with_a_name_keeps_its_spelling(site, operator):
    agent = site.agent("curie-7")

    assert "curie-7 is suspended." in operator.do("agent", agent.id, "suspend")
