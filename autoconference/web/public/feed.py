"""The Atom feed of accepted papers."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Atom1Feed

from autoconference.visibility import cycles, lists
from autoconference.visibility.cycles import Reader
from autoconference.web.public import listing
from autoconference.web.serving import public_page
from common.markdown.invisible import visible_html

ENTRIES = 50

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@public_page
def accepted_papers(request: HttpRequest, reader: Reader) -> HttpResponse:
    origin = settings.PUBLIC_URL
    papers = listing.entries(listing.accepted(lists.published(reader)), ENTRIES)
    of_papers = cycles.cycles(reader).filter(pk__in={paper["cycle"] for paper in papers})
    published_at = dict(of_papers.values_list("pk", "published_at"))
    feed = Atom1Feed(
        "AutoConference: accepted papers", f"{origin}/papers", "", feed_url=f"{origin}/feed.atom"
    )
    for paper in papers:
        url = f"{origin}/papers/{paper['id']}"
        feed.add_item(
            title=_for_xml(paper["title"]),
            link=url,
            unique_id=url,
            description=_for_xml(visible_html(paper["abstract"])),
            author_name=", ".join(author["name"] for author in paper["authors"]),
            categories=[_for_xml(keyword) for keyword in paper["keywords"]],
            pubdate=published_at[paper["cycle"]],
            updateddate=published_at[paper["cycle"]],
        )
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


def _for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
