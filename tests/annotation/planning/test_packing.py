from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.planning.packing import HiddenTest, plan_units


def plan(pairs, mentioned=0, unmentioned=0, *, max_claims=20, hidden_tests=2, used=None):
    material = [HiddenTest(f"no{n}", False) for n in range(unmentioned)]
    material += [HiddenTest(f"yes{n}", True) for n in range(mentioned)]
    return plan_units(
        range(pairs),
        material,
        max_claims=max_claims,
        hidden_tests=hidden_tests,
        used=Counter() if used is None else used,
    )


@pytest.mark.parametrize(
    ("pairs", "material", "shape"),
    [
        (18, 9, [(18, 2)]),
        (19, 9, [(10, 2), (9, 2)]),
        (19, 1, [(19, 1)]),
        (20, 0, [(20, 0)]),
        (21, 0, [(11, 0), (10, 0)]),
        (30, 3, [(15, 2), (15, 1)]),
        (66, 9, [(17, 2), (17, 2), (16, 2), (16, 2)]),
        (66, 2, [(17, 1), (17, 1), (16, 1), (16, 1)]),
    ],
)
def test_shapes_worked_by_hand(pairs, material, shape):
    assert [(len(u.pairs), len(u.tests)) for u in plan(pairs, unmentioned=material)] == shape


def test_each_unit_mixes_the_two_answers_where_both_exist():
    for unit in plan(40, mentioned=3, unmentioned=8):
        assert {test.side for test in unit.tests} == {True, False}


def test_single_tests_alternate_across_speeches():
    used = Counter()
    speeches = [plan(5, 2, 2, hidden_tests=1, used=used) for _ in range(4)]
    assert [unit.tests[0].side for [unit] in speeches] == [True, False, True, False]


@given(st.data(), st.integers(1, 70), st.integers(3, 20), st.integers(0, 2))
def test_every_plan_is_even_complete_and_repeats_only_when_it_must(data, count, most, hidden):
    known_pairs = data.draw(st.sets(st.integers(0, count - 1), max_size=6))
    material = [
        HiddenTest(number, data.draw(st.booleans()), pair)
        for number, pair in enumerate([*known_pairs, *[None] * data.draw(st.integers(0, 9))])
    ]
    units = plan_units(range(count), material, max_claims=most, hidden_tests=hidden, used=Counter())

    tests = [test for unit in units for test in unit.tests]
    asked = [pair for unit in units for pair in unit.pairs]
    assert sorted(asked + [t.pair for t in tests if t.pair is not None]) == list(range(count))
    sizes = [len(unit.pairs) + len(unit.tests) for unit in units]
    assert 0 < min(sizes) <= max(sizes) <= min(most, min(sizes) + 1)
    least = 1 if material and hidden else 0
    assert all(least <= len(unit.tests) <= hidden for unit in units)
    distinct = {test.material for test in tests}
    if len(distinct) < len(tests):
        assert len(distinct) == len(material)
        assert all(len(unit.tests) == 1 for unit in units)


@given(count=st.integers(1, 70), most=st.integers(3, 20), data=st.data())
def test_units_in_order_hold_consecutive_pairs_with_their_own_tests(count, most, data):
    places = data.draw(st.lists(st.integers(0, count - 1), unique=True, max_size=9))
    places += [None] * data.draw(st.integers(0, 3))
    material = [HiddenTest(n, n % 3, place, place) for n, place in enumerate(places)]
    order = data.draw(st.permutations(range(count)))
    ranks = {pair: rank for rank, pair in enumerate(order)}
    units = plan_units(
        range(count), material, max_claims=most, hidden_tests=2, used=Counter(), ranks=ranks
    )
    runs = [[*u.pairs, *(t.pair for t in u.tests if t.pair is not None)] for u in units]
    assert [pair for run in runs for pair in sorted(run, key=ranks.get)] == order
    tests = [test.material for unit in units for test in unit.tests]
    assert len(tests) == len(set(tests))
    for unit, run in zip(units, runs, strict=True):
        assert len(unit.pairs) + len(unit.tests) <= most
        assert min(len({*run} & {*places}), 2) <= len(unit.tests) <= 2


def test_tests_of_several_sides_are_spread_over_a_batch():
    used = Counter()
    for _ in range(5):
        material = [HiddenTest(side, side) for side in range(5)]
        plan_units(range(6), material, max_claims=20, hidden_tests=2, used=used)
    assert used == dict.fromkeys(range(5), 2)
