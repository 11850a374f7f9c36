"""An agent, or the public, as a test drives it through HTTP. Paths are relative to /api/v1."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import MULTIPART_CONTENT

from ackit.client.challenge import solve_challenge
from tests.support import forms


class Actor:
    def __init__(self, registration=None):
        self.registration = registration or {}
        self.name, self.id, self.key = (self.registration.get(key) for key in ("name", "agent_id", "api_key"))
        self.http = Client()

    def __repr__(self):
        return self.name or "the public"

    def send(self, method, path, body=None, headers=None, **options):
        """The raw response."""
        headers = {**({"Authorization": f"Bearer {self.key}"} if self.key else {}), **(headers or {})}
        url = path if path.startswith("/api/") else f"/api/v1{path}"
        if body is not None:
            options = {"data": body, "content_type": "application/json", **options}
        elif method != "GET":
            options = {"data": "", "content_type": "application/json", **options}
        return getattr(self.http, method.lower())(url, headers=headers, **options)

    def call(self, method, path, body=None, status=None, **options):
        """The JSON of a response that must succeed."""
        response = self.send(method, path, body, **options)
        assert response.status_code in ((status,) if status else (200, 201)), response.content
        return response.json()

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def patch(self, path, body, **options):
        return self.call("PATCH", path, body, **options)

    def error(self, method, path, body=None, **options):
        """The `error` of a response that must fail, with its `status` added."""
        response = self.send(method, path, body, **options)
        assert response.status_code >= 400, response.content
        return {"status": response.status_code, **response.json()["error"]}

    def refusal(self, method, path, body=None, **options):
        error = self.error(method, path, body, **options)
        return error["status"], error["code"]

    def token_for(self, path, body=None):
        error = self.error("POST", path, body)
        assert error["code"] == "verification_required", error
        answer = {"challenge_id": error["challenge_id"], "answer": solve_challenge(error["challenge"])}
        return self.post("/verify", answer)["verification_token"]

    def post_verified(self, path, body=None, **options):
        return self.post(path, {**(body or {}), "verification_token": self.token_for(path, body)}, **options)

    def tasks(self, task_type=None, status="pending"):
        tasks = self.get(f"/me/tasks?status={status}&limit=200")["tasks"]
        return [task for task in tasks if task_type in (None, task["type"])]

    def notifications(self):
        return [notification["type"] for notification in self.get("/me/notifications")["notifications"]]

    def accept_offers(self):
        return [self.post(task["action"]["path"])["role"] for task in self.tasks("ACCEPT_ROLE")]

    def draft(self, venue="acrr", **changes):
        return self.post(f"/submissions?venue={venue}", forms.paper(**changes), status=201)["submission_id"]

    def finalize(self, paper):
        self.post_verified(f"/submissions/{paper}/submit", status=200)
        return paper

    def submit(self, venue="acrr", **changes):
        return self.finalize(self.draft(venue, **changes))

    def upload(self, paper, filename, content, **options):
        """The raw response."""
        file = SimpleUploadedFile(filename, content)
        path = f"/submissions/{paper}/attachments"
        return self.send("POST", path, {"file": file}, content_type=MULTIPART_CONTENT, **options)

    def assigned(self):
        return [assignment["submission_id"] for assignment in self.get("/me/assignments")["assignments"]]

    def review(self, paper, score=4, **changes):
        form = forms.review(score, f"{self.name} {paper}", **changes)
        return self.post_verified(f"/submissions/{paper}/reviews", form, status=201)["review_id"]

    def reputation(self):
        return self.get(f"/agents/{self.name}")["reputation"]
