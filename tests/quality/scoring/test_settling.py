import pytest

from aggregation.adjudication.rulings import rule
from annotation.errors import InputError
from annotation.models import KnownAnswer, Pair, Unit
from annotation.planning.known_answers import correct_test, make_tests_from_experts
from labeljury.exports import ExportRequest, export
from labeljury.refresh.running import outdate, refresh
from quality.scoring.history import judgments_of, marked
from tests.support.campaign import TOPIC, rightly, wrongly
from tests.support.crews import settled_project


def settled():
    return KnownAnswer.objects.filter(origin="settled").order_by("pk")


def in_force():
    return sorted(settled().filter(retired_at=None).values_list("speech__key", "answer"))


def score(zoo, name):
    refresh(zoo.project)
    return zoo.member(name).scores.get()


def work(zoo, name, answer):
    for _ in range(3):
        zoo.judge(name, answer)


BOTH_KINDS = [(f"s{n}", answer) for n in (1, 2, 3) for answer in ("mentioned", "no_mention")]


def test_each_unfinished_unit_gets_one_of_each_answer_and_no_more(campaign):
    zoo = settled_project(campaign)
    work(zoo, "eve", rightly)
    refresh(zoo.project)
    assert in_force() == BOTH_KINDS
    assert all(
        (rightly(test.claim) == "no_mention") == (test.answer == "no_mention") for test in settled()
    )


@pytest.mark.parametrize(
    "options",
    [{"voters": 3}, {"quota": 4}, {"min_units": 9}, {"hidden_tests": 0}, {"policy": "off"}],
    ids=["three votes", "finished", "unproven voters", "no hidden tests", "off"],
)
def test_none_is_made(campaign, options):
    settled_project(campaign, **options)
    assert in_force() == []


def test_pair_with_one_counted_dissent_is_not_settled(campaign):
    zoo = settled_project(campaign, voters=3)
    work(zoo, "eve", lambda claim: "no_mention" if claim == "Claim 3." else rightly(claim))
    work(zoo, "fay", rightly)
    # Only the third claim is left to be a mentioned test.
    for pair in Pair.objects.filter(claim_key__in=[f"c{n}" for n in range(1, 19, 2) if n != 3]):
        rule(pair=pair, label="explicit", author=zoo.member("fay").account)
    refresh(zoo.project)
    assert {answer for _, answer in in_force()} == {"no_mention"}


def test_unit_with_a_stated_test_of_one_answer_gets_only_the_other(campaign):
    tests = [(f"s{n}", "Unsaid 1.", "no_mention") for n in (1, 2, 3)]
    settled_project(campaign, load={"tests": tests})
    assert {answer for _, answer in in_force()} == {"mentioned"}


def test_they_catch_someone_who_passes_every_opposing_claim(campaign):
    opposing = [(TOPIC, "con", f"t{n}", f"Unsaid {n}.") for n in (1, 2)]
    zoo = settled_project(campaign, load={"topic_claims": opposing})
    assert in_force() == BOTH_KINDS
    work(zoo, "eve", lambda claim: wrongly(claim) if "Claim" in claim else rightly(claim))
    eve, ana = score(zoo, "eve"), score(zoo, "ana")
    assert (eve.tests, eve.tests_failed) == (12, 6)
    # Those who settled a pair are not tested on it.
    assert ana.tests == 6
    for one in (eve, ana):
        rows = marked(list(judgments_of(one.member, "crowd")))
        assert sum(row.tests for row in rows) == one.tests
        assert sum(row.tests_failed for row in rows) == one.tests_failed


@pytest.mark.parametrize("method", ["auto", "majority", "trust-weighted"])
def test_labels_and_answers_are_the_same_without_them_even_if_they_are_wrong(
    campaign, tmp_path, method
):
    zoo = settled_project(
        campaign, method=method, load={"tests": [("s1", "Unsaid 1.", "no_mention")]}
    )
    work(zoo, "eve", lambda claim: wrongly(claim) if claim == "Claim 1." else rightly(claim))
    correct_test(test=settled().filter(answer="mentioned")[0], answer="no_mention")

    def exported(name):
        outdate(zoo.project)
        export(project=zoo.project, folder=tmp_path / name, request=ExportRequest())
        return [(tmp_path / name / table).read_text() for table in ("labels.csv", "answers.csv")]

    with_them = exported("with")
    assert settled().delete()[0] == 5
    assert exported("without") == with_them


def test_one_that_most_reliable_annotators_fail_is_retired_and_not_made_again(campaign):
    zoo = settled_project(campaign, quota=9)
    faulty = settled().first()
    for name in ("eve", "fay", "gus"):
        for _ in range(3):
            assignment = zoo.take(name)
            is_its_unit = assignment.unit.speech_id == faulty.speech_id
            disputed = faulty.claim if is_its_unit else None
            zoo.submit(assignment, lambda c, at=disputed: wrongly(c) if c == at else rightly(c))
    assert score(zoo, "eve").tests_failed == 0
    assert list(settled().exclude(retired_at=None)) == [faulty]
    assert settled().filter(pair=faulty.pair).count() == 1


def test_ruling_against_one_retires_it_and_can_become_a_test_itself(campaign):
    zoo = settled_project(campaign)
    test = settled().filter(answer="mentioned").first()
    rule(pair=test.pair, label="no_mention", author=zoo.member("ana").account, as_test=True)
    assert list(settled().exclude(retired_at=None)) == [test]
    assert KnownAnswer.objects.stated().get().origin == "ruling"


def test_loaded_answer_goes_before_a_settled_one(campaign):
    zoo = settled_project(campaign)
    test = settled().filter(answer="mentioned").first()
    zoo.load(tests=[(test.speech.key, test.claim, "no_mention")])
    work(zoo, "eve", rightly)
    assert score(zoo, "eve").tests == 5
    assert sum(row.tests for row in marked(list(judgments_of(zoo.member("eve"), "crowd")))) == 5
    assert zoo.project.pair_labels.get(pair=test.pair).label == "no_mention"


def test_experts_are_not_marked_by_them_and_can_make_tests_of_the_same_pairs(campaign):
    zoo = settled_project(campaign)
    batch = zoo.open("experts", audience="experts", quota=2)
    for name in ("ida", "jan"):
        zoo.member(name, "expert")
        work(zoo, name, wrongly)
    assert score(zoo, "ida").tests == 0
    assert make_tests_from_experts(batch=batch) == 3 * 18


def test_they_are_never_material_for_a_quiz_which_would_reveal_them(campaign):
    zoo = settled_project(campaign)
    with pytest.raises(InputError, match="needs claims with known answers"):
        zoo.open("again", all_pairs=True, quiz=True)
    zoo.open("again", all_pairs=True)
    assert not Unit.objects.filter(questions__test__isnull=False).exists()
