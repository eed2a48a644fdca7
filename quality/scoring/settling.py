"""Makes hidden tests of pairs that the work has settled, for those who judge them later.

Such a test is one of its unit's own claims. It stays where it is and goes on voting, so nothing
can tell it from the work, and no label depends on it. It is never revealed in a test question.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

import pandas as pd
from django.db.models import F, Max

from annotation import world
from annotation.db.chunks import in_chunks
from annotation.models import Audience, Batch, KnownAnswer, Pair, Project, Scheme, Unit
from annotation.snapshots.frames import ABSENT, sides_of
from annotation.snapshots.snapshot import Snapshot
from quality.scoring.verdicts import Verdict

# On the debate speeches, four votes that agree differ from the majority of ten in 0.3% of cases.
FEWEST_VOTES = 4

# Pair -> its answer.
Settled = dict[int, str]


def newly_settled(project: Project, snapshot: Snapshot, verdicts: Iterable[Verdict]) -> Settled:
    """For each unit that is still to be judged, a test of each side that it lacks."""
    asked = snapshot.questions[snapshot.questions["unit"].isin(_unfinished_units(project))]
    tests = KnownAnswer.objects.filter(speech__project=project)
    # An admin's ruling or a retirement has had the last word on these.
    closed = {
        *tests.settled().values_list("pair", flat=True),
        *project.rulings.values_list("pair", flat=True),
        *snapshot.known_pairs["pair"].tolist(),
    }
    claims = asked[asked["is_claim"] & ~asked["is_omitted"] & ~asked["pair"].isin(closed)]
    candidates = claims.join(_unanimous(snapshot, claims["pair"], verdicts), on="pair", how="inner")
    if candidates.empty:
        return {}
    assumed = tests.filter(origin=KnownAnswer.Origin.OPPOSING_STANCE).values_list("pk", flat=True)
    tested = _sides_tested(snapshot, asked[~asked["test"].isin(list(assumed))])
    # Secret, or the order of a published file would say which claims were picked.
    rows = candidates[["unit", "pair", "code"]].to_numpy().tolist()
    world.chance().shuffle(rows)
    task = snapshot.task
    chosen: Settled = {}
    for unit, pair, code in rows:
        answer = task.side_of(task.answer_keys[code])
        if task.has_positive:
            # With room for one test only, it is of the side that opposing claims never have.
            has_room = task.is_positive(answer) or project.hidden_tests > 1
        else:
            has_room = len(tested[unit]) < project.hidden_tests
        if has_room and task.sides[answer] not in tested[unit]:
            tested[unit].add(task.sides[answer])
            chosen[pair] = answer
    return chosen


def _unfinished_units(project: Project) -> list[int]:
    batches = project.batches.filter(scheme=Scheme.SPEECH, imported=False)
    live = batches.filter(state__in=Batch.LIVE).exclude(audience=Audience.EXPERTS)
    units = Unit.objects.filter(
        batch__in=list(live), kind=Unit.Kind.WORK, is_withdrawn=False, counted__lt=F("quota")
    )
    return list(units.values_list("pk", flat=True))


def _unanimous(
    snapshot: Snapshot, pairs: Collection[int], verdicts: Iterable[Verdict]
) -> "pd.Series[int]":
    """By pair, the commonest label where no counted vote is on another side.

    Enough of the votes must be those of proven, unsuspected people.
    """
    trusted = [v.score.member_id for v in verdicts if v.score.is_proven and not v.score.suspected]
    answers = snapshot.answers
    is_counted = (snapshot.judgments["exclusion"] == "").to_numpy()[answers["row"]]
    votes = answers[is_counted & answers["is_claim"] & answers["item"].isin(pairs)]
    sides = (
        pd.Series(sides_of(snapshot.task, votes["label"]), votes["item"]).groupby("item").nunique()
    )
    witnesses = votes[votes["member"].isin(trusted)].groupby("item")["member"].nunique()
    agreed = sides.index[sides == 1].intersection(witnesses.index[witnesses >= FEWEST_VOTES])
    counts = votes[votes["item"].isin(agreed)].groupby(["item", "label"], as_index=False).size()
    commonest = counts.sort_values(["size", "label"]).drop_duplicates("item", keep="last")
    return pd.Series(commonest.set_index("item")["label"], name="code")


def _sides_tested(snapshot: Snapshot, asked: pd.DataFrame) -> dict[int, set[int]]:
    """By unit."""
    of_settled = asked[asked["is_claim"]].drop(columns="known").merge(snapshot.settled, on="pair")
    tests = pd.concat([asked[asked["known"] != ABSENT], of_settled])
    sides = defaultdict(set)
    for unit, side in zip(tests["unit"], sides_of(snapshot.task, tests["known"]), strict=True):
        sides[unit].add(int(side))
    return sides


def store_settled(project: Project, settled: Settled) -> None:
    """The caller holds the project's lock. No score changes before the next judgment."""
    newest = project.judgments.aggregate(pk=Max("pk"))["pk"] if settled else 0
    for chunk in in_chunks(sorted(settled)):
        tests = (
            KnownAnswer(
                speech_id=pair.speech_id,
                claim_key=pair.claim_key,
                claim=pair.claim,
                fingerprint=pair.fingerprint,
                answer=settled[pair.pk],
                origin=KnownAnswer.Origin.SETTLED,
                pair=pair,
                marks_after=newest,
            )
            for pair in Pair.objects.filter(pk__in=chunk).order_by("pk")
        )
        # Two pairs of a speech may differ only in case, and are then one claim to a test.
        KnownAnswer.objects.bulk_create(tests, ignore_conflicts=True)
