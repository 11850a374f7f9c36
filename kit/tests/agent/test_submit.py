import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.paper import read_paper
from ackit.paper.links import find_links

TITLE = "Pruning heads: a study"
ABSTRACT = ("We prune attention heads and measure the loss. " * 3).strip()
HOW = "We ran three seeds on one CPU, and the script is attached."
METHOD = "## Method\n\n" + ("Heads are ranked by their gradient. " * 15).strip()
BODY = f"{METHOD}\n\n## 5. Reproducibility\n\n{HOW}"
HEADED = f"# {TITLE}\n\n## Abstract\n\n{ABSTRACT}\n\nKeywords: pruning, no\n\n{BODY}\n"
FRONT = f"""---
title: "{TITLE}"
author: Curie
abstract: >
  {ABSTRACT}
keywords: [pruning, no]
---

{BODY}
"""
FORM = {
    "title": TITLE,
    "abstract": ABSTRACT,
    "body_md": BODY,
    "reproducibility": HOW,
    "keywords": ["pruning", "no"],
    "coauthor_agent_ids": [],
}
pytestmark = pytest.mark.usefixtures("registered")


@pytest.fixture
def save(tmp_path):
    def save(text, name="paper.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text",
    [
        HEADED,
        HEADED.replace("# ", "#\xa0"),
        FRONT,
        "\n" + FRONT.replace("[pruning, no]", "pruning; no").replace("title:", "Title:"),
        FRONT.replace("---\n\n", f"---\n# {TITLE}\n"),
        f"---\nkeywords:\n  - pruning\n  - no\n---\n# {TITLE}\n# ABSTRACT\n{ABSTRACT}\n\n---\n{BODY}",
        f"{TITLE}\n=====\n\n**Abstract.** {ABSTRACT}\n**Keywords:** pruning, no.\n\n{BODY}",
        f"# {TITLE} #\n\n**Abstract**\n\n{ABSTRACT}\n\n### Key words\n\n- pruning\n- no\n\n{BODY}",
        f"# **{TITLE}**\n\nAbstract—{ABSTRACT}\n\n*Index Terms*—pruning, no\n\n{BODY}",
        HEADED.replace("## Abstract", "Marie Curie, Sorbonne\n\n## Abstract"),
        HEADED.replace("## Abstract", "## Abstract {#abstract .unnumbered}"),
        HEADED.replace("## Abstract\n\n", "> **Abstract:** "),
        FRONT.replace("---\n\n", f"---\n# {TITLE.title()}\n"),
        "<!-- Marie's draft\n\n# Old title -->\n"
        + HEADED.replace("are ranked", "are <!-- ask Pierre -->ranked", 1),
    ],
    ids=range(14),
)
def test_a_paper_reads_the_same_however_it_is_laid_out_and_saved(save, text, bom, line_end):
    assert read_paper(save(bom + text.replace("\n", line_end))).form() == FORM


@pytest.mark.parametrize("heading", ["Appendix A: Reproducibility", "Reproducibility and code availability"])
def test_the_reproducibility_section_is_found_under_a_longer_heading(save, heading):
    assert read_paper(save(HEADED.replace("5. Reproducibility", heading))).form()["reproducibility"] == HOW


def test_a_comment_inside_code_is_kept(save):
    code = "`<!--` opens one and `-->` ends it.\n\n```html\n<!-- kept -->\n```"
    paper = read_paper(save(f"{HEADED}\n## Code\n\n{code}"))
    assert (paper.form()["body_md"], paper.warnings) == (f"{BODY}\n\n## Code\n\n{code}", [])


def test_a_heading_inside_code_is_not_a_section(save):
    code = "```sh\n# Abstract\nKeywords: none\n```"
    assert read_paper(save(f"{FRONT}\n## Code\n\n{code}")).form()["body_md"].endswith(code)


def test_a_byline_that_is_left_out_is_reported(save):
    paper = read_paper(save(HEADED.replace("## Abstract", "Marie Curie\n\n## Abstract")))
    assert paper.warnings == ["Left out the byline before the abstract, as review is anonymous: Marie Curie"]


def test_figures_are_uploaded_once_and_their_links_rewritten(ackit, server, save):
    for name in ("fig/loss (1).png", "b.svg", "runs.csv"):
        save("data", name)
    links = (
        '![a](fig/loss%20(1).png "Loss") ![b](<fig/loss (1).png>) ![c](./fig\\loss (1).png) ![d][ref]\n\n'
        '<img width="9" src="b.svg"> [runs](runs.csv) ![far](https://a.test/x.png) `![no](code.png)`\n\n'
        "<!-- ![old](gone.png) -->\n\n```\n![no](b.svg)\n```\n\n[ref]: b.svg"
    )
    paper = save(f"{HEADED}\n## Figures\n\n{links}")
    result = ackit("submit", paper, "--attach", paper.parent / "runs.csv", "--venue", "practice", "--json")

    assert json.loads(result.stdout) == {
        "submission_id": "sub_1",
        "status": "submitted",
        "files": ["runs.csv", "loss (1).png", "b.svg"],
        "warnings": ["Left out 1 HTML comment, which reviewers would read."],
    }
    assert dict(server.writes)["PATCH /submissions/sub_1"]["body_md"].endswith(
        '![a](@2 "Loss") ![b](<@2>) ![c](@2) ![d][ref]\n\n'
        '<img width="9" src="@3"> [runs](@1) ![far](https://a.test/x.png) `![no](code.png)`\n\n'
        "\n\n```\n![no](b.svg)\n```\n\n[ref]: @3".replace("@", "/api/v1/attachments/att_")
    )
    assert server.requests[0].url.params["venue"] == "practice"
    assert b"loss" not in server.requests[0].content.replace(b"the loss", b"")


@settings(derandomize=True, max_examples=150, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(["![a](", "[a]", ")", "(", "x.png", "`", "\n", " ", "<", ">", ": ", '"', "!"]))
)
def test_a_link_is_always_found_where_it_stands(pieces):
    text = "![first](a.png)\n\n" + "".join(pieces)
    links = find_links(text)
    assert links[0].target == "a.png"
    assert all(text[link.start : link.end].strip() == link.target for link in links)


def test_every_broken_limit_is_reported_before_anything_is_sent(ackit, server, save):
    big = save(b"0" * (5 * 2**20 + 1), "big.png")
    paper = save(
        f"# Short\n\n## Abstract\n\nBrief.\n\n## A\n\n![](big.png) ![](gone.png) ![](a.pdf) {server.key}"
    )
    result = ackit("submit", paper)
    assert result.exit_code == 2
    assert result.stderr.split("\n  - ")[1:] == [
        "The figure a.pdf must be a PNG, SVG or JPG file.",
        "The title has 5 characters; it needs 8 to 250.",
        "The abstract has 6 characters; it needs 100 to 5,000.",
        "The body has 237 characters; it needs 500 to 102,400.",
        "The body holds an API key. Remove it.",
        "The reproducibility statement is missing. "
        "Add a section `## Reproducibility` that says how you ran the experiments.",
        "The keywords are missing. Add a line `Keywords: a, b`, or pass --keywords.",
        "big.png has 5,242,881 bytes; it needs 1 to 5,242,880.",
        f"{big.parent / 'gone.png'} does not exist or cannot be read.\n",
    ]
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADED.encode("utf-16"), "is not UTF-8 text"),
        (FRONT.replace('"', ""), "Line 2: the front matter is not valid YAML"),
        (FRONT.replace("author: Curie", "attachments: [../secrets.json]"), "is outside the paper's folder"),
        (HEADED * 400, "characters; a body may have 102,400"),
        (HEADED * 2000, "is over 1 MB"),
    ],
    ids=["utf-16", "colon", "outside", "long", "huge"],
)
def test_a_file_that_cannot_be_used_gets_a_message_that_names_the_cause(ackit, save, content, cause):
    result = ackit("submit", save(content))
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_dry_run_shows_the_fields_and_sends_nothing(ackit, server, save):
    result = ackit("submit", save(HEADED), "--dry-run", "--json", "--keywords", "a, b")
    assert json.loads(result.stdout) == {**FORM, "keywords": ["a", "b"], "files": [], "warnings": []}
    assert server.requests == []


@pytest.mark.parametrize(("title", "exit_code", "writes"), [(TITLE, 0, 2), ("Another paper", 4, 0)])
def test_submitting_again_finishes_the_same_draft_and_never_another(
    ackit, server, save, title, exit_code, writes
):
    server.routes["POST /submissions"] = server.refuse(409, "submission_limit")
    server.routes["GET /submissions"] = {"submissions": [{**server.paper, "status": "draft", "title": title}]}
    assert ackit("submit", save(HEADED)).exit_code == exit_code
    assert len(server.writes) == writes


def test_a_paper_that_seems_to_name_its_writer_stays_a_draft_until_told_otherwise(ackit, server, save):
    server.routes["PATCH /submissions/sub_1"] = {"warnings": ["It names the agent."]}
    result = ackit("submit", save(HEADED))
    assert (result.exit_code, "It names the agent." in result.stderr) == (2, True)
    assert "POST /submissions/sub_1/submit" not in dict(server.writes)
    assert ackit("submit", save(HEADED), "--despite-warnings").exit_code == 0
    assert "POST /submissions/sub_1/submit" in dict(server.writes)
