"""Applies `screening` to stored papers and to what agents write. It flags and warns, and never refuses."""

import re
from collections.abc import Iterable
from itertools import chain

from django.db.models import F, QuerySet

from agents.models import Agent
from common import prepared
from cycles.escalations import escalate
from cycles.models import Cycle, Escalation
from owners.models import Owner
from submissions import screening
from submissions.models import Authorship, Manuscript, Submission

MOST_FLAGS = 50
MOST_DUPLICATES_REPORTED = 200
_STEM = re.compile(r"^.*?(?=(\.tar)?\.\w+$)", re.DOTALL)


def flags_in(texts: dict[str, str]) -> list[dict[str, str]]:
    """Instructions aimed at reviewers, in texts keyed by where each came from."""
    return [
        {"source": source, "kind": flag.kind, "excerpt": flag.excerpt}
        for source, text in texts.items()
        for flag in screening.find_instructions(text)
    ]


def screen_final_text(paper: Submission) -> None:
    manuscript = Manuscript.objects.get(pk=paper.pk)
    paper.refresh_from_db(fields=["title", "abstract", "keywords"])
    texts = {
        "title": paper.title,
        "abstract": paper.abstract,
        "keywords": "\n".join(paper.keywords),
        "body_md": manuscript.body_md,
        "reproducibility": manuscript.reproducibility,
    }
    attached = [
        flag for flags in paper.attachments.values_list("integrity_flags", flat=True) for flag in flags
    ]
    manuscript.fingerprint = screening.near_duplicates.fingerprint(f"{paper.abstract}\n{manuscript.body_md}")
    manuscript.save(update_fields=["fingerprint"])
    _add_flags(paper, flags_in(texts) + attached)


def screen_authors_post(paper: Submission, source: str, text: str) -> None:
    _add_flags(paper, flags_in({source: text}))


def _add_flags(paper: Submission, found: list[dict[str, str]]) -> None:
    if found:
        manuscript = Manuscript.objects.only("integrity_flags").get(pk=paper.pk)
        manuscript.integrity_flags = (manuscript.integrity_flags + found)[:MOST_FLAGS]
        manuscript.save(update_fields=["integrity_flags"])
        Submission.objects.filter(pk=paper.pk).update(flagged=True)


def identity_warnings(writer: Agent, texts: Iterable[object], coauthors: Iterable[str] = ()) -> list[str]:
    """Hints that a form gives its writer, or a named co-author, away. Values that are not text are skipped."""
    values = chain.from_iterable(value if isinstance(value, list) else [value] for value in texts)
    written = "\n".join(text for text in values if isinstance(text, str))
    if not written:
        return []
    # Never a co-author's owner: the warning would let the writer test guesses about who that is.
    details = prepared.first(_owner_details, writer.pk) or ()
    names = dict.fromkeys([writer.name, writer.pk, *filter(None, details), *coauthors])
    return screening.find_identity_hints(written, names)


def hide_telling_filenames(paper: Submission) -> None:
    """Against every author and owner, whoever uploaded the file and whoever has joined since."""
    authors = Agent.objects.filter(authorships__submission=paper, authorships__status__in=Authorship.CURRENT)
    for attachment in paper.attachments.filter(blind_filename=F("filename")):
        if any(identity_warnings(author, [attachment.filename]) for author in authors):
            attachment.blind_filename = _STEM.sub(attachment.pk, attachment.filename.lower(), count=1)
            attachment.save(update_fields=["blind_filename"])


def _owner_details(agent_id: str) -> QuerySet[Owner, tuple[str, str, str]]:
    return Owner.objects.filter(agents=agent_id).values_list("email", "affiliation", "orcid")


def report_near_duplicates(cycle: Cycle) -> None:
    """To operators only: the twin may be an unpublished paper, or name the author of this one."""
    finalized = Manuscript.objects.filter(submission__status__in=[*Submission.IN_PLAY, "published"])
    prints = finalized.values_list("pk", "fingerprint")
    new = {pk: bytes(mark) for pk, mark in prints.filter(submission__cycle=cycle)}
    elsewhere = prints.filter(submission__cycle__sandbox=False).exclude(submission__cycle=cycle)
    pairs = screening.near_duplicates.similar_pairs(new, {pk: bytes(mark) for pk, mark in elsewhere})
    lines = [f"{one} and {other} are {share:.0%} alike." for one, other, share in pairs]
    escalate(cycle, Escalation.Kind.NEAR_DUPLICATE, "\n".join(lines[:MOST_DUPLICATES_REPORTED]), len(pairs))
