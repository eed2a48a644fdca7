"""Every answer that was given, whether or not it is in the results."""

import numpy as np
import pandas as pd

from aggregation.labels.ballots import superseded
from annotation.models import SupersededJudgment
from annotation.snapshots.frames import ABSENT
from annotation.snapshots.snapshot import Snapshot, answers_in
from annotation.task.definition import UNANSWERED


def every_answer(snapshot: Snapshot) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Judgments and their answers, as in a snapshot. The answers go by speech and then by time.

    A judgment has one more row for each reason, in `exclusion`, that only some answers have.
    """
    judgments = snapshot.judgments.assign(is_amended=False)
    answers = snapshot.answers.assign(superseded=superseded(snapshot))
    others = pd.concat(
        [snapshot.annulled.assign(is_amended=False), _amended(snapshot)], ignore_index=True
    )
    if len(others):
        more = answers_in(others, snapshot.questions, snapshot.task).assign(
            superseded=False, known=np.int8(ABSENT)
        )
        more["row"] += len(judgments)
        judgments = pd.concat([judgments, others], ignore_index=True)
        answers = pd.concat([answers, more], ignore_index=True)
    keys = [
        judgments["speech"],
        ~judgments["imported"],
        judgments["submitted_at"],
        judgments["judgment"],
    ]
    place = judgments.groupby(keys).ngroup().to_numpy()[answers["row"]]
    is_latest = ~judgments["is_amended"].to_numpy()[answers["row"]]
    in_order = np.lexsort((answers["question"], is_latest, place))
    return judgments, answers.take(in_order).reset_index(drop=True)


def _amended(snapshot: Snapshot) -> pd.DataFrame:
    """For each amended judgment, the answers that were changed."""
    judgments = pd.concat([snapshot.judgments, snapshot.annulled]).drop_duplicates("judgment")
    former = SupersededJudgment.objects.filter(
        judgment__unit__speech__in=judgments["speech"].unique().tolist()
    )
    changed = {
        judgment: "".join(
            old if old != new else UNANSWERED for old, new in zip(was, now, strict=True)
        )
        for judgment, was, now in former.values_list("judgment", "answers", "judgment__answers")
    }
    amended = judgments[judgments["judgment"].isin(changed)]
    letters = amended["judgment"].map(changed).astype("str")
    return amended.assign(answers=letters, exclusion="superseded", is_amended=True)
