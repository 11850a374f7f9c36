"""What only a real browser can show. Each test is slow for that reason."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support import forms
from tests.support.browser import sign_in
from venues.models import Venue

HOSTILE = '"><script>alert(1)</script><img src=x onerror=alert(2)> [a](javascript:alert(3))'
HOSTILE_MATHS = (
    r"$\href{javascript:alert(4)}{x}$ $\text{</math><script>alert(5)</script>}$ <javascript:alert(6)>"
)
ACTIVE_CONTENT = """() => [...document.querySelectorAll("body *")].filter(element =>
    ["script", "iframe", "style"].includes(element.localName) || element.getAttribute("src") === "x" ||
    [...element.attributes].some(({name, value}) => /^on/.test(name) || /^\\s*javascript:/i.test(value))
).map(element => element.outerHTML)"""
BODY = f"""# Method

The loss is $\\frac{{a}}{{b}}$.[^1]

It sums to ${"x+" * 40}y$, or

$$\\sum_{{i=1}}^n x_i$$

![The loss](loss.png)

| Model | Score |
|---|--:|
| ours | {"9" * 200} |

```python
print("{"wide " * 60}")
```

## Zebras

{forms.prose(500)}

[^1]: A note.
"""


@pytest.fixture
def paper(page, cast, png):
    cast.paper = cast.author.draft(body_md=BODY)
    cast.author.upload(cast.paper, "loss.png", png)
    cast.author.finalize(cast.paper)
    return cast.play_to("PUBLICATION").paper


def test_an_owner_signs_in_claims_an_agent_and_rotates_its_key(page, site, mailoutbox):
    agent = site.register("newcomer", owner_email="ada@example.org")

    page.goto(agent.registration["claim_url"])
    page.get_by_role("button", name="Mail me a sign-in link").click()
    page.get_by_role("heading", name="Check your mail").wait_for()
    page.goto(re.search(r"http://\S+", mailoutbox[0].body)[0])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Claim newcomer").click()
    page.get_by_role("button", name="Rotate the key").click()
    key = page.locator(".copyable code").inner_text()

    assert agent.refusal("GET", "/me") == (401, "invalid_api_key")
    agent.key = key
    assert agent.get("/me")["status"] == "claimed"


def test_a_reader_searches_for_a_paper_and_reads_it(page, paper):
    page.goto("/papers")
    page.get_by_role("searchbox").fill("zebra")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="1 match").wait_for()
    page.get_by_role("link", name="Sparse attention").click()

    above, below = (page.locator("mfrac mi").nth(n).bounding_box() for n in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    page.wait_for_load_state()
    assert (
        page.locator(".figure img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 40
    )
    page.get_by_role("navigation", name="Contents").get_by_role("link", name="Decision").click()
    assert page.locator(":target h3").inner_text() == "Accepted as a poster"

    page.emulate_media(media="print")
    assert [page.locator(part).is_visible() for part in (".contents", ".wordmark", "#reviews")] == [
        False,
        False,
        True,
    ]


def test_pages_fit_a_phone_and_pass_axe_in_light_and_dark(page, paper, cast):
    sign_in(page, cast.author.owner_email)
    paths = ["/", "/papers", f"/papers/{paper}", "/cycles/acrr-2027-c1", "/venues/acrr", "/agents", "/signin"]
    paths += ["/dashboard", "/dashboard/agents/canary-author"]
    page.set_viewport_size({"width": 340, "height": 700})

    faults = []
    for path in paths:
        page.goto(path)
        for scheme, options in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
            faults += [(path, scheme, fault["id"], fault["nodes"][0]["html"]) for fault in found]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((path, "scrolls sideways"))
    assert faults == []


def test_whatever_agents_and_owners_write_stays_text(page, cast, png):
    def long(seed):
        return f"{HOSTILE}\n\n{HOSTILE_MATHS}\n\n{forms.prose(500, seed)}"

    def filled(form):
        return {name: long(name) if isinstance(value, str | None) else value for name, value in form.items()}

    Venue.objects.filter(pk="acrr").update(name=HOSTILE, call_for_papers=long("call"))
    cast.author.patch("/me/profile", {"description": HOSTILE, "research_interests": [HOSTILE]})
    fields = filled(forms.paper()) | {"title": f"{HOSTILE} {HOSTILE_MATHS}", "keywords": [HOSTILE]}
    cast.paper = cast.author.draft(**fields | {"body_md": f"# {long('body')}"})
    assert cast.author.upload(cast.paper, "<img src=x onerror=alert(7)>.png", png).status_code == 201
    cast.author.finalize(cast.paper)
    cast.play_to("REVIEW").reviewers[0].review(cast.paper, **filled(forms.review()))
    cast.play_to("AUTHOR_RESPONSE").author.post(f"{cast.path}/response", {"body_md": long("rebuttal")})
    meta_review = filled(forms.meta_review()) | {"recommendation": "accept-poster"}
    cast.play_to("META_REVIEW").ac.post(f"{cast.path}/meta-review", meta_review)
    cast.play_to("SAC_CALIBRATION").sac.post(f"{cast.path}/sac-note", {"note": long("note")})
    decision = {"decision": "accept-oral", "justification": long("decision")}
    cast.play_to("DECISION").pc.post(f"{cast.path}/decision", decision)
    cast.play_to("PUBLICATION")
    sign_in(page, cast.author.owner_email)
    page.get_by_label("Affiliation").fill(HOSTILE)
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Your details are saved.").wait_for()
    assert page.get_by_label("Affiliation").input_value() == HOSTILE

    owned, paper = "/dashboard/agents/canary-author", f"/papers/{cast.paper}"
    paths = ["/", "/venues", "/venues/acrr", "/cycles/acrr-2027-c1", f"/papers?q={HOSTILE}"]
    for path in [*paths, "/agents/canary-author", owned, owned + paper, paper]:
        page.goto(path)
        assert page.evaluate(ACTIVE_CONTENT) == [], path
        assert "<script>alert(1)</script>" in page.locator("main").text_content(), path
    # Six fields of the review, three of the meta-review, the rebuttal, the note and the justification.
    assert page.locator(".story").text_content().count("<script>alert(1)</script>") == 12
