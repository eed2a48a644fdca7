"""A project's units, questions and judgments at one moment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.models import Unit
from annotation.planning.rounds import RoundReview
from annotation.snapshots.frames import ABSENT
from annotation.task.definition import Task

_ABOVE_ANY_ID = 2**36


@dataclass(frozen=True)
class Snapshot:
    task: Task  # A label's code is its place in `answer_keys`.
    units: pd.DataFrame  # Indexed by id, oldest first.
    questions: pd.DataFrame  # By unit and position. See `described`.
    judgments: pd.DataFrame  # Oldest first; imported votes were collected before any of ours.
    answers: pd.DataFrame  # See `answers_in`.
    known_pairs: pd.DataFrame  # Candidate pairs that have a stated answer.
    settled: pd.DataFrame  # Pairs that the work has settled, and that are tests in force.
    annulled: pd.DataFrame  # Void, withdrawn and outdated answers, which `judgments` lacks.

    def asked(self, column: str, answers: pd.DataFrame) -> NDArray[Any]:
        """A column of the questions, for each of these answers."""
        return np.asarray(self.questions[column].to_numpy()[answers["question"]])

    def without_tests(self, retired: Collection[int]) -> "Snapshot":
        """As it will be once the tests are retired."""
        known = self.questions["known"].mask(self.questions["test"].isin(retired), ABSENT)
        return replace(
            self,
            questions=self.questions.assign(known=known),
            answers=self.answers.assign(known=known.to_numpy()[self.answers["question"]]),
            known_pairs=self.known_pairs[~self.known_pairs["test"].isin(retired)],
            settled=self.settled[~self.settled["test"].isin(retired)],
        )

    def with_round(self, review: RoundReview) -> "Snapshot":
        """As it will be once the review is applied, but for the new units' ids and tests."""
        units = self.units.copy()
        units.loc[list(review.stranded), "quota"] = 0
        if not review.new_units:
            return replace(self, units=units)
        planned = dict(enumerate(review.new_units, start=units.index.max() + 1))
        of_batch = units[(units["batch"] == review.batch.pk) & (units["kind"] == Unit.Kind.WORK)]
        new = of_batch.iloc[[0] * len(planned)].set_axis(pd.Index(list(planned), name="unit"))
        new["is_withdrawn"] = False
        new[["speech", "round", "quota"]] = [
            (unit.speech_id, unit.round, unit.quota) for unit, _ in planned.values()
        ]
        claims = pd.DataFrame(
            [(unit, ask.pair) for unit, of in planned.items() for ask in of.asks if not ask.test],
            columns=["unit", "pair"],
        ).assign(
            test=ABSENT,
            sentence_start=ABSENT,
            sentence_end=ABSENT,
            known=np.int8(ABSENT),
            is_omitted=False,
        )
        return replace(
            self,
            units=pd.concat([units, new]),
            questions=pd.concat([self.questions, described(claims, new)], ignore_index=True),
        )

    def of_batches(self, batches: Sequence[int]) -> "Snapshot":
        return self._of_units(self.units[self.units["batch"].isin(batches)])

    def of_speeches(self, speeches: Sequence[int]) -> "Snapshot":
        return self._of_units(self.units[self.units["speech"].isin(speeches)])

    def _of_units(self, units: pd.DataFrame) -> "Snapshot":
        questions = self.questions[self.questions["unit"].isin(units.index)].reset_index(drop=True)
        judgments = self.judgments[self.judgments["unit"].isin(units.index)].reset_index(drop=True)
        known_pairs = self.known_pairs[self.known_pairs["pair"].isin(questions["pair"])]
        answers = answers_in(judgments, questions, self.task)
        annulled = self.annulled[self.annulled["unit"].isin(units.index)].reset_index(drop=True)
        return Snapshot(
            self.task, units, questions, judgments, answers, known_pairs, self.settled, annulled
        )


def described(questions: pd.DataFrame, units: pd.DataFrame) -> pd.DataFrame:
    """Add what each question asks.

    `is_claim` marks those whose answers vote on a pair, and `is_sentence` those that vote on one
    sentence of it. `item` is a pair's id, a larger number for a sentence of a pair, and negative
    for a test.
    """
    is_test, of_sentence = questions["test"] != ABSENT, questions["sentence_start"] != ABSENT
    votes = questions["unit"].isin(units.index[units["kind"] == Unit.Kind.WORK]) & ~is_test
    sentence = (questions["sentence_start"] + 1) * _ABOVE_ANY_ID
    return questions.assign(
        is_claim=votes & ~of_sentence,
        is_sentence=votes & of_sentence,
        item=(questions["pair"] + sentence).mask(is_test, -questions["test"] - sentence),
    )


def place_of_item(item: int) -> tuple[int, int | None]:
    """The pair behind an `item` that is no test, and the start of its sentence if it has one."""
    sentence, pair = divmod(item, _ABOVE_ANY_ID)
    return pair, sentence - 1 if sentence else None


def answers_in(judgments: pd.DataFrame, questions: pd.DataFrame, task: Task) -> pd.DataFrame:
    """A row per answer, oldest first. `row` and `question` are places in the two frames.

    There are millions, so it has only those of the question's columns that most readers need.
    """
    lengths = judgments["answers"].str.len().to_numpy(np.int32)
    letters = np.frombuffer("".join(judgments["answers"].tolist()).encode(), dtype=np.uint8)
    code_of_letter = np.full(128, ABSENT, dtype=np.int8)
    code_of_letter[list(map(ord, task.key_of_letter))] = range(len(task.answers))
    label = code_of_letter[letters]
    row = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    first_letter = np.cumsum(lengths) - lengths
    first_question = np.searchsorted(questions["unit"], judgments["unit"])
    offset = (first_question - first_letter).astype(np.int32)
    question = offset[row] + np.arange(len(letters), dtype=np.int32)
    given = label != ABSENT
    row, question = row[given], question[given]
    columns = {
        "row": row,
        "question": question,
        "member": judgments["member"].to_numpy()[row],
        "label": label[given],
    }
    for name in ("item", "known", "is_claim", "is_sentence"):
        columns[name] = questions[name].to_numpy()[question]
    return pd.DataFrame(columns, copy=False)
