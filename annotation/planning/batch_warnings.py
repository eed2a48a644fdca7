"""What is weak about a batch's tests."""

from collections import defaultdict

from annotation.labels import NO_MENTION
from annotation.models import Batch, KnownAnswer, Scheme, Speech
from annotation.planning.packing import UnitPlan
from annotation.planning.quiz_plans import QuizUnitPlan
from annotation.wording import plural, some_of

WorkPlans = dict[Speech, list[UnitPlan[KnownAnswer]]]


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
    if len({known.answer == NO_MENTION for plan in test_units for known in plan.tests}) == 1:
        warnings.append(
            "Every test question has one and the same answer, so always giving it passes the "
            "quiz. Load tests of both kinds."
        )
    return warnings


def hidden_test_warnings(batch: Batch, plans: WorkPlans) -> list[str]:
    speeches_with = defaultdict(list)
    for speech, of_speech in plans.items():
        tests = [test for plan in of_speech for test in plan.tests]
        answers = {test.mentioned for test in tests}
        if not tests:
            problem = (
                "no test material, so their units have no hidden test. "
                "Load tests, or topic claims of the opposing stance"
            )
        elif answers == {False}:
            problem = (
                'only tests whose answer is "No mention", which always giving that answer passes. '
                "Load tests that are mentioned"
            )
            if batch.scheme == Scheme.SENTENCE:
                problem += ", each with its sentence"
        elif answers == {True}:
            problem = (
                'only tests whose answer is "mentioned", which always giving that answer passes. '
                "Load tests that are not mentioned, or topic claims of the opposing stance"
            )
        else:
            problem = ""
        speeches_with[problem].append(speech.key)
        if len({test.material.fingerprint for test in tests}) < len(tests):
            repeats = (
                "fewer tests than units, so a test repeats and may be noticed. Load more tests"
            )
            speeches_with[repeats].append(speech.key)
    return [
        f"{plural(len(keys), 'speech has', 'speeches have')} {problem} ({some_of(keys)})."
        for problem, keys in speeches_with.items()
        if problem
    ]
