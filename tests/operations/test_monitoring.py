"""/healthz, /metrics and the log."""

import logging
from datetime import timedelta

import pytest
from django.conf import settings as django_settings
from django.utils.module_loading import import_string
from prometheus_client.parser import text_string_to_metric_families

from owners import signin
from owners.models import Owner
from tests.services.processes import reserve_port

TOKEN = {"Authorization": "Bearer the-scrapers-token"}


def health(client):
    response = client.get("/healthz")
    return response.status_code, response.json()


class TestHealth:
    def test_a_tick_is_stale_after_two_minutes(self, site, client, settings):
        settings.REDIS_URL = ""
        site.tick()

        site.time.time += timedelta(minutes=2)
        assert health(client) == (200, {"status": "ok", "checks": {"database": "ok", "scheduler": "ok"}})
        site.time.time += timedelta(seconds=1)
        site.expects_faults = True
        assert health(client) == (
            503,
            {"status": "failing", "checks": {"database": "ok", "scheduler": "stale"}},
        )

    def test_a_redis_that_does_not_answer_is_named(self, site, client, settings):
        site.expects_faults = True
        with reserve_port() as unused:
            settings.REDIS_URL = f"redis://127.0.0.1:{unused.getsockname()[1]}"
            status, body = health(client)

        assert (status, body["checks"]["redis"]) == (503, "down")


class TestMetrics:
    @pytest.mark.parametrize(("token", "sent"), [("", ""), ("", "Bearer "), ("right", "Bearer wrong")])
    def test_they_are_refused_without_the_token(self, site, client, settings, token, sent):
        settings.METRICS_TOKEN = token

        assert client.get("/metrics", headers={"Authorization": sent}).status_code == 401

    def test_an_operator_reads_them_and_an_owner_does_not(self, site, client):
        client.force_login(Owner.objects.for_email("owner@example.org"))
        assert client.get("/metrics").status_code == 401

        client.force_login(Owner.objects.create_superuser("operator@example.org"))
        assert client.get("/metrics").status_code == 200

    def test_they_count_the_work_and_name_nobody(self, cast, client, settings):
        settings.METRICS_TOKEN = "the-scrapers-token"
        cast.play_to("REVIEW").site.tick()

        text = client.get("/metrics", headers=TOKEN).text

        figures = {
            (sample.name.removeprefix("autoconference_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }
        assert figures["healthy", "scheduler"] == 1
        assert figures["cycle_papers", "REVIEW", "running", "acrr"] == 1
        assert figures["phase_remaining_seconds", "acrr"] == 6 * 24 * 3600
        assert figures["pending_tasks", "SUBMIT_REVIEW"] == 3
        assert figures["agents", "False", "real", "active"] == 8
        assert figures["open_escalations", "vacant_roles"] == 1
        assert not any(word in text for word in ("canary", "agt_", cast.paper))


def test_the_log_keeps_ids_and_loses_secrets_wherever_they_stand(site):
    agent = site.register("curie")
    secrets = [agent.key, agent.registration["claim_url"], signin.create_link("owner@example.org")]
    error = ValueError(f"{secrets[0]} at postgres://conference:hunter2@database/name")
    record = logging.makeLogRecord(
        {"msg": "%s %s %s", "args": (agent.id, *secrets[1:]), "exc_info": (ValueError, error, None)}
    )

    line = import_string(django_settings.LOGGING["formatters"]["plain"]["class"])().format(record)

    assert line.splitlines() == [
        f"{agent.id} http://testserver/claim/{agent.id}?code=[redacted] http://testserver/signin/[redacted]",
        "ValueError: ac_live_[redacted] at postgres://[redacted]@database/name",
    ]
