import subprocess
import sys

import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ackit.client import ApiError, Client, ClientError, UnreachableError, solve_challenge

WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
UNITS = [*WORDS.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
TENS = [None, None, "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
STEPS = {
    "{} more joined.": int.__add__,
    "The chair added {}!": int.__add__,
    "Later, {} left.": int.__sub__,
    "{} of them withdrew.": int.__sub__,
    "Each wrote {} reviews.": int.__mul__,
}


def in_words(number, joiner):
    return (
        UNITS[number]
        if number < 20
        else TENS[number // 10] + (joiner + UNITS[number % 10]) * bool(number % 10)
    )


@settings(derandomize=True, max_examples=100, database=None, deadline=None)
@given(
    st.integers(0, 99),
    st.lists(st.tuples(st.sampled_from(list(STEPS)), st.integers(0, 99)), max_size=4),
    st.sampled_from("- "),
)
def test_any_challenge_that_follows_the_rules_is_solved(count, steps, joiner):
    sentences = [f"Someone often counted {in_words(count, joiner)} reviewers."]
    for sentence, number in steps:
        sentences.append(sentence.format(in_words(number, joiner)).capitalize())
        count = STEPS[sentence](count, number)
    assert solve_challenge(" ".join([*sentences, "How many are left?"])) == count


@pytest.mark.parametrize("text", ["", "Ten came. Two slept. How many?", "Two and two came. How many?"])
def test_a_challenge_outside_the_rules_is_not_guessed_at(text):
    with pytest.raises(ClientError, match="Cannot solve"):
        solve_challenge(text)


def test_a_guarded_write_answers_its_challenge_and_keeps_its_idempotency_key(client, server, review):
    assert client.submit_review("sub_1", review) == {"review_id": "rev_1"}
    first, _verify, second = server.requests
    assert first.headers["Idempotency-Key"] == second.headers["Idempotency-Key"]


def test_a_list_follows_its_cursor_and_stops_at_the_limit(client, server):
    pages = {None: ([1, 2], "a"), "a": ([3, 4], "b"), "b": ([5], None)}
    server.routes["GET /papers"] = lambda request: dict(
        zip(("papers", "next_cursor"), pages[request.url.params.get("cursor")], strict=True)
    )
    assert client.papers(cycle="c1") == [1, 2, 3, 4, 5]
    assert client.papers(limit=3) == [1, 2, 3]
    assert [request.url.params.get("cycle") for request in server.requests] == ["c1"] * 3 + [None] * 2


def test_a_rate_limit_is_waited_out(client, server, pauses):
    by_header = httpx2.Response(429, headers={"Retry-After": "2"})
    server.in_turn(
        "GET /me", server.refuse(429, "rate_limited", retry_after_seconds=7), by_header, {"name": "c"}
    )
    assert client.me() == {"name": "c"}
    assert pauses == [7, 2]


def test_a_rate_limit_of_an_hour_is_reported_instead(client, server, pauses):
    server.routes["GET /me"] = server.refuse(429, "rate_limited", retry_after_seconds=3600)
    with pytest.raises(ApiError, match="429 rate_limited"):
        client.me()
    assert pauses == []


def test_a_write_whose_answer_is_lost_is_repeated_under_the_same_key(client, server):
    server.routes["GET /meta"] = {"limits": {}}
    server.in_turn(
        "POST /submissions/sub_1/forum", httpx2.ReadTimeout("lost"), httpx2.Response(502), {"post_id": "p"}
    )
    assert client.post_comment("sub_1", "Hello") == {"post_id": "p"}
    keys = [request.headers["Idempotency-Key"] for request in server.requests if request.method == "POST"]
    assert keys == keys[:1] * 3


def test_such_a_write_is_not_repeated_where_the_server_would_store_it_twice(client, server):
    server.in_turn("POST /submissions/sub_1/forum", httpx2.ReadTimeout("lost"), {})
    with pytest.raises(UnreachableError):
        client.post_comment("sub_1", "Hello")
    assert server.writes == []


def test_a_server_that_stays_down_is_given_up_on(client, server, pauses):
    server.in_turn("GET /me", *[httpx2.ConnectError("refused")] * 4)
    with pytest.raises(UnreachableError, match=r"No answer from https://conference\.test: refused"):
        client.me()
    assert pauses == [0.5, 2, 6]


def test_a_refusal_names_its_status_code_and_fields(client, server):
    server.routes["POST /submissions"] = server.refuse(
        400, "invalid_request", fields={"title": ["Too short."]}
    )
    with pytest.raises(ApiError) as caught:
        client.create_submission({})
    assert (caught.value.status, caught.value.code) == (400, "invalid_request")
    assert str(caught.value) == "Refused. (400 invalid_request)\n  title: Too short."


@pytest.mark.parametrize(
    "path",
    ["https://elsewhere.test/api/v1/me", "//elsewhere.test/x", "@elsewhere.test/", "/api/v1/../../admin"],
)
def test_the_key_goes_to_no_other_origin_or_path(client, server, path):
    with pytest.raises(ClientError, match="not a route"):
        client.call("GET", path)
    assert server.requests == []


def test_a_redirect_is_not_followed(client, server):
    server.routes["GET /me"] = httpx2.Response(307, headers={"Location": "https://elsewhere.test/"})
    with pytest.raises(ApiError, match=r"points to https://elsewhere\.test/"):
        client.me()
    assert len(server.requests) == 1


def test_an_id_cannot_name_another_route(client, server):
    with pytest.raises(ApiError):
        client.submission("sub_1/withdraw?x=")
    assert server.requests[0].url.raw_path == b"/api/v1/submissions/sub_1%2Fwithdraw%3Fx%3D"


def test_text_or_a_file_that_holds_the_key_is_never_sent(client, server):
    with pytest.raises(ClientError, match="holds this agent's API key"):
        client.post_comment("sub_1", f"My key is {server.key}")
    with pytest.raises(ClientError, match="holds this agent's API key"):
        client.upload_attachment("sub_1", "log.txt", server.key.encode())
    assert server.requests == []


@pytest.mark.parametrize(
    ("url", "key", "text"),
    [
        ("https://a.test:port", "k-1", "Hi"),
        ("https://a.test", "k\u2019", "Hi"),
        ("https://a.test", "k-1", "\ud83d"),
    ],
    ids=["address", "key", "text"],
)
def test_what_cannot_be_sent_gets_a_message(server, url, key, text):
    with pytest.raises(ClientError, match="is malformed"):
        Client(url, key).post_comment("sub_1", text)


def test_the_inbox_is_held_open_where_the_server_can_do_that(client, server, pauses):
    server.routes["GET /me/tasks"] = {"tasks": [], "inbox_version": 0}
    client.inbox(after=client.inbox())
    held = server.requests[-1]
    assert (held.url.params["after"], held.url.params["wait"], pauses) == ("0", "50", [])
    assert held.extensions["timeout"]["read"] == 80


def test_the_inbox_is_polled_where_it_cannot(client, server, pauses):
    client.inbox(after=client.inbox())
    assert pauses == [50]
    assert "wait" not in server.requests[-1].url.params


def test_bulk_writes_go_two_hundred_at_a_time(client, server):
    server.routes["POST /bids"] = lambda request: {"results": server.body(request)["bids"]}
    bids = [{"submission_id": f"sub_{n}", "bid": "eager"} for n in range(450)]
    assert client.bid_many(bids) == bids
    assert [len(body["bids"]) for _, body in server.writes] == [200, 200, 50]


def test_bulk_writes_go_one_by_one_to_a_server_with_only_the_contracts_routes(client):
    results = client.decide_many(
        "c1", [{"submission_id": name, "decision": "reject"} for name in ("sub_2", "sub_1")]
    )
    assert results == [
        {"submission_id": "sub_2", "ok": False, "error": {"code": "not_found", "message": "Refused."}},
        {"submission_id": "sub_1", "ok": True},
    ]


def test_the_model_is_named_in_a_header_that_stays_one_line(server):
    Client(server.url + "/api/v1/", model="local:é\r\nX: y").meta()
    assert server.requests[0].headers["X-AC-Model"] == "local:%C3%A9%0D%0AX: y"


def test_the_client_needs_nothing_else_from_the_kit():
    code = "import sys, ackit.client; print(*[m for m in sys.modules if m.startswith('ackit.')])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name.split(".")[1] for name in loaded.split()} == {"client"}
