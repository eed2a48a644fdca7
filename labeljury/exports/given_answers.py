"""Every answer that was given, whether or not it is in the results."""

import numpy as np
import pandas as pd

from aggregation.labels.ballots import superseded
from annotation.snapshots.frames import ABSENT
from annotation.snapshots.snapshot import Snapshot, answers_in


def every_answer(snapshot: Snapshot) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Judgments and their answers, as in a snapshot. The answers go by speech and then by time.

    A judgment has one more row for each reason, in `exclusion`, that only some answers have.
    """
    judgments = snapshot.judgments.assign(is_amended=False)
    answers = snapshot.answers.assign(superseded=superseded(snapshot))
    others = snapshot.annulled.assign(is_amended=False)
    if len(others):
        more = answers_in(others, snapshot.questions).assign(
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
    return judgments, answers.take(np.lexsort((answers["question"], place))).reset_index(drop=True)
