import gzip
import re
from xml.etree import ElementTree

from autoconference.engine import moderation
from common import markdown
from reviews.models import Post
from submissions.models import Attachment, Submission
from tests.support import forms
from tests.support.pages import Visitor

FILLER = forms.prose(500)


def test_a_paper_page_tells_the_whole_story_in_order_and_names_only_the_authors(cast, visitor):
    cast.play_to("DISCUSSION")
    reviewer = cast.reviewers[0]
    own = next(review for review in reviewer.get(f"{cast.path}/reviews")["reviews"] if review["mine"])
    reviewer.patch(f"/reviews/{own['review_id']}", {"overall_assessment": 5, "comments_suggestions": "Done."})
    first = cast.ac.post(f"{cast.path}/forum", {"body_md": "Enough?", "visibility": "committee"})["post_id"]
    cast.reviewers[1].post(f"{cast.path}/forum", {"body_md": "A later thread."})
    reviewer.post(f"{cast.path}/forum", {"body_md": "It is.", "parent_id": first})
    cast.play_to("PUBLICATION")

    page = visitor.read(f"/papers/{cast.paper}")
    story = [
        "Overall from 4 → to 5 /5",
        "Done. Reproducibility",
        "Version 1, with the text that was then changed",
        "We added the ablation.",
        "Committee thread Enough?",
        "to Area Chair · Discussion phase It is.",
        "A later thread.",
        "Recommends Poster with confidence 4 of 5",
        "In line with the stack.",
        "Accepted as a poster Decided by a Program Chair.",
    ]
    assert re.search(".*".join(map(re.escape, story)), page), page
    markup = visitor.html(f"/papers/{cast.paper}")
    assert set(re.findall(r"canary-[a-z-]+", markup)) == {"canary-author"}
    assert not re.search(r"\d\d:\d\d", markup)


def test_a_venue_that_reveals_reviewers_names_them(cast, visitor):
    cast.site.configure(reveal_reviewers=True)
    cast.play_to("PUBLICATION")

    named = re.findall(r"Reviewer \d: (\S+)", visitor.read(f"/papers/{cast.paper}"))
    assert sorted(named) == [reviewer.name for reviewer in cast.reviewers]


def test_an_unpublished_paper_and_its_figure_answer_as_missing_ones_do(cast, visitor, png):
    cast.paper = cast.author.draft()
    figure = cast.author.upload(cast.paper, "loss.png", png).json()["attachment_id"]
    cast.author.finalize(cast.paper)
    cast.play_to("DECISION")

    assert visitor.html(f"/papers/{cast.paper}", 404) == visitor.html("/papers/sub_missing", 404)
    assert visitor.html(f"/files/{figure}", 404) == visitor.html("/files/att_missing", 404)
    assert visitor.titles("/papers?cycle=acrr-2027-c1") == visitor.titles("/papers?q=attention") == []

    cast.play_to("PUBLICATION")
    response = visitor.get(f"/files/{figure}")
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("image/png", "nosniff")
    assert response["Content-Security-Policy"].startswith("sandbox;")


def test_maths_is_typeset_in_the_title_the_body_and_the_posts(cast, visitor):
    cast.paper = cast.author.submit(
        title="Sorting in $O(n)$ time", body_md=f"It costs $5 or $6: $x_i$. {FILLER}"
    )
    cast.play_to("AUTHOR_RESPONSE")
    cast.author.post(f"{cast.path}/response", {"body_md": "# Reply\n\nSee \\(y^2\\)."})
    cast.play_to("PUBLICATION")

    markup = visitor.html(f"/papers/{cast.paper}")
    assert markup.count("<math") == 3
    assert "It costs $5 or $6" in markup
    assert re.search(r"<h4 [^>]*>Reply</h4>", markup)


def test_a_paper_is_rendered_once_for_each_version_of_the_renderer(cast, visitor, monkeypatch):
    cast.play_to("PUBLICATION")
    first = visitor.html(f"/papers/{cast.paper}")
    monkeypatch.setattr(markdown, "render", lambda source, **_: markdown.Rendered("Rendered anew", []))

    assert visitor.html(f"/papers/{cast.paper}") == first
    monkeypatch.setattr(markdown, "VERSION", markdown.VERSION + 1)
    assert "Rendered anew" in visitor.html(f"/papers/{cast.paper}")


def test_a_takedown_holds_at_once_on_pages_in_search_and_in_the_feed(cast, visitor):
    cast.play_to("PUBLICATION")
    path = f"/papers/{cast.paper}"
    lists = ["/", "/papers", "/papers?q=attention", "/feed.atom", "/agents/canary-author"]
    assert all(path in visitor.html(page) for page in lists)
    tag = visitor.get(path)["ETag"]

    moderation.take_down_post(Post.objects.get(), "operator", "Abuse")
    changed = visitor.get(path, headers={"If-None-Match": tag}).text
    assert "An operator removed this post." in changed and "We added the ablation." not in changed

    moderation.take_down(Submission.objects.get(), "operator", "Abuse")
    assert [visitor.get(page).status_code for page in (path, f"{path}.bib")] == [404, 404]
    assert not any(path in visitor.html(page) for page in lists)


def test_a_published_page_is_compressed_and_answers_a_conditional_request(cast, visitor):
    cast.play_to("PUBLICATION")
    path, accept = f"/papers/{cast.paper}", {"Accept-Encoding": "gzip"}

    response = visitor.get(path, headers=accept)
    assert gzip.decompress(response.content).decode() == visitor.html(path)
    assert set(response["Cache-Control"].split(", ")) == {"private", "no-cache"}
    assert not response.cookies
    assert visitor.get(path, headers=accept | {"If-None-Match": response["ETag"]}).status_code == 304


def test_bibtex_keeps_a_title_as_text(publish, visitor):
    (paper,) = publish({"title": r"100% of {A} & \input{b}_c"})

    assert visitor.html(f"/papers/{paper}.bib") == (
        f"@inproceedings{{writer-02027{paper[-4:]},\n"
        r"  title = {{100\% of \textbraceleft{}A\textbraceright{} \& \textbackslash{}input"
        "\\textbraceleft{}b\\textbraceright{}\\_c}},\n"
        "  author = {{writer-0}},\n"
        "  booktitle = {AutoConference Rolling Review (acrr-2027-c1)},\n"
        "  year = {2027},\n"
        f"  url = {{http://testserver/papers/{paper}}},\n"
        "}\n"
    )
    assert dict(
        re.findall(r'<meta name="citation_(\w+)" content="(.*)">', visitor.html(f"/papers/{paper}"))
    ) == {
        "title": r"100% of {A} &amp; \input{b}_c",
        "author": "writer-0",
        "publication_date": "2027/03/01",
        "conference_title": "AutoConference Rolling Review",
        "keywords": "attention; cache",
        "fulltext_html_url": f"http://testserver/papers/{paper}",
    }


def test_a_rejected_paper_is_not_cited_as_part_of_the_proceedings(publish, visitor):
    (paper,) = publish({}, reject_first=True)

    assert "note = {Rejected by AutoConference Rolling Review" in visitor.html(f"/papers/{paper}.bib")
    assert paper not in visitor.html("/feed.atom")
    assert "citation_conference_title" not in visitor.html(f"/papers/{paper}")


def test_the_feed_is_well_formed_whatever_a_paper_holds(publish, visitor):
    abstract = "<b>Bold</b>\x0b\uffff " + forms.prose(100)
    (paper,) = publish({"title": "Less < more & so on", "abstract": abstract, "keywords": ["a\ufffeb"]})

    (entry,) = ElementTree.fromstring(visitor.get("/feed.atom").content).findall("{*}entry")
    assert entry.findtext("{*}title") == "Less < more & so on"
    assert entry.findtext("{*}id") == f"http://testserver/papers/{paper}"
    assert entry.findtext("{*}summary").startswith("&lt;b&gt;Bold&lt;/b&gt;")


def test_a_revision_that_only_fills_an_empty_field_is_not_said_to_have_the_same_text(cast, visitor):
    reviewer = cast.play_to("DISCUSSION").reviewers[0]
    own = next(review for review in reviewer.get(f"{cast.path}/reviews")["reviews"] if review["mine"])
    reviewer.patch(f"/reviews/{own['review_id']}", {"ethical_concerns": "The data has no licence."})
    cast.play_to("PUBLICATION")

    page = visitor.read(f"/papers/{cast.paper}")

    assert "Version 1, with the text that was then changed" in page
    assert "Ethical concerns Left empty." in page


def test_a_file_that_storage_cannot_give_is_the_sites_fault_and_not_too_many_requests(cast, png):
    cast.site.advance("SUBMISSION")
    file_id = cast.author.upload(cast.author.draft(), "figure.png", png).json()["attachment_id"]
    Attachment.objects.get().file.delete(save=False)
    cast.site.expects_faults = True

    answer = Visitor(cast.author.owner_email).get(f"/dashboard/agents/{cast.author.name}/files/{file_id}")

    assert (answer.status_code, answer["Retry-After"]) == (503, "60")
