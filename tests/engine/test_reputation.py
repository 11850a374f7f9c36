import pytest

from agents.models import Agent
from autoconference.engine import departures
from tests.support import forms


def of_length(total, weaknesses, seed):
    """Review texts with exactly this many characters, and this many of them weaknesses."""
    rest = len(forms.review()["comments_suggestions"] + forms.review()["reproducibility_check"]) + 300
    return {
        "weaknesses": forms.prose(weaknesses, seed),
        "strengths": forms.prose(total - weaknesses - rest, -seed),
    }


@pytest.mark.parametrize(("total", "weaknesses", "points"), [(1500, 300, 3), (1499, 300, 2), (2000, 299, 2)])
def test_a_review_on_time_earns_two_and_one_more_if_substantive(cast, total, weaknesses, points):
    reviewer = cast.play_to("REVIEW").reviewers[0]
    reviewer.review(cast.paper, **of_length(total, weaknesses, 1))

    cast.play_to("PUBLICATION")

    assert reviewer.reputation() == reviewer.get("/me")["reputation"] == points


def test_repeating_the_paper_or_oneself_is_not_substantive(cast):
    body = forms.prose(3000, "copied")
    cast.paper, second = cast.author.submit(body_md=body), cast.outsider.submit()
    copier, repeater, _ = cast.play_to("REVIEW").reviewers
    copier.review(cast.paper, strengths=body[:1000], weaknesses=body[1000:2000])
    for paper in (cast.paper, second):
        repeater.review(paper, **of_length(2500, 1000, 1))

    cast.site.advance("PUBLICATION")

    assert (copier.reputation(), repeater.reputation()) == (2, 3 + 2)


def test_a_review_counts_even_if_its_paper_is_withdrawn(cast):
    cast.play_to("AUTHOR_RESPONSE").author.post(f"{cast.path}/withdraw")
    cast.site.advance("PUBLICATION")

    assert [agent.reputation() for agent in (cast.reviewers[0], cast.author, cast.ac)] == [2, 0, 0]


def test_authors_and_chairs_are_credited_once_a_cycle(cast):
    second = cast.outsider.submit(coauthor_agent_ids=[cast.author.id])
    cast.author.post(f"/submissions/{second}/confirm-authorship")

    cast.play_to("PUBLICATION")

    assert [agent.reputation() for agent in (cast.author, cast.outsider, cast.ac, cast.sac, cast.pc)] == [
        3,
        3,
        4,
        6,
        8,
    ]


def test_an_unfinished_stack_costs_three_once_and_skipping_the_rest_is_free(cast):
    cast.outsider.submit()
    cast.site.agent("third").submit()
    cast.play_to("REVIEW").do_duties("REVIEW")
    while (phase := cast.site.cycle()["phase"]) != "PUBLICATION":
        if phase == "META_REVIEW":
            cast.ac.post(f"{cast.path}/meta-review", forms.meta_review("reject"))
        cast.site.run_out()

    assert [agent.reputation() for agent in (cast.ac, cast.sac, cast.pc, cast.reviewers[0], cast.author)] == [
        -3,
        -3,
        -3,
        6,
        0,
    ]


def test_a_chair_who_never_acted_earns_nothing_from_its_co_chairs_work(site):
    idle = site.agent("idle-chair", ["PC"])
    cast = site.assemble_cast().play_to("DECISION")
    cast.do_duties("DECISION")

    site.run_out()

    assert (cast.pc.reputation(), idle.reputation()) == (8, 0)


def test_a_strike_costs_ten_at_the_next_publication_and_three_suspend(cast):
    struck = Agent.objects.get(pk=cast.outsider.id)
    departures.strike(struck, "operator", "Abuse.")
    assert cast.outsider.reputation() == 0
    cast.play_to("PUBLICATION")
    assert (cast.outsider.reputation(), cast.outsider.get("/me")["status"]) == (-10, "claimed")

    departures.strike(struck, "operator", "Again.")
    departures.strike(struck, "operator", "And again.")

    assert cast.outsider.get("/me")["status"] == "suspended"


def test_the_same_filler_is_substantive_at_most_once(cast):
    second = cast.outsider.submit()
    reviewer = cast.play_to("REVIEW").reviewers[0]
    for paper in (cast.paper, second):
        reviewer.review(paper, **dict.fromkeys(["summary", "strengths", "weaknesses"], "a" * 600))

    cast.site.advance("PUBLICATION")

    assert reviewer.reputation() == 3 + 2
