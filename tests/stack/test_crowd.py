"""A simulated crowd with planted cheats, scored by the background work alone.

`refresh` and `export` would compute the scores themselves, so the tests read the database.
"""

import json
import random
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from statistics import mean

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.stack.clients import Annotator
from tests.stack.projects import open_project, site_on_postgresql
from tests.support.servers import private_redis, wait_until
from tests.support.site import Site

MIN_SECONDS, UNITS, CLAIMS = 2, 3, 18
TRUTH = {f"Claim {n} of s{s}.": n % 2 == 0 for s in range(UNITS + 1) for n in range(CLAIMS)}
HONEST = [f"honest{number}" for number in range(6)]
CHEATS = {
    "speeder": ["too_fast"],
    # It fails every second test, which is not over the threshold of a half.
    "naysayer": ["low_accept_rate", "low_kappa"],
    # Kappa is symmetric, so the paper's rule cannot tell which of the two copied.
    "copier": ["high_max_kappa"],
    "copied": ["high_max_kappa"],
    "twin1": ["shared_ip"],
    "twin2": ["shared_ip"],
}
NAMES = [*HONEST, *CHEATS]
ADDRESSES = {name: f"198.51.100.{number}" for number, name in enumerate(NAMES, start=1)}
ADDRESSES["twin2"] = ADDRESSES["twin1"]
# The proxy appends the address it saw to whatever the client claimed.
ADDRESSES["honest0"] = f"{ADDRESSES['twin1']}, {ADDRESSES['honest0']}"
IS_STALE = """
from annotation.models import Project
from labeljury.refresh.freshness import is_stale
print(is_stale(Project.objects.get()))
"""


def says_positive(name, claim):
    if name == "naysayer":
        return False
    if claim not in TRUTH:
        return claim == "Said."
    source = "copied" if name == "copier" else name
    slips = random.Random(f"{source} {claim}").random() < 0.12
    return TRUTH[claim] != slips


@dataclass
class Crowd:
    site: Site
    annotators: dict[str, Annotator]
    pairs: list[str]

    def submit(self, name, assignment):
        self.annotators[name].submit(
            assignment, lambda claim: "implicit" if says_positive(name, claim) else "no_mention"
        )

    def judge_a_unit(self):
        self.submit("speeder", self.annotators["speeder"].take())
        held = {name: self.annotators[name].take() for name in NAMES if name != "speeder"}
        time.sleep(MIN_SECONDS + 0.1)
        for name, assignment in held.items():
            self.submit(name, assignment)
        self.pairs += [c["text"] for c in held["copied"]["claims"] if c["text"] in TRUTH]

    def by_name(self, table, column):
        return self.site.query(
            f"""SELECT DISTINCT member.name, {column} FROM {table}
                JOIN annotation_member member ON member.id = member_id"""
        )

    def is_refreshed(self):
        """Asked of all stages at once: the labels may have seen work that the verdicts have not."""
        return self.site.run("shell", "--no-imports", "-c", IS_STALE).stdout.strip() == "False"

    def scores(self, column):
        return dict(self.by_name("quality_score", column))


@contextmanager
def embedded(folder, request, **settings):
    yield Site(folder, **settings).migrated()


@contextmanager
def celery(folder, request, **settings):
    with private_redis() as redis_url:
        port = request.getfixturevalue("postgresql_port")
        site = site_on_postgresql(folder, port, REDIS_URL=redis_url, **settings)
        with site.start("worker", log=folder / "worker.log"):
            yield site


@pytest.fixture(scope="module", params=[embedded, celery])
def crowd(request, tmp_path_factory):
    """Everyone has judged three of the four units, and the background has seen all of it."""
    folder = tmp_path_factory.mktemp("crowd")
    with ExitStack() as stack:
        site = stack.enter_context(request.param(folder, request, TRUSTED_PROXIES="127.0.0.1"))
        open_project(
            site,
            "zoo",
            "policy=paper",
            "method=majority",
            f"min_seconds={MIN_SECONDS}",
            speeches=UNITS + 1,
            claims=CLAIMS,
            batch=["--judgments", len(NAMES)],
        )
        url, _ = stack.enter_context(site.serving())
        annotators = {
            name: stack.enter_context(Annotator(url, "zoo", token, forwarded_for=ADDRESSES[name]))
            for name, token in site.tokens("zoo", *NAMES).items()
        }
        crowd = Crowd(site, annotators, pairs=[])
        for _ in range(UNITS):
            crowd.judge_a_unit()
        wait_until(crowd.is_refreshed, what="the refresh")
        assert crowd.scores("units") == dict.fromkeys(NAMES, UNITS)
        yield crowd


def for_each(*, honest, cheat):
    return dict.fromkeys(HONEST, honest) | dict.fromkeys(CHEATS, cheat)


def test_cheats_are_unreliable_for_the_right_reasons_and_the_honest_stay_reliable(crowd):
    concerns = {
        name: [reason["concern"] for reason in json.loads(reasons)]
        for name, reasons in crowd.scores("CAST(reasons AS TEXT)").items()
    }

    assert crowd.scores("policy_level") == for_each(honest="reliable", cheat="unreliable")
    assert concerns == {name: CHEATS.get(name, ["within_thresholds"]) for name in NAMES}
    assert crowd.scores("test_failure") == dict.fromkeys(NAMES, 0) | {"naysayer": 0.5}


def test_cheats_get_no_more_work_while_the_honest_go_on(crowd):
    states = {name: annotator.ask()["state"] for name, annotator in crowd.annotators.items()}

    assert states == for_each(honest="work", cheat="closed")


def test_only_the_honest_vote_in_the_stored_labels(crowd):
    exclusions = crowd.by_name("annotation_judgment", "exclusion")
    labels = crowd.site.query(
        """SELECT pair.claim, label, agreement FROM aggregation_label
           JOIN annotation_pair pair ON pair.id = pair_id"""
    )

    assert set(exclusions) == set(for_each(honest="", cheat="unreliable").items())
    ayes = {claim: sum(says_positive(name, claim) for name in HONEST) for claim in crowd.pairs}
    shares = {claim: count / len(HONEST) for claim, count in ayes.items()}
    assert {claim: label == "implicit" for claim, label, _ in labels} == {
        claim: share >= 0.5 for claim, share in shares.items()
    }
    assert {claim: agreement for claim, _, agreement in labels} == pytest.approx(
        {claim: max(share, 1 - share) for claim, share in shares.items()}
    )


def test_kappas_agree_with_scikit_learn(crowd):
    answers = {name: [says_positive(name, claim) for claim in crowd.pairs] for name in NAMES}
    kappas = {
        name: [cohen_kappa_score(answers[name], answers[peer]) for peer in NAMES if peer != name]
        for name in NAMES
    }

    assert crowd.scores("kappa") == pytest.approx({name: mean(kappas[name]) for name in NAMES})
    assert crowd.scores("max_kappa") == pytest.approx({name: max(kappas[name]) for name in NAMES})
