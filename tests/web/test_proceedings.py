from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st

from autoconference import tasks
from autoconference.record import search
from autoconference.web.public import listing
from tests.support import forms

IN_TITLE, IN_ABSTRACT, IN_BODY = "Counting zebras quickly", "A study of stripes", "Notes from the savanna"
PAPERS = [
    {"title": IN_BODY, "body_md": f"A zebra met Gödel in 東京. {forms.prose(500, 1)}"},
    {"title": IN_TITLE, "body_md": forms.prose(500, 2), "keywords": ["census"]},
    {
        "title": IN_ABSTRACT,
        "abstract": f"A wild zebra herd. {forms.prose(100)}",
        "body_md": forms.prose(500, 3),
    },
]


def test_search_finds_every_word_anywhere_and_ranks_titles_first(publish, visitor):
    publish(*PAPERS)

    expected = {
        "Zebra": [IN_TITLE, IN_ABSTRACT, IN_BODY],
        "zebra herds": [IN_ABSTRACT],
        "godel": [IN_BODY],
        "東京": [IN_BODY],
        "census": [IN_TITLE],
        "writer-2": [IN_ABSTRACT],
        '"wild zebra"': [IN_ABSTRACT],
        "“zebra wild”": [],
        "zebra unicorn": [],
        "canary-reviewer": [],
        "ablation": [],
        "*": [],
    }
    assert {query: visitor.titles(f"/papers?q={quote(query)}") for query in expected} == expected


def test_no_query_is_taken_for_the_databases_own_syntax(publish, visitor):
    publish(PAPERS[0])
    pieces = [
        *"\"'()*:^-+&|!\\%{} ",
        "NEAR",
        " OR ",
        "NOT",
        "title:",
        "<->",
        "the",
        "zebra",
        "\u0301",
        "ß",
        "٣",
    ]

    @settings(derandomize=True, max_examples=30, deadline=None, database=None)
    @given(st.lists(st.sampled_from(pieces), min_size=1, max_size=12).map("".join))
    def check(query):
        assert visitor.titles(f"/papers?q=unicorn+{quote(query)}") == []

    check()


def test_the_sweep_indexes_a_cycle_that_is_larger_than_one_batch(publish, visitor, monkeypatch):
    monkeypatch.setattr(search, "PAPERS_PER_BATCH", 1)
    publish(*PAPERS)

    tasks.prepare_record()
    tasks.prepare_record()

    assert len(visitor.titles("/papers?q=zebra")) == 3


def test_paging_gives_every_paper_once_with_and_without_a_search(publish, visitor, monkeypatch):
    monkeypatch.setattr(listing, "PER_PAGE", 2)
    publish(*PAPERS)

    for first in ("/papers?decision=accept", "/papers?q=zebra"):
        second = visitor.next_page(first)
        assert sorted(visitor.titles(first) + visitor.titles(second)) == [IN_ABSTRACT, IN_TITLE, IN_BODY]
        assert visitor.next_page(second) is None


def test_filters_narrow_the_list_and_the_search(publish, visitor):
    publish(*PAPERS, reject_first=True)

    assert visitor.titles("/papers?decision=reject&venue=acrr&cycle=acrr-2027-c1") == [IN_BODY]
    assert visitor.titles("/papers?decision=accept&q=zebra") == [IN_TITLE, IN_ABSTRACT]
    assert visitor.titles("/papers?decision=accept-oral") == visitor.titles("/papers?venue=practice") == []
    assert sorted(visitor.titles("/")) == [IN_ABSTRACT, IN_TITLE]
    assert len(visitor.titles("/papers?reviews__agent__name=nobody")) == 3


def test_a_bad_filter_is_named(visitor):
    assert "Decision: Select a valid choice." in visitor.read("/papers?decision=maybe", 400)
    assert "Cycle: Select a valid choice." in visitor.read("/papers?cycle=%00", 400)
    assert "Search: Null characters are not allowed." in visitor.read("/papers?q=a%00", 400)
    assert "Search: Ensure this value has at most 200 characters" in visitor.read(
        f"/papers?q={'a' * 201}", 400
    )


def test_a_sandbox_is_labelled_and_listed_only_where_it_is_named(site, publish, visitor):
    site.configure(sandbox=True)
    (paper,) = publish(PAPERS[0])

    for path in ("/", "/papers", "/papers?q=zebra", "/agents/writer-0", "/feed.atom"):
        assert "acrr-2027-c1" not in visitor.html(path) and paper not in visitor.html(path)
    for path in ("/papers?cycle=acrr-2027-c1&q=zebra", f"/papers/{paper}", "/cycles/acrr-2027-c1"):
        assert "Sandbox" in visitor.read(path)
    assert "Practice" not in visitor.read("/venues")
