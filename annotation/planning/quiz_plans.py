"""Chooses the test units of a batch that has a quiz."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, zip_longest

from annotation import world
from annotation.errors import InputError
from annotation.models import Batch, KnownAnswer, Pair, Project, Scheme, Speech
from annotation.planning.hidden_tests import ASSUMED, MaterialFinder
from annotation.planning.packing import runs_of
from annotation.task.definition import Task

# Enough to judge by, while a speech with many known answers keeps some for its hidden tests.
KNOWN_ANSWERS_PER_UNIT = 6
# A speech that keeps its hidden tests is a test question only if it has this many answers besides.
FEWEST_TO_SPARE = 4
# The pool is enough for so many accounts of one person, even if that costs some hidden tests.
QUIZZES_IN_POOL = 4

# The id and the fingerprint of each.
PairsBySpeech = dict[int, list[tuple[int, str]]]


@dataclass(frozen=True)
class QuizUnitPlan:
    speech: Speech
    tests: list[KnownAnswer]
    filler: list[int]  # Pairs that make it look like work. Their answers are ignored.
    twins: dict[str, int]  # The speech's pairs, by their fingerprints.


@dataclass(frozen=True)
class QuizPlan:
    pool: list[QuizUnitPlan]
    most_each: int  # How many of them one annotator may get.


def plan_quiz(
    batch: Batch, finder: MaterialFinder, *, work_speeches: Collection[int], work_units: int
) -> QuizPlan:
    """A test question for every speech with known answers to give.

    An answer that is revealed is lost as a hidden test, so only the first few speeches give all of
    theirs. One annotator's test questions take at most half of the batch's speeches beyond the
    entry quiz, since each bars its speech as work.
    """
    project, task = batch.project, batch.project.task
    speeches = project.speeches.filter(withdrawn_at=None)
    if batch.scheme == Scheme.SENTENCE:
        speeches = speeches.exclude(text="")
    material = {
        speech: tests
        for speech in speeches.defer("text", "cues").order_by("pk")
        if (tests := _by_turns(task, finder.for_test_unit(speech)))
    }
    if not material:
        raise InputError(
            "A quiz needs claims with known answers. Load a tests file, or make tests from the "
            "pairs on which an expert batch was unanimous."
        )
    ranked = sorted(
        material, key=lambda s: (s.pk in work_speeches, -len(_mixed(task, material[s])))
    )
    outside = sum(speech.pk not in work_speeches for speech in ranked)
    wanted = project.quiz_units + math.ceil(project.test_unit_share * work_units)
    # With every speech in their quiz, whoever passed it would have no work.
    room = min(
        max(project.quiz_units, outside + len(work_speeches) // 2), outside + len(work_speeches) - 1
    )
    if not room:
        raise InputError(
            "A quiz needs a second speech: nobody works on the one they are tested on."
        )
    pairs = _pairs_by_speech(project)
    giving_all = min(max(wanted, QUIZZES_IN_POOL * project.quiz_units), room)
    chosen = {speech: _mixed(task, material[speech]) for speech in ranked[:giving_all]}
    for speech in ranked[giving_all:]:
        kept = project.hidden_tests * math.ceil(len(pairs[speech.pk]) / project.max_claims)
        spare = _mixed(task, material[speech][kept:])
        is_checked = any(known.origin != ASSUMED for known in spare)
        if is_checked and (len(spare) >= FEWEST_TO_SPARE or not kept):
            chosen[speech] = spare
    return QuizPlan(_filled(batch, chosen, pairs), min(wanted, room, len(chosen)))


def _by_turns(task: Task, material: list[KnownAnswer]) -> list[KnownAnswer]:
    by_side = (
        [known for known in material if task.sides[known.answer] == side]
        for side in reversed(range(task.n_sides))
    )
    return [known for known in chain.from_iterable(zip_longest(*by_side)) if known]


def _mixed(task: Task, by_turns: list[KnownAnswer]) -> list[KnownAnswer]:
    """At most half and one more of any side where it can, so that one answer throughout fails."""
    sides = Counter(task.sides[known.answer] for known in by_turns)
    longest = 2 * (len(by_turns) - max(sides.values(), default=0)) + 1
    size = KNOWN_ANSWERS_PER_UNIT if longest == 1 else min(longest, KNOWN_ANSWERS_PER_UNIT)
    return by_turns[:size]


def _pairs_by_speech(project: Project) -> PairsBySpeech:
    pairs = defaultdict(list)
    of_speeches = Pair.objects.in_use().filter(speech__project=project).order_by("place", "pk")
    for speech_id, pk, fingerprint in of_speeches.values_list("speech", "pk", "fingerprint"):
        pairs[speech_id].append((pk, fingerprint))
    return pairs


def _filled(
    batch: Batch, material: dict[Speech, list[KnownAnswer]], pairs: PairsBySpeech
) -> list[QuizUnitPlan]:
    plans, most = [], batch.project.max_claims
    for speech, tests in material.items():
        twins = {fingerprint: pk for pk, fingerprint in pairs[speech.pk]}
        shown = pairs[speech.pk]
        if batch.is_in_order and shown:
            run = _run_with_most(tests, shown, most)
            shown = [(pk, fingerprint) for pk, fingerprint in shown if pk in run]
            tests = [
                of for of in tests if of.fingerprint not in twins or twins[of.fingerprint] in run
            ]
        tests = tests[:most]
        taken = {known.fingerprint for known in tests}
        filler = [pk for pk, fingerprint in shown if fingerprint not in taken]
        world.chance().shuffle(filler)
        plans.append(QuizUnitPlan(speech, tests, filler[: most - len(tests)], twins))
    return plans


def _run_with_most(tests: list[KnownAnswer], pairs: list[tuple[int, str]], most: int) -> list[int]:
    """Work in order comes in runs of consecutive pairs, and a test question must look like work."""
    known = {test.fingerprint for test in tests}
    tested = {pk for pk, fingerprint in pairs if fingerprint in known}
    runs = runs_of([pk for pk, _ in pairs], math.ceil(len(pairs) / most))
    return max(runs, key=lambda run: len(tested.intersection(run)))
