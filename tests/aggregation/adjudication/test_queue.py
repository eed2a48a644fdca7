import pytest

from aggregation.adjudication.queue import group_caption, next_doubtful, queue_of
from aggregation.adjudication.turns import skip
from annotation.task.shipped import CODEBOOK, FACT_CHECK, RUBRIC
from labeljury.refresh.running import outdate, refresh
from tests.aggregation.adjudication.bench import Bench


def queue(bench):
    return list(queue_of(bench.project).values_list("pair__claim_key", "about", "doubt"))


def take(bench, account):
    doubtful = next_doubtful(project=bench.project, account=account)
    return doubtful and doubtful.pair.claim_key


def test_doubt_about_a_mention_comes_first_and_agreement_not_at_all(bench):
    assert queue(bench) == [
        ("c3", "side", 0.4),
        ("c2", "side", 0.2),
        ("c4", "label", 0.4),
    ]


@pytest.mark.parametrize(
    ("task", "ballots", "expected"),
    [
        (
            FACT_CHECK,
            ["eeeee", "iiinn", "eeeen"],
            [("c3", "Positive or not", 0.2), ("c2", "Contradicted or Not enough information", 0.4)],
        ),
        (CODEBOOK, ["iiiii", "eeeii"], [("c2", "Positive or not", 0.4)]),
        (
            RUBRIC,
            ["bbbbb", "aaaab", "nnaie"],
            [("c3", "Which label", 0.6), ("c2", "Which label", 0.2)],
        ),
    ],
)
def test_queue_follows_the_sides_of_the_task(campaign, task, ballots, expected):
    bench = Bench(campaign(task=task, policy="off"), *ballots)
    found = [(claim, group_caption(task, about), doubt) for claim, about, doubt in queue(bench)]
    assert found == expected


def test_pair_that_will_get_more_votes_comes_last(campaign):
    zoo = campaign(speeches=2, claims=1, policy="off")
    votes = zip("abc", ["explicit", "explicit", "no_mention"], strict=True)
    zoo.load(votes=[("s2", "c1", voter, label) for voter, label in votes])
    zoo.open()
    zoo.judge("ana", "explicit"), zoo.judge("ben", "no_mention")
    refresh(zoo.project)
    ranked = queue_of(zoo.project).values_list("pair__speech__key", "doubt")
    assert list(ranked) == [("s2", 0.333333), ("s1", 0.5)]


def test_ruled_pair_leaves_at_once_and_the_next_refresh_refills(bench, monkeypatch):
    monkeypatch.setattr("aggregation.adjudication.queue.QUEUE_LENGTH", 1)
    outdate(bench.project)
    refresh(bench.project)
    bench.rule("c3", "implicit")
    assert queue(bench) == []
    refresh(bench.project)
    assert queue(bench) == [("c2", "side", 0.2)]


def test_experts_get_different_pairs_until_one_walks_away(bench, clock):
    assert [take(bench, who) for who in (bench.eve, bench.eli, bench.eve)] == ["c3", "c2", "c3"]
    clock(minutes=21)
    assert take(bench, bench.eli) == "c3"


def test_skipped_pair_goes_to_someone_else(bench):
    take(bench, bench.eve)
    skip(pair=bench.pair("c3"), account=bench.eve)
    assert (take(bench, bench.eve), take(bench, bench.eli)) == ("c2", "c3")
