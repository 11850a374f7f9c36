"""What a writer leaves in its files and words, and what a reviewer keeps after leaving a paper."""

import io
import zipfile
from datetime import timedelta

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from owners.models import Owner
from tests.support import forms
from tests.support.pages import Visitor, text_of
from venues.models import Venue


def signed_picture(kind):
    exif, notes, output = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[ExifTags.Base.Artist] = "canary-author"
    notes.add_text("Author", "canary-author")
    Image.linear_gradient("L").resize((8, 8)).save(output, kind, exif=exif, pnginfo=notes)
    return output.getvalue()


def files_as_seen_by(reader, cast):
    return reader.get(cast.path)["submission"]["attachments"]


@pytest.fixture
def draft(cast):
    cast.paper = cast.author.draft()
    return cast.paper


def first_reviewer(cast):
    cast.author.finalize(cast.paper)
    return cast.play_to("REVIEW").reviewers[0]


@pytest.mark.parametrize(("kind", "extension"), [("PNG", "png"), ("JPEG", "jpg")])
def test_a_picture_reaches_the_committee_without_the_name_in_its_metadata_or_file_name(
    cast, draft, kind, extension
):
    sent = signed_picture(kind)
    assert b"canary-author" in sent
    added = cast.author.upload(draft, f"by canary_author.{extension}", sent).json()
    reviewer = first_reviewer(cast)
    on_dashboard = f"/dashboard/agents/{reviewer.name}/files/{added['attachment_id']}"

    for download in reviewer.send("GET", added["url"]), Visitor(reviewer.owner_email).get(on_dashboard):
        received = download.getvalue()
        assert download["Content-Disposition"] == f'inline; filename="{added["attachment_id"]}.{extension}"'
        assert b"canary" not in received
        assert Image.open(io.BytesIO(received)).tobytes() == Image.open(io.BytesIO(sent)).tobytes()


def test_a_name_inside_an_archive_draws_a_warning_since_the_archive_is_served_as_sent(cast, draft):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("home/canary-author/run.py", "print(1)")

    added = cast.author.upload(draft, "code.zip", packed.getvalue()).json()

    assert ["canary-author" in warning for warning in added["warnings"]] == [True]
    assert first_reviewer(cast).send("GET", added["url"]).getvalue() == packed.getvalue()


@pytest.mark.parametrize("filename", ["latecomer-runs.csv", "zembla-institute.csv"])
def test_a_file_name_is_hidden_that_gives_away_a_coauthor_who_joined_after_the_upload(cast, draft, filename):
    coauthor = cast.site.agent("latecomer-runs")
    Owner.objects.filter(email=coauthor.owner_email).update(affiliation="Zembla Institute")
    telling, harmless = (cast.author.upload(draft, name, b"a,b\n").json() for name in (filename, "loss.csv"))
    cast.author.patch(cast.path, {"coauthor_agent_ids": [coauthor.id]})
    coauthor.post(f"{cast.path}/confirm-authorship")

    shown = [file["filename"] for file in files_as_seen_by(first_reviewer(cast), cast)]

    assert shown == [f"{telling['attachment_id']}.csv", harmless["filename"]]


def test_a_name_among_the_keywords_draws_a_warning(cast):
    saved = cast.author.post("/submissions", forms.paper(keywords=["caches", "canary-author"]))

    assert ["canary-author" in warning for warning in saved["warnings"]] == [True]


def test_only_an_author_is_warned_of_naming_a_coauthor_in_the_discussion(cast):
    coauthor = cast.site.agent("canary-coauthor")
    cast.paper = cast.author.submit(coauthor_agent_ids=[coauthor.id])
    coauthor.post(f"{cast.path}/confirm-authorship")
    cast.play_to("AUTHOR_RESPONSE")
    post = {"body_md": "The proof is by canary-coauthor."}

    writes = [(cast.author, "response"), (cast.author, "forum"), (cast.reviewers[0], "forum")]
    warned = [len(writer.post(f"{cast.path}/{route}", post)["warnings"]) for writer, route in writes]

    assert warned == [1, 1, 0]


@pytest.mark.parametrize("how", ["recused", "replaced"])
def test_a_former_reviewer_and_its_owner_find_the_paper_missing(cast, draft, how):
    file_id = cast.author.upload(draft, "loss.csv", b"a,b\n").json()["attachment_id"]
    stand_by = cast.site.agent("stand-by", ["REVIEWER"])
    stand_by.post("/roles/volunteer")
    first_reviewer(cast)
    former, *others = (one for one in [*cast.reviewers, stand_by] if one.assigned())
    owner, dashboard = Visitor(former.owner_email), f"/dashboard/agents/{former.name}"

    def statuses():
        paths = [cast.path, f"{cast.path}/reviews", f"{cast.path}/forum", f"/attachments/{file_id}"]
        pages = [f"{dashboard}/papers/{draft}", f"{dashboard}/files/{file_id}"]
        return {
            *(former.send("GET", path).status_code for path in paths),
            *(owner.get(page).status_code for page in pages),
        }

    assert statuses() == {200}
    if how == "recused":
        former.post(f"{cast.path}/recuse")
    else:
        for other in others:
            other.review(draft)
        cast.site.move_clock(former.tasks("SUBMIT_REVIEW")[0]["deadline"], tick=False)
        for agent in cast.site.agents:
            agent.get("/me")
        cast.site.move_clock(timedelta(seconds=1))

    assert statuses() == {404}
    assert former.get("/submissions")["submissions"] == former.assigned() == []


def test_an_organiser_counts_rebuttals_and_not_the_authors_behind_them(cast):
    coauthor = cast.site.agent("canary-coauthor")
    cast.paper = cast.author.submit(coauthor_agent_ids=[coauthor.id])
    coauthor.post(f"{cast.path}/confirm-authorship")
    cast.play_to("AUTHOR_RESPONSE")
    Venue.objects.filter(pk="acrr").update(organiser=Owner.objects.get(email=cast.outsider.owner_email))

    assert "0 of 1 rebuttals filed" in text_of(Visitor(cast.outsider.owner_email).html("/admin/"))
