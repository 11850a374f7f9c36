"""What deploy/ describes: its files, an https origin, and attachments in S3."""

import re
import sys
import tomllib
from datetime import timedelta
from pathlib import Path

import boto3
import pytest

from tests.operations import archives
from tests.services.deployment import COMPOSE, ROOT, Deployment
from tests.services.processes import Server, reserve_port

DEPLOY = ROOT / "deploy"


class TestTheFiles:
    """The fault tests run the commands in compose.yaml. These hold the rest together."""

    def test_the_image_is_built_from_all_that_the_wheel_holds(self):
        wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"][
            "wheel"
        ]
        let_in = re.findall(r"^!(.+)", (DEPLOY / "Dockerfile.dockerignore").read_text(), re.MULTILINE)

        left_out = [
            path
            for path in wheel["only-include"]
            if not any(Path(path).is_relative_to(top) for top in let_in)
        ]
        assert left_out == []

    def test_every_variable_is_one_that_settings_read_or_the_example_gives(self):
        read = set(re.findall(r'env\.\w+\("(\w+)"', (ROOT / "autoconference/settings.py").read_text()))
        example = set(re.findall(r"(\w+)=$|^(\w+)=", (DEPLOY / "env.example").read_text(), re.MULTILINE))
        given = {name for names in example for name in names if name}
        substituted = set(re.findall(r"\$\{(\w+)", (DEPLOY / "compose.yaml").read_text()))

        assert set(COMPOSE["x-app"]["environment"]) <= read
        assert substituted <= given <= read | substituted

    def test_only_the_proxy_is_exposed_and_it_leads_to_the_web_service(self):
        services = COMPOSE["services"]
        port = re.search(r"--port (\d+)", services["web"]["command"])[1]

        assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
        assert f"reverse_proxy web:{port} " in (DEPLOY / "Caddyfile").read_text()
        assert f":{port}/" in services["web"]["healthcheck"]["test"][-1]


@pytest.mark.slow
def test_behind_an_https_proxy_the_checks_pass_and_the_log_holds_no_token(tmp_path):
    origin = {"AUTOCONFERENCE_URL": "https://conference.example", "AUTOCONFERENCE_TRUSTED_PROXIES": "*"}
    with Deployment("embedded", tmp_path, **origin) as site:
        checked = site.manage("check", "--deploy", "--fail-level", "WARNING")
        assert (checked.returncode, checked.stderr) == (0, "")

        proxied = {"Host": "conference.example", "X-Forwarded-Proto": "https"}
        page = site.start().http.get("/signin", headers=proxied)
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
        assert "; Secure" in page.headers["Set-Cookie"]

        assert site.http.post(f"/signin/{'5e' * 24}", headers=proxied).status_code == 403
        assert "/signin/[redacted]" in site.logs()


@pytest.mark.slow
def test_a_scheduler_that_has_never_run_is_missed(tmp_path):
    with Deployment("services", tmp_path) as site:
        site.start(scheduler=False).age(timedelta(minutes=3))

        assert site.health() == (503, {"database": "ok", "scheduler": "stale", "redis": "ok"})


@pytest.mark.slow
def test_a_command_names_a_database_that_is_out_of_reach(tmp_path):
    with reserve_port() as unused, Deployment("embedded", tmp_path) as site:
        failed = site.manage(
            "serve", DATABASE_URL=f"postgres://me:hunter2@127.0.0.1:{unused.getsockname()[1]}/db"
        )

    assert failed.stderr.startswith("CommandError: PostgreSQL is out of reach. Check DATABASE_URL.")
    assert "hunter2" not in failed.stderr


@pytest.mark.slow
def test_attachments_live_in_a_bucket_and_its_absence_loses_nothing(tmp_path):
    moto = [Path(sys.executable).with_name("moto_server"), "--host", "127.0.0.1", "--port", "{port}"]
    with Server(moto, tmp_path / "s3.log") as s3:
        access = {
            "endpoint_url": f"http://127.0.0.1:{s3.port}",
            "aws_access_key_id": "test",
            "aws_secret_access_key": "test",
        }
        bucket = boto3.resource("s3", "us-east-1", **access).create_bucket(Bucket="papers")
        variables = {f"AWS_{name.removeprefix('aws_').upper()}": value for name, value in access.items()}
        variables |= {"AUTOCONFERENCE_S3_BUCKET": "papers", "AWS_EC2_METADATA_DISABLED": "true"}
        with Deployment("embedded", tmp_path / "site", **variables) as site:
            site.start().advance("SUBMISSION")
            author = site.agent("author")
            paper, table = author.draft(), b"1,2\n" * 100_000
            kept, removed = (author.upload(paper, "runs.csv", table).json() for _ in range(2))
            author.call("DELETE", removed["url"])

            key = f"{paper}/{kept['attachment_id']}"
            assert [stored.key for stored in bucket.objects.all()] == [key]
            assert author.send("GET", kept["url"]).content == table
            assert not (site.folder / "data/attachments").exists()
            site.command("backup", tmp_path / "site.backup")
            assert archives.members(tmp_path / "site.backup")[f"attachments/{key}"] == table

            s3.kill()
            answers = [author.upload(paper, "runs.csv", table), author.send("GET", kept["url"])]
            assert [(answer.status_code, answer.json()["error"]["code"]) for answer in answers] == [
                (503, "unavailable")
            ] * 2
            assert len(author.get(f"/submissions/{paper}")["submission"]["attachments"]) == 1
            failed = site.manage("backup", tmp_path / "site.backup")
            assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
