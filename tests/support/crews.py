"""Projects in which a few annotators are enough to be scored, and so to earn a bonus."""

from decimal import Decimal

from annotation.log import COMMAND_LINE
from labeljury.refresh.running import refresh
from quality.pay import bonuses, ledger

SMALL_CROWD = {"min_seconds": 0, "min_units": 1, "min_peers": 1, "peer_overlap": 0, "max_kappa": 1}


def careful(claim):
    """Odd claims are mentioned. Tests are answered rightly."""
    if not claim.startswith("Claim"):
        return "explicit" if claim.startswith("Said") else "no_mention"
    return "explicit" if int(claim.split()[1].rstrip(".")) % 2 else "no_mention"


def crew(campaign, **options):
    """At 0.50 a unit, ana did 4 and ben, cat and dan 2 each. Their kappa is 1, but dan's 0.5."""
    zoo = campaign(speeches=10, claims=4, **{**SMALL_CROWD, **options})
    zoo.open()
    for name, units in {"ana": 4, "ben": 2, "cat": 2, "dan": 2}.items():
        for _ in range(units):
            zoo.judge(name, careful)
    refresh(zoo.project)
    # A round figure, so that shares can be worked out on paper.
    zoo.member("dan").scores.update(consensus_kappa=0.5)
    return zoo


def balance(zoo, name):
    return ledger.balance_of(ledger.entries_of(zoo.project, zoo.member(name)))


def draft(zoo, budget, note=""):
    return bonuses.draft_round(
        project=zoo.project, budget=Decimal(budget), note=note, actor=COMMAND_LINE
    )


def approve(bonus_round):
    return bonuses.approve(bonus_round=bonus_round, version=bonus_round.version, actor=COMMAND_LINE)


def settled_project(campaign, *, voters=4, quota=7, load=None, **settings):
    """ana, ben, cat and dan agree on all of three speeches, and are proven by it."""
    zoo = campaign(speeches=3, claims=18, **{"policy": "calibrated", **settings})
    if load:
        zoo.load(**load)
    zoo.open(quota=quota)
    for name in ["ana", "ben", "cat", "dan"][:voters] * 3:
        zoo.judge(name, careful)
    refresh(zoo.project)
    return zoo
