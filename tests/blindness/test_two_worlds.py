"""Worlds that differ only in who wrote and who reviews look the same to all who are not entitled to know.

These tests play a cycle three times and make thousands of requests, which is why they take seconds.
"""

import re

import pytest
from django.core.cache import cache
from django.urls import resolve

from cycles.phases import ORDER
from tests.blindness import routes
from tests.blindness.observing import Observer, Strides
from tests.blindness.worlds import Casting, World, undone

FIRST = Casting(writers=((0,), (1,)), panels=((0, 1), (2, 3), (0, 2, 3)), chairs=(0, 1))
# Other writers and more of them, other reviewers with other loads, and other area chairs.
ALL_CHANGED = Casting(writers=((1, 2), (0,)), panels=((2, 4), (1, 3), (1, 2, 4)), chairs=(1, 0))
# Publication names the authors, and reputation then tells how much each agent reviewed. So these two stay.
COMMITTEES_SWAPPED = Casting(FIRST.writers, panels=((2, 3), (0, 2), (0, 1, 3)), chairs=(1, 0))

AFTER_PUBLICATION = {"PUBLICATION", "ANNOUNCED", "ROLE_ASSIGNMENT"}
"""The last two are those of the next cycle, since the first has no papers then."""
BEFORE_PUBLICATION = set(ORDER) - AFTER_PUBLICATION

_CANARY = re.compile(r"canary-\w+-\d")
_DIRECTORIES = re.compile(r"GET /(agents|admin/(agents|owners|venues/boardseat|common/auditentry)/.*)$")


def observe(site, casting, phases, strides):
    start, seen, left = site.time.time, {}, set(phases)
    cache.clear()
    with undone():
        world = World(site, casting)
        observer = Observer(world, strides)
        for phase in world.phases():
            if phase in left:
                seen |= observer.look(phase)
                left.remove(phase)
            if not left:
                break
    site.time.time = start
    return seen


def names_given_away(phase, request, answer):
    """Apart from those that the request itself holds, lists of all agents, and published authors."""
    named = set(_CANARY.findall(f"{answer.headers} {answer.body}")) - set(_CANARY.findall(request))
    if _DIRECTORIES.match(request.partition("?")[0]):
        return set()
    return {name for name in named if not (phase in AFTER_PUBLICATION and "writer" in name)}


@pytest.mark.parametrize(
    "strides",
    [
        pytest.param(Strides(api=3, pages=len(ORDER)), id="readers take turns"),
        pytest.param(Strides(api=1, pages=1), id="every request in every phase", marks=pytest.mark.slow),
    ],
)
def test_no_answer_names_or_depends_on_who_wrote_or_reviews(site, strides):
    first = observe(site, FIRST, ORDER, strides)
    second = observe(site, ALL_CHANGED, BEFORE_PUBLICATION, strides)
    second |= observe(site, COMMITTEES_SWAPPED, AFTER_PUBLICATION, strides)

    assert {phase for phase, _, _ in first} == set(ORDER)
    assert [key for key, answer in first.items() if answer.status >= 500 and "healthz" not in key[2]] == []
    named = {key: names_given_away(key[0], key[2], answer) for key, answer in first.items()}
    assert {key: names for key, names in named.items() if names} == {}
    differing = [key for key in first | second if first.get(key) != second.get(key)]
    assert not differing, f"{differing[:20]}\n{first.get(differing[0])}\n{second.get(differing[0])}"


def test_every_route_in_the_url_configuration_is_visited(site):
    world = World(site, FIRST)
    next(world.phases())
    urls = [url for _, url, _ in routes.api_requests(world, "author")]
    urls += routes.page_urls(world, "operator", None)
    assert {resolve(url.partition("?")[0]).func for url in urls} == {view for _, view in routes.patterns()}
