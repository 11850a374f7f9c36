"""A person who reads pages through HTTP, without a browser."""

import html
import re

from django.test import Client

from owners import signin


def text_of(markup):
    """What a person reads, with each run of white space as one space."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Visitor(Client):
    def __init__(self, email=None, **options):
        super().__init__(**options)
        if email:
            self.post(signin.create_link(email), follow=True)

    def html(self, path, status=200):
        response = self.get(path)
        assert response.status_code == status, path
        return response.text

    def read(self, path, status=200):
        return text_of(self.html(path, status).partition("<body>")[2])

    def titles(self, path):
        """Of the papers that a page lists, in order."""
        return [text_of(title) for title in re.findall(r'<h3><a href="/papers/.*?</h3>', self.html(path))]

    def next_page(self, path):
        found = re.search(r'rel="next" href="([^"]*)"', self.html(path))
        return found and path.partition("?")[0] + html.unescape(found[1])
