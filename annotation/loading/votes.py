"""Plans votes collected earlier, as judgments in a closed batch of their own."""

import math
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from annotation.loading.answers import AnswerRow, checked_answers
from annotation.loading.draft import Ballots, Draft
from annotation.loading.report import Place, Report
from annotation.models import Batch, Judgment, Member, Question, Unit
from annotation.tables import Table
from annotation.task.definition import ALL_LABELS, UNANSWERED, YES_OR_NO, Task
from annotation.wording import plural, some_of


def plan_votes(draft: Draft, table: Table, audience: str, report: Report) -> None:
    if draft.voter_rules.is_simulated:
        report.fault(Place(table.name, None), "real votes cannot join a simulated crowd's.")
    answers = checked_answers(draft, table, "annotator", report)
    erased = draft.voter_rules.erased_names
    names = table.frame["annotator"].unique() if erased else ()
    if gone := {name for name in names if Member.digest_of_name(name) in erased}:
        report.warnings.append(f"Left out the votes of {plural(len(gone), 'erased annotator')}.")
        answers = (answer for answer in answers if answer.name not in gone)
    ballots = _new_ballots(answers, draft.imported, draft.project.task, report)
    if not ballots or report.faults:
        return
    _plan_batch(draft, audience, _units_of(draft, ballots), ballots, report)
    report.added["votes"] += sum(map(len, ballots.values()))


def _new_ballots(
    answers: Iterable[AnswerRow], imported: Ballots, task: Task, report: Report
) -> Ballots:
    ballots: Ballots = defaultdict(dict)
    for place, pair, name, label in answers:
        letter = task.letter_of[label]
        known = imported.get(pair, {}).get(name) or ballots[pair].setdefault(name, letter)
        if known != letter:
            report.fault(
                place,
                f'{name} has already voted "{task.key_of_letter[known]}" on this pair, in this '
                "file or an earlier one. A vote is never changed: remove one of the two rows, or "
                "void the earlier file's batch.",
            )
    return ballots


class _VotedUnit(NamedTuple):
    speech: int
    pairs: list[int]
    voters: list[str]


def _units_of(draft: Draft, ballots: Ballots) -> list[_VotedUnit]:
    by_speech = defaultdict(list)
    for pair, name in draft.pair_names.items():
        if pair in ballots:
            by_speech[name.speech].append(pair)
    units = []
    for speech, of_speech in by_speech.items():
        count = math.ceil(len(of_speech) / draft.project.max_claims)
        for start in range(count):
            pairs = of_speech[start::count]
            voters = sorted({name for pair in pairs for name in ballots[pair]})
            units.append(_VotedUnit(speech, pairs, voters))
    return units


def _plan_batch(
    draft: Draft, audience: str, units: list[_VotedUnit], ballots: Ballots, report: Report
) -> None:
    draft.voters = {name for unit in units for name in unit.voters}
    members = _member_ids(draft, sorted(draft.voters), report)
    set_aside = draft.voter_rules.set_aside
    batch = Batch(
        project=draft.project,
        name=_free_name(f"imported-{audience}", draft.batch_names),
        audience=audience,
        state=Batch.State.CLOSED,
        imported=True,
        labels=_label_set(draft.project.task, ballots),
        quota=max(len(unit.voters) for unit in units),
        price=Decimal(0),
    )
    draft.rows.create([batch])
    unit_ids = draft.rows.new_ids(Unit, len(units))
    unit_columns = {
        "id": unit_ids,
        "speech_id": [unit.speech for unit in units],
        # Each unit's quota is the judgments it came with, so that none of them is surplus.
        "quota": [len(unit.voters) for unit in units],
        "counted": [sum(name not in set_aside for name in unit.voters) for unit in units],
    }
    draft.rows.add(Unit, unit_columns, batch_id=batch.pk)

    questions: dict[str, list[object]] = defaultdict(list)
    judgments: dict[str, list[object]] = defaultdict(list)
    for unit_id, (_, pairs, voters) in zip(
        report.track(unit_ids, "Storing votes"), units, strict=True
    ):
        questions["unit_id"] += [unit_id] * len(pairs)
        questions["position"] += range(len(pairs))
        questions["pair_id"] += pairs
        of_pairs = [ballots[pair] for pair in pairs]
        for name in voters:
            judgments["unit_id"].append(unit_id)
            judgments["member_id"].append(members[name])
            judgments["answers"].append("".join(one.get(name, UNANSWERED) for one in of_pairs))
            judgments["exclusion"].append(set_aside.get(name, ""))
    draft.rows.add(Question, questions)
    draft.rows.add(Judgment, judgments, project_id=draft.project.pk)


def _label_set(task: Task, ballots: Ballots) -> str:
    letters = {letter for ballot in ballots.values() for letter in ballot.values()}
    given = {task.key_of_letter[letter] for letter in letters}
    is_yes_or_no = task.any_positive and given <= set(task.offered(YES_OR_NO))
    return YES_OR_NO if is_yes_or_no else ALL_LABELS


def _member_ids(draft: Draft, names: list[str], report: Report) -> dict[str, int]:
    members = draft.members
    if ours := [name for name in names if name in members and members[name].account_id]:
        report.warnings.append(
            f"{plural(len(ours), 'name in the votes is', 'names in the votes are')} taken to be "
            f"the project's member of that name ({some_of(ours)})."
        )
    new = [
        Member(project=draft.project, name=name, origin=Member.Origin.IMPORTED)
        for name in names
        if name not in members
    ]
    draft.rows.create(new)
    return {member.name: member.pk for member in (*members.values(), *new)}


def _free_name(name: str, taken: set[str]) -> str:
    candidates = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)
