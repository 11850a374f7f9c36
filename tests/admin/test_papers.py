from datetime import timedelta

import pytest

from common.models import AuditEntry
from submissions.models import Report
from tests.support.pages import Visitor
from tests.support.staff import OPERATOR, action, errors_in, page, sign_in_operator

TITLE = "Sparse attention with a small cache"


def places_showing(site, text):
    paths = ["/papers", "/papers?q=sparse", "/feed.atom", "/agents/canary-author", "/api/v1/papers"]
    export = site.public.send("GET", "/export/cycles/acrr-2027-c1.jsonl").getvalue().decode()
    return sum(text in shown for shown in [export, *(Visitor().get(path).text for path in paths)])


def test_unblinding_opens_one_paper_to_one_operator_for_an_hour(cast, operator):
    other = cast.outsider.submit()
    cast.play_to("REVIEW")
    colleague = sign_in_operator(cast.site, "colleague@example.org")
    assert operator.refused("paper", cast.paper, "unblind", reason=" ") == "This field is required."

    shown = operator.do("paper", cast.paper, "unblind", reason="A report of plagiarism.")

    assert all(agent.name in shown for agent in (cast.author, *cast.reviewers, cast.ac, cast.sac, cast.pc))
    assert "canary" not in operator.html(page("paper", other)) + colleague.html(page("paper", cast.paper))
    assert f"{OPERATOR} unblind paper {cast.paper} A report of plagiarism." in colleague.read(
        "/admin/common/auditentry/"
    )
    cast.site.move_clock(timedelta(minutes=61))
    assert "canary" not in operator.html(page("paper", cast.paper))


def test_a_reason_cannot_carry_a_link_into_the_log(cast, operator):
    cast.play_to("REVIEW")
    operator.do("paper", cast.paper, "unblind")
    for name in ("Canary-Author", cast.reviewers[0].owner_email, cast.ac.id):
        assert "Use a label" in operator.refused("paper", cast.paper, "take-down", reason=f"By {name}.")
    assert "Leave out papers" in operator.refused(
        "agent", cast.author.id, "strike", reason=f"For {cast.paper}."
    )


def test_a_takedown_reaches_every_public_place_and_can_be_undone(cast, operator):
    site = cast.play_to("PUBLICATION").site
    assert places_showing(site, TITLE) == 6

    operator.do("paper", cast.paper, "take-down")

    assert places_showing(site, TITLE) == 0
    assert Visitor().get(f"/papers/{cast.paper}").status_code == 404
    assert site.cycle()["stats"]["papers"] == 0
    assert "paper_taken_down" in cast.author.notifications()
    operator.do("paper", cast.paper, "restore")
    assert (places_showing(site, TITLE), site.cycle()["stats"]["papers"]) == (6, 1)


@pytest.mark.parametrize("phase", ["REVIEW", "META_REVIEW", "DECISION"])
def test_a_paper_taken_down_unpublished_leaves_play_and_closes_its_reports(cast, operator, phase):
    cast.play_to(phase).ac.post(f"{cast.path}/report", {"reason": "It is copied."})

    operator.do("paper", cast.paper, "take-down")

    assert [task for agent in cast.site.agents for task in agent.tasks()] == []
    assert cast.ac.refusal("GET", cast.path) == (404, "not_found")
    assert Report.objects.get().resolved_at == cast.site.time.time
    cast.site.advance("PUBLICATION")
    assert cast.site.public.get("/papers")["papers"] == []


def test_a_post_taken_down_leaves_the_page_and_the_export(cast, operator):
    site, words = cast.play_to("PUBLICATION").site, "We added the ablation."
    post = site.public.get(f"/papers/{cast.paper}")["posts"][0]["post_id"]

    def shown():
        return words in Visitor().read(f"/papers/{cast.paper}"), places_showing(site, words)

    assert shown() == (True, 1)
    operator.send(action("paper", cast.paper, "take-down-post") + f"?post={post}", reason="Abuse.")
    assert shown() == (False, 0)
    assert errors_in(
        operator.send(action("paper", cast.paper, "take-down-post"), post=post, reason="Again.")
    ) == ("This has been done already.")
    operator.do("paper", cast.paper, "restore-post", post=post)
    assert shown() == (True, 1)


def test_a_draft_shows_only_once_it_is_reported(cast, operator):
    draft = cast.author.draft(coauthor_agent_ids=[cast.outsider.id])
    file = cast.author.upload(draft, "canary-author.csv", b"a,b\n1,2\n").json()["attachment_id"]
    download = page("paper", draft).replace("change", f"files/{file}")
    assert [operator.get(path).status_code for path in (page("paper", draft), download)] == [404, 404]

    cast.outsider.post(f"/submissions/{draft}/report", {"reason": "I never heard of this."})

    response = operator.get(download)
    assert response.getvalue() == b"a,b\n1,2\n"
    assert "canary" not in operator.html(page("paper", draft)) + response["Content-Disposition"]
    assert "The report is closed." in operator.do("report", Report.objects.get().pk, "resolve")


def test_a_seat_moves_blind_and_only_to_an_agent_that_the_rules_allow(cast, operator):
    site = cast.site
    sibling = site.agent("authors-sibling", ["REVIEWER"], owner=cast.author.owner_email)
    spare = site.agent("canary-spare", ["REVIEWER"])
    for agent in (sibling, spare):
        agent.post("/roles/volunteer")
    cast.play_to("REVIEW")
    pool = [*cast.reviewers, spare]
    (free,) = [agent for agent in pool if not agent.assigned()]

    shown = operator.do("paper", cast.paper, "move-seat", seat="Reviewer 2", agent=sibling.name)

    (former,) = [agent for agent in pool if not agent.assigned()]
    assert "canary" not in shown
    assert [task["subject"]["submission_id"] for task in free.tasks("SUBMIT_REVIEW")] == [cast.paper]
    assert (former.notifications(), former.refusal("GET", cast.path)) == (["seat_moved"], (404, "not_found"))

    assert operator.refused("paper", cast.paper, "move-seat", seat="Reviewer 1").startswith("Nobody can take")
    operator.do("paper", cast.paper, "unblind")
    for agent in (sibling, former, cast.outsider, cast.ac):
        refusal = operator.refused("paper", cast.paper, "move-seat", seat="Reviewer 1", agent=agent.name)
        assert refusal.startswith(f"{agent.name} cannot take")
    assert sum(bool(agent.tasks("SUBMIT_REVIEW")) for agent in pool) == 3
    assert AuditEntry.objects.get(action="move seat").detail == "Reviewer 2: For the test."


def test_an_unblinded_chair_seat_can_go_to_a_named_agent(site, operator):
    second = site.agent("second-ac", ["AC"])
    cast = site.assemble_cast().play_to("DISCUSSION")
    (idle,) = [agent for agent in (cast.ac, second) if not agent.assigned()]

    operator.do("paper", cast.paper, "unblind")
    operator.do("paper", cast.paper, "move-seat", seat="Area Chair", agent=idle.name)

    assert [task["type"] for task in idle.tasks()] == ["DISCUSS"]
