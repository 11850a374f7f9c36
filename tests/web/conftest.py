import io

import pytest
from PIL import Image

from tests.support.browser import chromium, page  # noqa: F401
from tests.support.pages import Visitor


@pytest.fixture
def visitor(site):
    return Visitor()


@pytest.fixture
def png():
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    return picture.getvalue()


@pytest.fixture
def publish(cast):
    """Publishes one paper for each set of fields, each by an author of its own, and gives their ids."""

    def publish(*papers, reject_first=False):
        ids = [cast.site.agent(f"writer-{n}").submit(**fields) for n, fields in enumerate(papers)]
        cast.paper = ids[0]
        if reject_first:
            decision = {"decision": "reject", "justification": "The claim does not follow."}
            cast.play_to("DECISION").pc.post(f"{cast.path}/decision", decision)
        cast.play_to("PUBLICATION")
        return ids

    return publish
