"""Marks test questions, and says when a member gets one instead of work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from annotation import world
from annotation.db.chunks import in_chunks
from annotation.models import Assignment, Audience, Batch, Judgment, Member, Question, Unit
from annotation.people.households import Cause, sharers
from annotation.serving.marking import is_marked, passes
from annotation.serving.served_unit import served_unit_of
from annotation.serving.skips import IS_CHARGED
from annotation.stock_sentences import as_told
from annotation.task.definition import UNANSWERED, Task

SKIP_WARNING = gettext_noop(
    "If you skip this unit, you cannot pass the quiz: it has too few others to give you. The "
    "work will then be closed to you, unless an admin lets you in."
)


@dataclass
class QuizRecord:
    """How a member did on all the test questions of a project. Retired tests do not count."""

    units: int = 0
    units_passed: int = 0
    claims: int = 0
    claims_passed: int = 0
    has_finished_quiz: bool = False

    @property
    def accuracy(self) -> float | None:
        return self.claims_passed / self.claims if self.claims else None

    def is_under(self, least: float) -> bool:
        return self.accuracy is not None and self.accuracy < least

    def fails(self, least: float) -> bool:
        return self.has_finished_quiz and self.is_under(least)


def quiz_records(
    task: Task, judgments: QuerySet[Judgment], *, forgiven: Collection[int] = ()
) -> dict[int, QuizRecord]:
    """By member. `forgiven` are tests that are about to be retired."""
    of_tests = judgments.filter(unit__kind=Unit.Kind.TEST, unit__is_withdrawn=False)
    known = defaultdict(list)
    for unit, position, test, answer in Question.objects.filter(
        is_marked(task.absent_key), unit__in=of_tests.values("unit")
    ).values_list("unit", "position", "test", "test__answer"):
        if test not in forgiven:
            known[unit].append((position, answer))
    records: dict[int, QuizRecord] = defaultdict(QuizRecord)
    for member, unit, letters, quiz_units in of_tests.order_by("pk").values_list(
        "member", "unit", "answers", "unit__batch__quiz_units"
    ):
        marks = [
            passes(task, task.key_of_letter[letters[at]], right)
            for at, right in known[unit]
            if letters[at] != UNANSWERED
        ]
        record = records[member]
        record.units += 1
        record.units_passed += all(marks)
        record.claims += len(marks)
        record.claims_passed += sum(marks)
        record.has_finished_quiz |= record.units >= quiz_units
    return dict(records)


def record_of(member: Member) -> QuizRecord:
    records = quiz_records(member.project.task, member.judgments.all())
    return records.get(member.pk, QuizRecord())


def shut_out_among(
    members: Sequence[Member], batches: Sequence[Batch], forgiven: Collection[int] = ()
) -> set[int]:
    """Those of a project's members whom test questions keep from the crowd's work.

    It does not wait for a refresh, and takes a few queries however many they are.
    """
    with_quiz = [batch for batch in batches if batch.quiz_units]
    tested = [member.pk for member in members if not _is_exempt(member)]
    if not with_quiz or not tested:
        return set()
    project = members[0].project
    least = project.min_test_accuracy
    theirs = Q(member=tested[0]) if len(tested) == 1 else Q(member__project=project)
    found = quiz_records(project.task, Judgment.objects.filter(theirs), forgiven=forgiven)
    records = defaultdict(QuizRecord, found)
    failed = {pk for pk in tested if records[pk].fails(least)}
    unfinished = [pk for pk in tested if not records[pk].has_finished_quiz]
    skipped = _skipped_tests(Assignment.objects.filter(theirs))
    skips = Counter(skipped.values_list("member", flat=True) if unfinished else ())
    at_risk = [pk for pk in unfinished if _fails_unfinished(records[pk], least, skips=skips[pk])]
    for some in in_chunks(at_risk):
        none_left = (~Exists(_unseen(OuterRef(OuterRef("pk")), of, forgiven)) for of in with_quiz)
        failed.update(Member.objects.filter(*none_left, pk__in=some).values_list("pk", flat=True))
    return failed


def _fails_unfinished(record: QuizRecord, least: float, *, skips: int) -> bool:
    """The verdict once no test question is left for someone who has not finished the quiz."""
    return record.is_under(least) or _are_too_many(skips, answered=record.units)


def skip_warning(assignment: Assignment) -> str:
    """Empty unless this skip would shut them out, however well they did on the rest of the quiz."""
    member, unit = assignment.member, assignment.unit
    if unit.kind != Unit.Kind.TEST or assignment.is_finished or _is_exempt(member):
        return ""
    record = record_of(member)
    if record.has_finished_quiz or assignment.recalled_at:
        return ""
    speeches_left = {
        speech
        for batch in member.project.batches.filter(state__in=Batch.LIVE, quiz_units__gt=0)
        for speech in _unseen(member.pk, batch).values_list("speech", flat=True)
    } - {unit.speech_id}
    answered = record.units + len(speeches_left)
    if speeches_left and answered >= unit.batch.quiz_units:
        return ""
    has_failed = not speeches_left and record.is_under(member.project.min_test_accuracy)
    skips = _skips_of(member) + (0 if assignment.skips_free else 1)
    return gettext(SKIP_WARNING) if has_failed or _are_too_many(skips, answered=answered) else ""


def _is_exempt(member: Member) -> bool:
    return Audience.CROWD in (*member.vouched_for, *member.probation)


def _skips_of(member: Member) -> int:
    return _skipped_tests(member.assignments.all()).count()


def _skipped_tests(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return assignments.filter(IS_CHARGED, unit__kind=Unit.Kind.TEST, unit__is_withdrawn=False)


def _are_too_many(skips: int, *, answered: int) -> bool:
    """Skipping half of the quiz or more must not be a way in."""
    return skips >= max(answered, 1)


def test_unit_due(member: Member, batch: Batch) -> int | None:
    """The test question to give instead of the batch's next unit, if it is time for one."""
    taken = member.assignments.filter(
        closes_speech=True, unit__kind=Unit.Kind.TEST, unit__is_withdrawn=False
    )
    states = list(taken.filter(unit__batch=batch).values_list("unit", "state"))
    begun = [unit for unit, state in states if state == Assignment.State.EXPIRED]
    if begun and (resumed := _unseen(member.pk, batch).filter(pk__in=begun).first()):
        return resumed.pk
    answered = sum(state == Assignment.State.SUBMITTED for _, state in states)
    if answered >= batch.most_test_units:
        return None
    has_finished_quiz = answered >= batch.quiz_units or record_of(member).has_finished_quiz
    if has_finished_quiz and world.chance().random() >= member.project.test_unit_share:
        return None
    return _draw(member, batch, may_repeat=not has_finished_quiz)


def _draw(member: Member, batch: Batch, *, may_repeat: bool) -> int | None:
    """From the whole pool, and if possible one that nobody at their address or payee has had."""
    unseen = dict(_unseen(member.pk, batch).order_by("pk").values_list("pk", "speech"))
    theirs = Assignment.objects.filter(member__in=sharers(member.pk), unit__kind=Unit.Kind.TEST)
    times_shown = Counter(theirs.values_list("unit__speech", flat=True))
    fewest = min((times_shown[speech] for speech in unseen.values()), default=None)
    if fewest is None or (fewest and not may_repeat):
        return None
    return world.chance().choice([pk for pk in unseen if times_shown[unseen[pk]] == fewest])


def given_repeats(batches: QuerySet[Batch]) -> int:
    """How many members were given a test question after someone at their address or payee."""
    pool = Unit.objects.filter(batch__in=batches.filter(quiz_units__gt=0), kind=Unit.Kind.TEST)
    given = Assignment.objects.filter(unit__in=pool)
    given = given.filter(member__households__cause__in=(Cause.ADDRESS, Cause.PAYEE))
    seen: set[tuple[str, int]] = set()
    repeating = set()
    for member, digest, speech in given.order_by("pk").values_list(
        "member", "member__households__digest", "unit__speech"
    ):
        if (digest, speech) in seen:
            repeating.add(member)
        seen.add((digest, speech))
    return len(repeating)


def _unseen(member: int | OuterRef, batch: Batch, forgiven: Collection[int] = ()) -> QuerySet[Unit]:
    """Test questions on speeches that the member has never been shown, or has left unfinished."""
    shown = Assignment.objects.filter(member=member, unit__speech=OuterRef("speech")).exclude(
        unit=OuterRef("pk"), state=Assignment.State.EXPIRED
    )
    marked = Question.objects.filter(is_marked(batch.project.task.absent_key), unit=OuterRef("pk"))
    in_force = marked.exclude(test__in=forgiven)
    return batch.units.filter(
        Exists(in_force), ~Exists(shown), kind=Unit.Kind.TEST, is_withdrawn=False
    )


def entry_quiz_step(assignment: Assignment) -> int | None:
    """Which question of the entry quiz this is. Later test questions are not announced."""
    if assignment.unit.kind != Unit.Kind.TEST:
        return None
    record = record_of(assignment.member)
    return None if record.has_finished_quiz else record.units + 1


@dataclass(frozen=True)
class Correction:
    key: str
    text: str
    sentence: str
    given: str
    answer: str
    reason: str
    is_right: bool


def corrections_of(assignment: Assignment) -> list[Correction] | None:
    """The known answers of a submitted test question. Anything else has none."""
    if assignment.unit.kind != Unit.Kind.TEST or assignment.state != Assignment.State.SUBMITTED:
        return None
    served = served_unit_of(assignment)
    task, letters = served.task, Judgment.objects.get(assignment=assignment).answers
    known = assignment.unit.questions.filter(is_marked(task.absent_key))
    corrections = {}
    for position, answer, reason in known.values_list("position", "test__answer", "test__reason"):
        if letters[position] != UNANSWERED:
            line, given = served.in_stored_order[position], task.key_of_letter[letters[position]]
            corrections[position] = Correction(
                key=line.key,
                text=line.text,
                sentence=line.sentence,
                given=given,
                answer=answer if answer in served.labels else task.side_of(answer),
                reason=as_told(reason),
                is_right=passes(task, given, answer),
            )
    if served.is_in_order:
        return [corrections[position] for position in sorted(corrections)]
    return sorted(corrections.values(), key=lambda correction: correction.key)
