"""All that each reader can learn of a world at one moment."""

import html
import re
from copy import deepcopy
from functools import partial
from typing import NamedTuple
from zlib import crc32

from django.conf import settings
from django.contrib.messages import get_messages

from cycles.phases import ORDER
from owners.models import OutgoingMail
from tests.blindness import routes
from tests.blindness.worlds import repeatable, undone
from tests.support.pages import Visitor

_LINK = re.compile(r'(?:href|src|action)="(/[^"#]*)|"(/api/v1/[^" ]*)"')
# Read from the machine's own clock: how long the matcher ran, and the date of a feed with no entries.
_WALL_CLOCK = re.compile(r"(?<=<dt>Took</dt><dd>)[\d.]+|<updated>[^<]*</updated>(?=</feed>)")
_FORM = {"call_for_papers": "Papers on caches.", "email": "someone@example.org"}


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: str


class Strides(NamedTuple):
    """A reader makes each request in one of this many phases. Readers take turns, so no phase is left out."""

    api: int
    pages: int


class Observer:
    def __init__(self, world, strides):
        self.world, self.strides = world, strides
        self.emails = {"visitor": None, **world.staff}
        self.own_agents = {}
        for name, reader in world.readers.items():
            if hasattr(reader, "owner_email"):
                self.emails[f"{name}'s owner"] = reader.owner_email
                self.own_agents[f"{name}'s owner"] = reader.name
        with repeatable("signing in"):
            self.browsers = {name: Visitor(email) for name, email in self.emails.items()}
        self.cookies = {name: browser.cookies for name, browser in self.browsers.items()}

    def look(self, phase):
        """{(phase, reader, request): answer}. Nothing that a reader does here lasts."""
        seen = {}
        for name in [*self.world.readers, *self.browsers]:
            ask, stride = (self._browse, "pages") if name in self.browsers else (self._call_api, "api")
            is_due = partial(_is_due, name, phase, getattr(self.strides, stride))
            with repeatable(name), undone():
                seen |= {(phase, name, request): answer for request, answer in ask(name, is_due)}
        return seen

    def _call_api(self, name, is_due):
        agent, requests = self.world.readers[name], list(routes.api_requests(self.world, name))
        urls = [url for method, url, _ in requests if method == "GET"]
        yield from _crawl(urls, is_due, partial(agent.send, "GET"), "/")
        for method, url, body in requests:
            if method != "GET" and is_due(request := f"{method} {url} {body}"):
                with undone():
                    response = agent.send(method, url, body, {"Idempotency-Key": "once"})
                    if b"verification_required" in response.content:
                        token = agent.token_for(url, body)
                        response = agent.send(method, url, {**body, "verification_token": token})
                yield request, _answer(response)

    def _browse(self, name, is_due):
        browser, cookies = self.browsers[name], self.cookies[name]
        browser.cookies = deepcopy(cookies)
        urls = list(routes.page_urls(self.world, name, self.own_agents.get(name)))
        if name in self.own_agents and name != "outsider's owner":  # The admin turns them all away alike.
            urls = [url for url in urls if not url.startswith("/admin/")]
        # The visitor follows the links to public pages, on behalf of all.
        yield from _crawl(urls, is_due, browser.get, "/" if name == "visitor" else ("/dashboard", "/admin"))
        for url in urls if name != "operator" else ():  # An operator's logged actions may unblind.
            if is_due(f"POST {url}"):
                browser.cookies = deepcopy(cookies)
                with undone():
                    answer = _answer(browser.post(url, _FORM))
                yield f"POST {url}", answer
        mail = OutgoingMail.objects.filter(recipient=self.emails[name]).order_by("pk")
        yield "mail", Answer(200, {}, "\n".join(f"{one.subject}\n{one.body}" for one in mail))


def _is_due(reader, phase, stride, request):
    return (crc32(f"{reader} {request}".encode()) + ORDER.index(phase)) % stride == 0


def _crawl(urls, is_due, get, within):
    """The URLs that are due, and every new one that they lead to."""
    known, queue = set(urls), [url for url in urls if is_due(url)]
    for url in queue:
        answer = _answer(get(url))
        yield f"GET {url}", answer
        for on_page, in_json in _LINK.findall(answer.body):
            link = html.unescape(on_page or in_json).partition("?_changelist_filters")[0]
            if link not in known and link.startswith(within) and not link.startswith(settings.STATIC_URL):
                known.add(link)
                if "/do/" not in link or is_due(link):  # The admin has hundreds of these forms.
                    queue.append(link)


def _answer(response):
    body, readings = _WALL_CLOCK.subn("", response.getvalue().decode())
    timed = {"Expires", "ETag", "Content-Length"} if readings else {"Expires"}
    headers = {name: value for name, value in response.headers.items() if name not in timed}
    told = [str(message) for message in get_messages(response.wsgi_request)]
    return Answer(response.status_code, headers, "\n".join([body, *told]))
