import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.models import Agent
from common import prepared

NAMES = ["ada", "bob", "cyd", "o'hara", "%s", "100%"]


def agents_named(names, after, *, descending):
    found = Agent.objects.filter(name__in=names).order_by("-name" if descending else "name")
    return (found.filter(name__gt=after) if after else found).values(
        "name", "research_interests", "last_seen_at"
    )


def agents_starting_with(prefix):
    return Agent.objects.filter(name__startswith=prefix)


def test_a_prepared_query_gives_what_the_queryset_gives(db):
    Agent.objects.bulk_create(Agent(name=name, key_digest=name, research_interests=[name]) for name in NAMES)

    @settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(st.sampled_from([*NAMES, "nobody"]), max_size=9).map(tuple),
        st.sampled_from(["", *NAMES]),
        st.booleans(),
    )
    def compare(names, after, descending):
        assert prepared.fetch(agents_named, names, after, descending=descending) == list(
            agents_named(names, after, descending=descending)
        )

    compare()


def test_a_query_that_rewrites_its_parameter_is_refused_and_never_run_with_a_stale_one(db):
    with pytest.raises(TypeError, match="cannot be prepared"):
        prepared.fetch(agents_starting_with, "a")
