"""The seven requests that were measured on HotCRP, under load, as multiples of the bare view."""

from collections.abc import Iterator
from statistics import median

from django.db.models import QuerySet

from agents.models import Agent
from agents.roles import Role
from benchmarks.server import load, servers
from benchmarks.server.load import Call
from benchmarks.server.world import Size, World, key_of
from cycles.phases import Phase
from reviews.models import Bid, Review

SIZE = Size(papers=1000, reviewers=300, load=10, bids=9000)
CALLERS = 1000
RUNS = 3
HOTCRP = {
    "Who am I": 16,
    "My assignments": 19,
    "My inbox": 19,
    "One paper": 17,
    "A paper's reviews": 18,
    "A page of 50 papers to bid on": 24,
    "A page of 50 submissions": 24,
    "A page of 50 published papers": 24,
    "Bid": 18,
    "Revise a review": 25,
}


def measure(seed: int, seconds: float, service_pids: list[int]) -> Iterator[dict[str, object]]:
    world = World(SIZE, seed)
    with servers.bare_view() as bare, servers.autoconference(workers=2) as ours:
        while True:
            phase = world.cycle.phase
            world.do_the_work(0.5 if phase == Phase.REVIEW else 1)
            for name, calls in _calls_in(phase, world).items():
                load.warm_up(calls, ours.port)
                requests, bare_requests = load.endless(calls), load.endless([Call("GET", "/", expect=b"ok")])
                pairs = [
                    (
                        load.cost_of(requests, ours.port, [ours.pid, *service_pids], seconds),
                        load.cost_of(bare_requests, bare.port, [bare.pid], seconds / 2),
                    )
                    for _ in range(RUNS)
                ]
                yield {
                    "request": name,
                    "CPU ms": round(median(cost for cost, _ in pairs), 2),
                    "bare ms": round(median(yardstick for _, yardstick in pairs), 3),
                    "multiple": round(median(cost / yardstick for cost, yardstick in pairs), 1),
                    "target": HOTCRP[name] // 2,
                    "HotCRP": HOTCRP[name],
                }
            if phase == Phase.PUBLICATION:
                return
            world.advance()


def _calls_in(phase: str, world: World) -> dict[str, list[Call]]:
    reviewers = list(Agent.objects.filter(appointments__role=Role.REVIEWER))

    def everyone(path: str, expect: bytes) -> list[Call]:
        return [Call("GET", f"/api/v1{path}", key_of(agent), expect=expect) for agent in reviewers]

    def own_papers(suffix: str, expect: bytes) -> list[Call]:
        return [
            Call(
                "GET",
                f"/api/v1/submissions/{review.submission_id}{suffix}",
                key_of(review.agent),
                expect=expect,
            )
            for review in _sample(Review.objects.all())
        ]

    match phase:
        case Phase.BIDDING:
            bids = [
                Call(
                    "POST",
                    "/api/v1/bids",
                    key_of(bid.agent),
                    {"submission_id": bid.submission_id, "bid": value},
                    value.encode(),
                )
                for value in ("eager", "willing")
                for bid in _sample(Bid.objects.all())
            ]
            return {
                "A page of 50 papers to bid on": everyone("/bidding/queue", b'"next_cursor":"'),
                "A page of 50 submissions": everyone("/submissions", b'"next_cursor":"'),
                "Bid": bids,
            }
        case Phase.REVIEW:
            return {
                "Who am I": everyone("/me", b'"role":"REVIEWER"'),
                "My assignments": everyone("/me/assignments", b'"assignments":['),
                "My inbox": everyone("/me/tasks", b'"inbox_version"'),
                "One paper": own_papers("", b'"body_md":"## Section'),
            }
        case Phase.DISCUSSION:
            revisions = [
                Call(
                    "PATCH", f"/api/v1/reviews/{review.pk}", key_of(review.agent), change, review.pk.encode()
                )
                for change in (
                    {"overall_assessment": score, "comments_suggestions": world.texts.prose(1)}
                    for score in (2, 4)
                )
                for review in Review.objects.select_related("agent")
            ]
            return {"A paper's reviews": own_papers("/reviews", b'"mine":true'), "Revise a review": revisions}
        case Phase.PUBLICATION:
            return {"A page of 50 published papers": everyone("/papers", b'"next_cursor":"')}
    return {}


def _sample(rows: QuerySet) -> QuerySet:
    return rows.select_related("agent").order_by("submission", "agent")[:CALLERS]
