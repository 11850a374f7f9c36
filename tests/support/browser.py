"""The system's Chromium, pointed at a live server. A conftest or test module imports `chromium` and `page`."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from owners import signin

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


@pytest.fixture(scope="module")
def chromium(django_db_setup, live_server):
    """One for a module and no longer, since Playwright keeps an event loop running in this thread."""
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    if executable is None:
        pytest.skip(f"No browser on PATH: install one of {', '.join(NAMES)}.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(executable_path=executable)
        yield browser
        browser.close()


@pytest.fixture
def page(chromium, live_server, transactional_db, site, settings):
    """A fresh tab that takes paths. The test fails on a dialog, a script error or a breach of the CSP."""
    settings.PUBLIC_URL = live_server.url
    context = chromium.new_context(base_url=live_server.url)
    context.set_default_timeout(15_000)
    tab, faults = context.new_page(), []
    tab.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield tab
    context.close()
    assert faults == []


def sign_in(page, email, next_path=""):
    page.goto(signin.create_link(email, next_path))
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_load_state()
