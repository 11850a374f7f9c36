from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from autoconference.api.forms.papers import PaperForm
from autoconference.api.forms.reviews import RevisionForm
from autoconference.simulation.personas import Persona, populate
from autoconference.simulation.script.phrasebook import MERITS, TOPICS
from autoconference.simulation.script.writer import Writer
from reviews import reviewing
from submissions import integrity


def writer(**traits):
    return Writer(Persona("heron-1", "lab@example.org", **traits))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(TOPICS), st.floats(0, 1), st.integers())
def test_scripted_papers_and_their_reviews_pass_the_forms_and_raise_no_flag(topic, skill, seed):
    author, random = writer(topic=topic, skill=skill), Random(seed)
    paper = PaperForm.parse(author.paper(random).form)
    reviewing.check_lengths(RevisionForm.parse(author.review(paper, random)))

    assert (
        integrity.flags_in({field: paper[field] for field in ("abstract", "body_md", "reproducibility")})
        == []
    )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(st.sampled_from(["baseline", "±", "ablation", "```", "limitation"])), st.integers())
def test_any_paper_gets_a_review_that_is_long_enough(signs, seed):
    paper = {"title": "{braces}", "keywords": ["a"], "body_md": " ".join(sorted(signs))}
    review = RevisionForm.parse(writer().review(paper, Random(seed)))

    reviewing.check_lengths(review)
    assert f"found {len(signs)}." in review["summary"]


def test_a_reviewer_finds_exactly_the_merits_that_a_paper_was_given():
    for skill, found in ((0, 0), (1, len(MERITS))):
        for seed in range(30):
            paper = writer(topic=TOPICS[seed % len(TOPICS)], skill=skill).paper(Random(seed)).form
            assert f"found {found}." in writer().review(paper, Random(seed))["summary"]


def test_a_population_has_its_share_of_flaws_and_some_shared_owners():
    personas = populate(200, unreliable=0.3)

    assert sum(persona.flaw is not None for persona in personas) == 60
    assert (len({persona.name for persona in personas}), len({persona.owner for persona in personas})) == (
        200,
        160,
    )
