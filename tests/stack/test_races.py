"""Simultaneous requests, dealt out among three servers that share only their database.

One server with three workers would leave it to the kernel whether more than one takes part.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from threading import Barrier

import pytest

from tests.stack.clients import Annotator
from tests.stack.projects import open_project, site_on_postgresql
from tests.support.site import Site

SERVERS = 3
# A race can be missed by luck, so each is run several times.
ROUNDS = 5


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "sqlite":
        return Site(folder).migrated()
    return site_on_postgresql(folder, request.getfixturevalue("postgresql_port"))


@pytest.fixture(scope="module")
def urls(site):
    with ExitStack() as stack:
        yield [stack.enter_context(site.serving())[0] for _ in range(SERVERS)]


@pytest.fixture
def connect(urls):
    """Makes a client for each token, on one server after another."""
    servers = cycle(urls)
    with ExitStack() as stack:
        yield lambda slug, tokens: [
            stack.enter_context(Annotator(next(servers), slug, token)) for token in tokens
        ]


def crowd_tokens(site, slug, size):
    return site.tokens(slug, *(f"{slug}{number}" for number in range(size))).values()


def at_once(requests):
    start = Barrier(len(requests))

    def send(request):
        start.wait()
        return request()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


def race_for_work(racers):
    """The assignment of each winner, and what the others were told."""
    offers = dict(zip(racers, at_once([racer.ask for racer in racers]), strict=True))
    won = {racer: offer["assignment"] for racer, offer in offers.items() if "assignment" in offer}
    return won, Counter(offer["state"] for offer in offers.values())


def stored(site, slug, table, condition="TRUE"):
    [(count,)] = site.query(
        f"""SELECT COUNT(*) FROM annotation_{table} item
            JOIN annotation_member member ON member.id = item.member_id
            JOIN annotation_project project ON project.id = member.project_id
            WHERE project.slug = '{slug}' AND {condition}"""
    )
    return count


def leases(site, slug):
    return stored(site, slug, "assignment", "item.state = 'held'")


def test_thirty_requests_for_a_unit_with_a_quota_of_three_yield_three_leases(site, connect):
    open_project(site, "quota", batch=["--judgments", 3])
    crowd = connect("quota", crowd_tokens(site, "quota", 30 + 3 * ROUNDS))

    for _ in range(ROUNDS):
        won, states = race_for_work(crowd[:30])

        assert states == {"work": 3, "wait": 27}
        assert leases(site, "quota") == 3
        for winner, assignment in won.items():
            winner.skip(assignment)
            crowd.remove(winner)


def test_racers_for_different_units_never_pass_the_budget(site, connect):
    batch = ["--pay", "0.10", "--budget", "0.35"]
    open_project(site, "budget", "policy=off", speeches=20, batch=batch)
    racers = connect("budget", crowd_tokens(site, "budget", 12))
    # Each ends up at another place in the queue. On one unit, its lock would line them up.
    for place, racer in enumerate(racers):
        for _ in range(place):
            racer.skip(racer.take())

    for _ in range(ROUNDS):
        won, states = race_for_work(racers)

        assert states == {"work": 3, "wait": 9}
        assert leases(site, "budget") == 3
        for winner, assignment in won.items():
            winner.skip(assignment)


def test_annotator_who_asks_many_times_at_once_holds_one_unit(site, connect):
    # With a quota of 1, a request that loses the first unit goes on to the second.
    open_project(site, "eager", "policy=off", speeches=ROUNDS + 1, batch=["--judgments", 1])
    tabs = connect("eager", [*crowd_tokens(site, "eager", 1)] * 12)

    for _ in range(ROUNDS):
        won, states = race_for_work(tabs)

        assert states == {"work": 12}
        assert len({assignment["id"] for assignment in won.values()}) == 1
        assert leases(site, "eager") == 1
        tabs[0].skip(won[tabs[0]])


def test_submission_sent_twice_at_once_is_one_judgment(site, connect):
    open_project(site, "twice", "policy=off", speeches=4 * ROUNDS)
    tabs = connect("twice", [*crowd_tokens(site, "twice", 1)] * 2)

    for earlier in range(4 * ROUNDS):
        assignment = tabs[0].take()
        replies = at_once([partial(tab.submit, assignment) for tab in tabs])

        assert [reply["state"] for reply in replies] == ["submitted"] * 2
        assert stored(site, "twice", "judgment") == earlier + 1


def test_of_two_tabs_with_other_answers_one_submits_and_one_amends(site, connect):
    open_project(site, "differ", "policy=off", speeches=ROUNDS)
    tabs = connect("differ", [*crowd_tokens(site, "differ", 1)] * 2)

    def statuses(assignment, action, labels):
        path, keys = f"assignments/{assignment['id']}/{action}/", assignment["claims"]
        bodies = [{"answers": {claim["key"]: label for claim in keys}} for label in labels]
        posts = [partial(t.http.post, path, json=b) for t, b in zip(tabs, bodies, strict=True)]
        return [reply.status_code for reply in at_once(posts)]

    for _ in range(ROUNDS):
        assignment, labels = tabs[0].take(), ["explicit", "implicit"]
        submitted = statuses(assignment, "submit", labels)
        assert sorted(submitted) == [200, 409]
        refused = labels[submitted.index(409)]
        assert sorted(statuses(assignment, "amend", [refused, "no_mention"])) == [200, 409]


def test_script_that_submits_from_many_tabs_at_once_is_paid_for_three_units(site, connect):
    open_project(site, "script", "min_units=50", speeches=20, claims=20)
    tabs = connect("script", [*crowd_tokens(site, "script", 1)] * 8)

    def run(tab):
        while assignment := (offer := tab.ask()).get("assignment"):
            tab.submit(assignment)
        return offer.get("reason")

    assert set(at_once([partial(run, tab) for tab in tabs])) == {"paused"}
    assert stored(site, "script", "judgment") == 3
