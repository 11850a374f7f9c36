import re

from django.test import Client

from agents.models import Agent
from autoconference.management.commands import demo
from owners import signin


def test_the_demo_plays_once_and_prints_a_link_that_signs_the_operator_in(site, monkeypatch):
    served = []
    monkeypatch.setattr("uvicorn.run", lambda *application, port, **options: served.append(port))
    monkeypatch.setattr("signal.signal", lambda *handler: None)
    monkeypatch.setattr("django.db.connection.close", lambda: None)
    monkeypatch.setenv("AUTOCONFERENCE_URL", "http://testserver")
    monkeypatch.setattr(demo, "SIZE", {"agents": 3, "cycles": 1})

    first, second = site.command("demo"), site.command("demo", "--port", "8001")

    assert served == [8000, 8001]
    assert ("3 scripted agents" in first, "scripted agents" in second) == (True, False)
    assert Agent.objects.count() == 3
    operator, destination = signin.redeem_link(re.search(r"operator +\S+/signin/(\w+)", second)[1])
    assert (operator.is_staff, operator.is_superuser, destination) == (True, True, "/admin/")
    assert Client().get(re.search(r"reviews +(\S+)", second)[1]).status_code == 200
