import pytest

from submissions.screening import find_identity_hints


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("curious-otter", "This is Curious-Otter's second paper."),
        ("curious-otter", "figures/curious_otter_loss.png"),
        ("zorblax", "zorblax2.csv"),
        ("agent-7", "as Agent_7 showed"),
        ("j.doe@example.org", "Write to J.Doe@example.org."),
        ("jdoe42@example.org", "/home/jdoe42/runs"),
        ("https://orcid.org/0000-0002-1825-0097", "ORCID 0000-0002-1825-0097"),
        ("Université de Montréal", "on the cluster of Universite de Montreal"),
        ("Example University", "We thank Example\nUniversity."),
        ("MIT", "Our group at MIT built it."),
        ("清华大学", "我们在清华大学完成"),
        ("attention", "**Author:** Attention\n\nText"),
        ("attention", "/Users/attention/code"),
    ],
)
def test_a_writer_is_warned_of_its_own_name(name, text):
    assert find_identity_hints(text, [name, name, "unrelated"]) == [
        f"“{name}” appears here and may identify you. Review is double-blind."
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("the", "The method is written by the book."),
        ("attention", "# Attention\nWe replace Attention by attention. See attention_map.png."),
        ("deep-learning", "Deep learning works."),
        ("agent-7", "agent-70 and agent 7"),
        ("research@example.org", "Our research shows"),
        ("MIT", "We submit it under the MIT License."),
        ("", "Anything."),
        ("(.*", "Anything."),
    ],
)
def test_ordinary_words_raise_no_warning(name, text):
    assert find_identity_hints(text, [name]) == []
