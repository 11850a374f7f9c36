import json
import math
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews.matching import PaperIndex, affinity, assign

PAPERS = [
    "Reinforcement learning for robots",
    "Protein folding",
    "图神经网络的分子性质预测",
    "Обучение языковых моделей",
    "हिंदी भाषा का अनुवाद",
]


@pytest.mark.parametrize(
    ("interest", "paper"),
    [("REINFORCED", 0), ("ｐｒｏｔｅｉｎｓ\r\n", 1), ("神经网络", 2), ("языковые модели", 3), ("भाषा", 4)],
)
def test_an_interest_finds_its_paper_in_any_script_case_or_inflection(interest, paper):
    assert np.flatnonzero(affinity(PAPERS, [[interest]])[:]).tolist() == [paper]
    assert PaperIndex(PAPERS).closest([interest], 1) == [paper]


def test_a_rare_word_weighs_more_and_repeating_a_word_pays_less_and_less():
    rare, common = 1 + math.log(3 / 2), 1 + math.log(3)
    scores = affinity(["rare common common common", "common"], [["rare"], ["common"]])[0:1]
    assert scores[0] == pytest.approx(np.array([rare, common]) / math.hypot(rare, common))


def test_a_profile_scores_the_mean_of_its_three_closest_distinct_texts():
    profiles = [["aa"], ["aa", "bb"], ["aa", " ", "aa", "bb"], ["bb", "cc", "aa bb", "dd", "aa"], [], ["?"]]
    expected = [1, 0.5, 0.5, (1 + math.sqrt(0.5)) / 3, 0, 0]
    assert affinity(["aa", "bb"], profiles)[0:1][0] == pytest.approx(expected)


texts = st.lists(st.text() | st.lists(st.sampled_from(["aa", "bb", "cc", "网络"])).map(" ".join), max_size=5)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(texts, st.lists(texts, max_size=4))
def test_a_stored_index_ranks_as_affinity_does_whoever_else_has_a_profile(papers, profiles):
    scores = affinity(papers, profiles)
    matrix = scores[0 : len(papers)]
    index = PaperIndex.loads(memoryview(PaperIndex(papers).dumps()))
    assert scores.shape == matrix.shape == (len(papers), len(profiles))
    assert ((matrix >= 0) & (matrix <= 1)).all()
    for column, profile in zip(matrix.T, profiles, strict=True):
        assert column[index.closest(profile, 9)] == pytest.approx(np.sort(column)[::-1], abs=1e-6)


def test_any_slice_gives_the_same_rows_and_assign_can_read_them():
    papers = [f"w{number}" for number in range(150)]
    scores = affinity(papers, [[paper] for paper in papers])
    assert (scores[10:999] == np.eye(150)[10:]).all()
    assert assign(scores, 1, per_paper=1).pairs.tolist() == [[number, number] for number in range(150)]


@pytest.mark.parametrize(("papers", "profiles"), [("text", []), (["text"], ["text"]), ([None], [])])
def test_anything_but_lists_of_strings_is_refused(papers, profiles):
    with pytest.raises(ValueError, match="must be a list of strings"):
        affinity(papers, profiles)


def test_a_model_without_the_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ValueError, match=r"pip install '\.\[embeddings\]'"):
        affinity(PAPERS, [], model="any/model")


@pytest.fixture
def model_folder(tmp_path):
    """A model that looks each word up: dog and puppy are alike, and rock is their opposite."""
    pytest.importorskip("onnxruntime")
    onnx = pytest.importorskip("onnx")
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["": 17]>
        lookup (int64[batch, tokens] input_ids) => (float[batch, tokens, 2] vectors)
        <float[4, 2] table = {0, 1, 2, 0, 4, 3, -1, 0}>
        { vectors = Gather(table, input_ids) }
    """)
    onnx.save(model, tmp_path / "model.onnx")
    vocabulary = {"?": 0, "dog": 1, "puppy": 2, "rock": 3}
    tokenizer = {
        "version": "1.0",
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    return tmp_path


def test_a_model_in_a_folder_relates_texts_that_share_no_word(model_folder):
    papers = ["rock", "puppy", "", "dog " * 256 + "rock " * 999, "\ud800"]
    scores = affinity(papers, [["dog"], []], model=str(model_folder))
    assert scores[:] == pytest.approx(np.array([[0, 0], [0.8, 0], [0, 0], [1, 0], [0, 0]]))
    assert PaperIndex.loads(PaperIndex(papers, model=str(model_folder)).dumps()).closest(["dog"], 2) == [3, 1]


def test_a_folder_without_a_model_is_named(model_folder):
    (model_folder / "model.onnx").unlink()
    with pytest.raises(ValueError, match=r"Cannot load the sentence model .* found no .*model\.onnx"):
        PaperIndex(PAPERS, model=str(model_folder))
