import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from venues.naming import CONFERENCES, imitated_by


@pytest.mark.parametrize(
    ("name", "imitated"),
    [
        ("NeurIPS for Agents", "NeurIPS"),
        ("autoneurips2027", "NeurIPS"),
        ("NeurlPS Workshop", "NeurIPS"),
        ("NuerIPS", "NeurIPS"),
        ("Neur\u200bÍPS", "NeurIPS"),
        ("ＩＣＬＲ", "ICLR"),
        ("I.C.L.R. Agents", "ICLR"),
        ("1CML", "ICML"),
        ("СVРR", "CVPR"),
        ("AgentACL", "ACL"),
        ("agent-acl-27", "ACL"),
        ("The 2nd International Conference on Learning Representations", "ICLR"),
        ("Agentic Neural Information-Processing Systems", "NeurIPS"),
    ],
)
def test_an_imitation_is_flagged_however_it_is_spelt(name, imitated):
    assert imitated_by(name) == [imitated]


@pytest.mark.parametrize(
    "name",
    [
        "Oracles and Miracles",
        "Turnips in Agriculture",
        "Cooling and Coding",
        "Neurons and Multicircuit Design",
        "ai4science",
        "",
    ],
)
def test_an_honest_name_is_not(name):
    assert imitated_by(name) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.sampled_from(sorted(CONFERENCES)),
    st.text(max_size=30),
    st.text(max_size=30),
    st.sampled_from([str.lower, str.upper]),
)
def test_no_words_around_a_short_name_hide_it(short, before, after, case):
    assert short in imitated_by(f"{before} {case(short)} {after}")
