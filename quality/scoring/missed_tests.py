"""Counts who fails each test, and finds the tests that are at fault themselves."""

from collections.abc import Iterable, Sequence

from annotation.log import AUTOMATIC
from annotation.models import KnownAnswer, Project
from annotation.planning.known_answers import mark_retired
from annotation.snapshots.snapshot import Snapshot
from quality.models import MissedTest
from quality.scoring.group_work import marked_tests
from quality.scoring.verdicts import Verdict
from quality.stats.missed_tests import is_faulty

MOST_MISSED_KEPT = 200


def missed_tests(
    project: Project, snapshot: Snapshot, verdicts: Iterable[Verdict]
) -> list[MissedTest]:
    """Unsaved, and the most missed first."""
    jurors = {(one.score.member_id, one.score.audience) for one in verdicts if one.is_juror}
    judgments = snapshot.judgments
    by_juror = judgments.set_index(["member", "audience"]).index.isin(jurors)
    tests = marked_tests(snapshot).drop_duplicates(["member", "test"], keep="last")
    tests = tests.assign(answered=1, jurors=by_juror[tests["row"]])
    tests["jurors_failed"] = tests["jurors"] & tests["failed"]
    counts = tests.groupby("test")[["answered", "failed", "jurors", "jurors_failed"]].sum()
    missed = counts[counts["failed"] > 0].sort_values(
        ["jurors_failed", "failed"], ascending=False, kind="stable"
    )
    return [
        MissedTest(
            test_id=test, project_id=project.pk, answered=a, failed=f, jurors=j, jurors_failed=jf
        )
        for test, a, f, j, jf in missed.reset_index().to_numpy().tolist()
    ]


def faulty_tests(project: Project, missed: Iterable[MissedTest]) -> list[MissedTest]:
    """Those that most jurors fail, unless an admin stands by them."""
    known = KnownAnswer.objects.filter(speech__project=project, is_confirmed=True)
    confirmed = set(known.values_list("pk", flat=True))
    return [
        test
        for test in missed
        if is_faulty(test.jurors_failed, test.jurors) and test.pk not in confirmed
    ]


def retire_faulty(faulty: Iterable[MissedTest]) -> None:
    """The caller holds the project's lock."""
    for missed in faulty:
        why = f"{missed.jurors_failed} of {missed.jurors} reliable annotators failed it."
        mark_retired(missed.test, AUTOMATIC, why)


def replace_missed_tests(*, project: Project, missed: Sequence[MissedTest]) -> None:
    project.missed_tests.all().delete()
    MissedTest.objects.bulk_create(missed[:MOST_MISSED_KEPT])
