"""Splits one speech's claims into units and hides tests among them. No database is involved."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Generic, TypeVar

Material = TypeVar("Material")
# A pair's id -> a number that grows along its speech's claims.
Ranks = Mapping[int, int]


@dataclass(frozen=True, eq=False)
class HiddenTest(Generic[Material]):
    material: Material
    side: int  # Of its answer.
    pair: int | None = None  # Set when the test is also a pair of the batch.
    twin: int | None = None  # The id of the speech's pair with its words, in any batch or none.


@dataclass(frozen=True)
class UnitPlan(Generic[Material]):
    pairs: list[int]
    tests: list[HiddenTest[Material]]


def plan_units(
    pairs: Sequence[int],
    material: Sequence[HiddenTest[Material]],
    *,
    max_claims: int,
    hidden_tests: int,
    used: Counter[int],
    ranks: Ranks | None = None,
    may_repeat: bool = True,
) -> list[UnitPlan[Material]]:
    """Use the fewest units that hold every pair once, with sizes that are nearly equal.

    `material` comes best first. `used` counts the batch's tests so far by their side, and is
    updated, so that even units with one test each come out mixed. With the pairs' `ranks`, each
    unit has consecutive pairs, and only those tests that belong among them.
    """
    if hidden_tests and max_claims <= hidden_tests:
        raise ValueError("A unit needs room for a claim beside its tests.")
    for units in count(math.ceil(len(pairs) / max_claims)):
        if ranks is not None:
            plans = _in_runs(pairs, ranks, material, units, hidden_tests, used.copy())
        else:
            dealt = _deal_tests(material, units, hidden_tests, used.copy(), may_repeat=may_repeat)
            plans = _filled_evenly(dealt, pairs)
        if all(len(plan.pairs) + len(plan.tests) <= max_claims for plan in plans):
            break
    used.update(test.side for plan in plans for test in plan.tests)
    return plans


def runs_of(pairs: Sequence[int], units: int) -> list[list[int]]:
    total = len(pairs)
    return [list(pairs[total * n // units : total * (n + 1) // units]) for n in range(units)]


def _filled_evenly(
    dealt: list[list[HiddenTest[Material]]], pairs: Sequence[int]
) -> list[UnitPlan[Material]]:
    served_as_tests = {test.pair for tests in dealt for test in tests}
    ordinary = [pair for pair in pairs if pair not in served_as_tests]
    size, larger = divmod(len(ordinary) + sum(map(len, dealt)), len(dealt))
    plans = []
    for index, tests in enumerate(dealt):
        room = size + (index < larger) - len(tests)
        plans.append(UnitPlan(ordinary[:room], tests))
        ordinary = ordinary[room:]
    return plans


def _deal_tests(
    material: Sequence[HiddenTest[Material]],
    units: int,
    rounds: int,
    used: Counter[int],
    *,
    may_repeat: bool,
) -> list[list[HiddenTest[Material]]]:
    """Every unit gets a test before any gets two; one repeats only to give a unit its first."""
    dealt: list[list[HiddenTest[Material]]] = [[] for _ in range(units)]
    unused = list(material)
    for round_number in range(rounds if len(material) > units else min(rounds, 1)):
        for tests in dealt:
            if not unused and round_number == 0 and may_repeat:
                # A repeated pair would sit in two units, so its repeat serves as a test alone.
                unused = [replace(test, pair=None) for test in material]
            if not unused:
                return dealt
            tests.append(_choose(unused, beside=tests, used=used))
            unused.remove(tests[-1])
    return dealt


def _in_runs(
    pairs: Sequence[int],
    ranks: Ranks,
    material: Sequence[HiddenTest[Material]],
    units: int,
    rounds: int,
    used: Counter[int],
) -> list[UnitPlan[Material]]:
    """A test with a place in the file's order would stand out anywhere else."""
    runs = runs_of(sorted(pairs, key=ranks.__getitem__), units)
    bounds = [-math.inf, *(ranks[run[0]] for run in runs[1:]), math.inf]
    dealt: list[list[HiddenTest[Material]]] = [[] for _ in runs]
    unused = list(material)
    for _ in range(rounds):
        for tests, start, end in zip(dealt, bounds, bounds[1:], strict=False):
            fitting = [of for of in unused if of.twin is None or start <= ranks[of.twin] < end]
            if fitting:
                tests.append(_choose(fitting, beside=tests, used=used))
                unused.remove(tests[-1])
    served_as_tests = {test.pair for tests in dealt for test in tests}
    return [
        UnitPlan([pair for pair in run if pair not in served_as_tests], tests)
        for run, tests in zip(runs, dealt, strict=True)
    ]


def _choose(
    tests: Sequence[HiddenTest[Material]],
    *,
    beside: Sequence[HiddenTest[Material]],
    used: Counter[int],
) -> HiddenTest[Material]:
    """The best of a side that the unit lacks and the batch has least of. It counts as used."""
    taken = {test.side for test in beside}
    chosen = min(tests, key=lambda test: (test.side in taken, used[test.side], -test.side))
    used[chosen.side] += 1
    return chosen
