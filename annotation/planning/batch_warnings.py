"""What is weak about a batch's tests, and what it leaves out."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from annotation.models import Batch, KnownAnswer, Scheme, Speech
from annotation.planning.packing import UnitPlan
from annotation.planning.quiz_plans import QuizUnitPlan
from annotation.wording import plural, some_of

WorkPlans = dict[Speech, list[UnitPlan[KnownAnswer]]]


def textless_warnings(keys: list[str]) -> list[str]:
    if not keys:
        return []
    speeches = plural(len(keys), "speech is", "speeches are")
    return [f"{speeches} left out, since a recording alone has no sentences ({some_of(keys)})."]


def quiz_warnings(batch: Batch, test_units: list[QuizUnitPlan]) -> list[str]:
    warnings = []
    too_few = f"There is material for only {plural(len(test_units), 'test question')}"
    if 0 < len(test_units) <= batch.project.quiz_units:
        warnings.append(
            f"{too_few}, so none is left to mix into the work after the quiz, and someone who "
            "opens a second account gets the same quiz again. Load tests for more speeches."
        )
    elif len(test_units) < 2 * batch.quiz_units:
        warnings.append(
            f"{too_few}, so someone who opens a second account gets some of the same quiz again. "
            "Load tests for more speeches."
        )
    sides = batch.project.task.sides
    if len({sides[known.answer] for plan in test_units for known in plan.tests}) == 1:
        warnings.append(
            "Every test question has one and the same answer, so always giving it passes the "
            "quiz. Load tests with other answers."
        )
    return warnings


def hidden_test_warnings(batch: Batch, plans: WorkPlans, revealed: Collection[int]) -> list[str]:
    """`revealed` are the speeches that gave known answers to test questions."""
    speeches_with = defaultdict(list)
    for speech, of_speech in plans.items():
        for problem in _weaknesses(batch, speech, of_speech, is_revealed=speech.pk in revealed):
            speeches_with[problem].append(speech.key)
    return [
        f"{plural(len(keys), 'speech has', 'speeches have')} {problem} ({some_of(keys)}). {remedy}."
        for (problem, remedy), keys in speeches_with.items()
    ]


def _weaknesses(
    batch: Batch, speech: Speech, plans: list[UnitPlan[KnownAnswer]], *, is_revealed: bool
) -> Iterator[tuple[str, str]]:
    """Each with its remedy."""
    task = batch.project.task
    tests = [test for plan in plans for test in plan.tests]
    opposing = (
        ", or topic claims of the opposing stance" if task.absent_key and speech.stance else ""
    )
    if not tests and is_revealed:
        yield (
            "no hidden test, since test questions reveal the known answers",
            "Load tests for speeches outside the batch, which the quiz takes first",
        )
    elif not tests:
        yield (
            "no test material that would pass for an ordinary claim, and so no hidden test",
            f"Load tests{opposing}",
        )
    elif not all(plan.tests for plan in plans):
        yield "a unit without a hidden test", "Load tests for claims from all parts of the list"
    if len({test.side for test in tests}) == 1:
        answer = task.answer_for(task.side_of(test.material.answer) for test in tests)
        if not task.has_positive:
            wanted = "with other answers"
        elif task.is_positive(answer):
            wanted = f"that are not {task.positive_name}{opposing}"
        else:
            sentence = ", each with its sentence" if batch.scheme == Scheme.SENTENCE else ""
            wanted = f"that are {task.positive_name}{sentence}"
        yield (
            f'only tests that always answering "{task.captions[answer]}" passes',
            f"Load tests {wanted}",
        )
    if len({test.material.fingerprint for test in tests}) < len(tests):
        yield "fewer tests than units, so a test repeats and may be noticed", "Load more tests"
