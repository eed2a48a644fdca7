"""IBM Debater's speeches and its crowd's votes, in by the command line and out by `export`."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.stack.clients import Annotator
from tests.support.csv_files import read_csv
from tests.support.programs import require_data
from tests.support.site import Site

LABELS = ("explicit", "implicit", "no_mention")
QUOTA = 10


@pytest.fixture(scope="module")
def debates():
    return require_data("debates")


@pytest.fixture(scope="module")
def site(debates, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("debates")).migrated()
    site.run("project", "create", "debates", "policy=off", "method=majority")
    site.run(
        "load",
        "debates",
        f"--speeches={debates / 'speeches.csv'}",
        f"--claims={debates / 'claims.csv'}",
        f"--claims={debates / 'topic-claims.csv'}",
    )
    site.run("batch", "open", "debates", "first", "--judgments", QUOTA)
    return site


def pair_of(row):
    return row["speech_id"], row["claim_id"]


def words(text):
    return " ".join(text.split())


def test_every_pair_of_the_debates_is_in_exactly_one_unit(site, debates):
    served = site.query(
        """SELECT speech.key, pair.claim_key FROM annotation_question question
           JOIN annotation_pair pair ON pair.id = question.pair_id
           JOIN annotation_speech speech ON speech.id = pair.speech_id"""
    )
    sizes = site.query("SELECT COUNT(*) FROM annotation_question GROUP BY unit_id")

    assert site.query("SELECT COUNT(*) FROM annotation_speech") == [(200,)]
    assert site.query("SELECT COUNT(*) FROM annotation_pair") == [(3246,)]
    assert Counter(served) == dict.fromkeys(map(pair_of, read_csv(debates / "claims.csv")), 1)
    assert max(sizes) <= (20,)


def test_replayed_votes_export_the_published_labels(site, debates):
    votes = read_csv(debates / "votes.csv")
    short = {row["speech_id"] for row in votes if sum(int(row[n]) for n in LABELS) != QUOTA}
    published = {pair_of(row): row for row in votes if row["speech_id"] not in short}
    speeches = {words(row["text"]): row["speech_id"] for row in read_csv(debates / "speeches.csv")}
    ballots = {
        (claim["speech_id"], words(claim["claim"])): [
            label for label in LABELS for _ in range(int(row[label]))
        ]
        for claim in read_csv(debates / "claims.csv")
        if (row := published.get(pair_of(claim)))
    }
    assert (len(speeches) - len(short), len(ballots)) == (175, 2808)
    tokens = site.tokens("debates", *(f"voter{seat}" for seat in range(QUOTA)))

    def replay(seat, token):
        def vote(claim):
            # What is no pair is a hidden test, here always a claim of the opposing stance.
            ballot = ballots.get((speech, words(claim)))
            return ballot[seat] if ballot else "no_mention"

        with Annotator(url, "debates", token) as voter:
            while assignment := (offer := voter.ask()).get("assignment"):
                speech = speeches[words(assignment["text"])]
                if speech in short:
                    voter.skip(assignment)
                else:
                    voter.submit(assignment, vote)
        return offer["state"]

    with site.serving("--workers", 2) as (url, _), ThreadPoolExecutor(2) as pool:
        assert list(pool.map(replay, range(QUOTA), tokens.values())) == ["done"] * QUOTA
    site.run("export", "debates", "out")

    exported = read_csv(site.folder / "out" / "labels.csv")
    assert len(exported) == 2808
    assert {pair_of(row): [row["label"], *(row[f"n_{n}"] for n in LABELS)] for row in exported} == {
        pair: [row["label"], *(row[n] for n in LABELS)] for pair, row in published.items()
    }
    assert {row["complete"] for row in exported} == {"true"}
