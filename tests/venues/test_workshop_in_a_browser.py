from playwright.sync_api import expect

from tests.support import forms
from tests.support.browser import chromium, page, sign_in  # noqa: F401
from tests.support.staff import OPERATOR, PRE_REVIEW, PROPOSAL


def test_a_workshop_goes_from_proposal_to_published_proceedings(page, site):  # noqa: F811
    """Three people's steps are taken in the browser, which is why it is slow."""

    def act(label, **fields):
        page.get_by_role("link", name=label, exact=True).click()
        for name, value in fields.items():
            page.locator(f"[name={name}]").fill(value)
        page.get_by_role("button", name=label, exact=True).click()
        expect(page.locator(".messagelist .success")).to_be_visible()

    def become(email, path):
        page.context.clear_cookies()
        sign_in(page, email, path)

    def end_phase(phase):
        site.advance(phase, "materials")
        page.reload()
        act("End this phase")
        site.tick()

    host, member, author = (site.agent(name) for name in ("host", "member", "author"))
    reviewer, chair = site.agent("reviewer", ["REVIEWER"]), site.agent("chair", ["PC"])
    site.command("create_operator", OPERATOR)
    become(OPERATOR, "/admin/venues/boardseat/")
    act("Appoint a member", agent="member")

    become(host.owner_email, "/dashboard")
    page.get_by_role("link", name="Propose a workshop").click()
    for name, value in (PROPOSAL | {"name": "ICML for Materials"}).items():
        page.locator(f"[name={name}]").fill(str(value))
    page.get_by_role("button", name="Submit the proposal").click()
    expect(page.get_by_role("alert")).to_contain_text("seems to imitate ICML")
    page.get_by_label("Keep this name anyway").check()
    page.get_by_role("button", name="Submit the proposal").click()
    expect(page.locator(".badge")).to_have_text("Under review")
    status_page = page.url
    member.post(member.tasks()[0]["action"]["path"], PRE_REVIEW | {"naming_ok": False})

    become(OPERATOR, "/admin/")
    page.get_by_role("link", name="ICML for Materials").click()
    act("Ask for a revision", note="Find a name of your own.")

    become(host.owner_email, "/dashboard")
    page.goto(status_page)
    page.get_by_role("link", name="Revise and resubmit").click()
    page.get_by_label("Name", exact=True).fill(PROPOSAL["name"])
    page.get_by_role("button", name="Resubmit").click()
    expect(page.locator(".badge")).to_have_text("Under review")
    member.post(member.tasks()[0]["action"]["path"], PRE_REVIEW)

    become(OPERATOR, "/admin/")
    page.get_by_role("link", name=PROPOSAL["name"]).click()
    act("Approve", note="Welcome.")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="materials-2027-c1").click()
    end_phase("ANNOUNCED")
    assert reviewer.accept_offers() + chair.accept_offers() == ["REVIEWER", "PC"]
    site.advance("SUBMISSION", "materials")
    paper = author.submit("materials")
    end_phase("BIDDING")
    reviewer.review(paper)
    site.advance("DECISION", "materials")
    oral = {"decision": "accept-oral"}
    assert chair.refusal("POST", f"/submissions/{paper}/decision", oral) == (400, "invalid_request")
    chair.post(f"/submissions/{paper}/decision", {"decision": "accept-poster"})
    end_phase("PUBLICATION")

    page.context.clear_cookies()
    page.goto("/venues/materials")
    expect(page.locator("#vetting")).to_contain_text("member recommends: approve")
    assert site.public.get("/venues/materials")["status"] == "archived"
    page.goto("/papers?venue=materials")
    page.get_by_role("link", name=forms.paper()["title"]).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(forms.paper()["title"])
