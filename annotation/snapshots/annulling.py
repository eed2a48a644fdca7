"""Takes the answers that corrections have annulled out of a snapshot's frames."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from annotation.serving.annulments import Annulments, letters_with
from annotation.snapshots.frames import ABSENT


class Annulled(NamedTuple):
    questions: pd.DataFrame  # Those that are withdrawn or void ask nothing, and test nothing.
    judgments: pd.DataFrame  # With the answers that stand.
    annulled: pd.DataFrame  # A row for each judgment and reason, which is its `exclusion`.


def annul(
    annulments: Annulments,
    *,
    units: pd.DataFrame,
    questions: pd.DataFrame,
    judgments: pd.DataFrame,
    versions: Mapping[int, int],
) -> Annulled:
    """`versions` has the judgments that were made on a former text."""
    places = zip(units["batch"].tolist(), units["speech"].tolist(), strict=True)
    of_unit = pd.Series(
        [annulments.of_unit(batch=batch, speech=speech) for batch, speech in places],
        units.index,
        dtype="str",
    )
    is_out = questions["unit"].isin(units.index[of_unit != ""])
    mixed = units[units["speech"].isin(annulments.mixed_speeches) & (of_unit == "")]
    asked: dict[int, list[tuple[int | None, int | None]]] = defaultdict(list)
    withdrawn, speech_of = [], mixed["speech"].to_dict()
    in_mixed = questions.loc[questions["unit"].isin(mixed.index), ["unit", "pair", "test"]]
    for row, unit, *ids in in_mixed.itertuples():
        pair, test = (None if pk == ABSENT else pk for pk in ids)
        asked[unit].append((pair, test))
        if annulments.of_answer(speech=speech_of[unit], pair=pair, test=test, version=None):
            withdrawn.append(row)
    is_out[withdrawn] = True
    questions = questions.assign(
        is_claim=questions["is_claim"] & ~is_out,
        is_sentence=questions["is_sentence"] & ~is_out,
        known=questions["known"].mask(is_out, ABSENT),
    )

    reasons = of_unit.reindex(judgments["unit"]).to_numpy()
    gone = judgments.assign(exclusion=pd.array(reasons, dtype="str"))[reasons != ""]
    kept, parts = _split(judgments[reasons == ""], annulments, asked, versions)
    return Annulled(
        questions, _with_rereadings(kept, gone), pd.concat([gone, parts], ignore_index=True)
    )


def _split(
    judgments: pd.DataFrame,
    annulments: Annulments,
    asked: Mapping[int, list[tuple[int | None, int | None]]],
    versions: Mapping[int, int],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The answers that stand, and the others, of judgments whose unit is in force."""
    standing, rows, parts = {}, [], []
    columns = ["judgment", "unit", "batch", "speech", "answers"]
    mixed = judgments.loc[judgments["unit"].isin(asked), columns]
    for row, judgment, unit, batch, speech, letters in mixed.itertuples():
        why = annulments.of_answers(
            asked[unit], batch=batch, speech=speech, version=versions.get(judgment)
        )
        for reason in sorted(set(why) - {""}):
            standing[row] = letters_with("", letters, why)
            rows.append(row)
            parts.append((letters_with(reason, letters, why), reason))
    annulled = judgments.loc[rows].copy()
    if standing:
        annulled[["answers", "exclusion"]] = parts
        judgments = judgments.copy()
        judgments.loc[list(standing), "answers"] = list(standing.values())
    return judgments.reset_index(drop=True), annulled


def _with_rereadings(judgments: pd.DataFrame, gone: pd.DataFrame) -> pd.DataFrame:
    """Someone who read a speech in a void batch is quick on it, but is not rushing."""
    if gone.empty:
        return judgments.assign(is_rereading=False)
    reader = ["member", "speech"]
    first_read = gone.dropna(subset="seconds").groupby(reader)["judgment"].min().rename("first")
    first = judgments[reader].join(first_read, on=reader)["first"]
    return judgments.assign(is_rereading=first < judgments["judgment"])
