import pytest

from annotation.errors import InputError
from annotation.models import Question
from annotation.planning import batches
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batch_plans import plan_batch
from annotation.planning.batches import change_batch, find_batch, open_batch
from annotation.serving.served_unit import served_unit_of
from labeljury.projects.lifecycle import change_settings
from tests.support.campaign import TOPIC


def pairs_of(batch):
    questions = Question.objects.filter(unit__batch=batch, pair__isnull=False)
    return sorted(questions.values_list("pair__speech__key", "pair__claim_key"))


def hidden_in(batch):
    questions = Question.objects.filter(unit__batch=batch, test__isnull=False)
    return sorted(questions.values_list("test__claim", "test__answer"))


def test_batch_takes_the_pairs_that_no_earlier_batch_of_its_audience_has(campaign):
    zoo = campaign(claims=1)
    first = zoo.open()
    zoo.load(claims=[("s1", "c2", "Claim 2.")])
    assert pairs_of(first) == [("s1", "c1")]
    assert pairs_of(zoo.open("second")) == [("s1", "c2")]
    assert len(pairs_of(zoo.open("experts", audience="experts"))) == 2
    with pytest.raises(InputError, match="Every pair is already in a batch for the crowd"):
        zoo.open("third")
    assert len(pairs_of(zoo.open("third", all_pairs=True))) == 2


@pytest.mark.parametrize(("audience", "quota"), [("crowd", 7), ("channel", 7), ("experts", 5)])
def test_default_quotas(campaign, audience, quota):
    assert campaign().open(audience=audience).units.get().quota == quota


def test_opposing_claims_of_the_same_topic_become_tests(campaign):
    zoo = campaign()
    zoo.load(
        topic_claims=[
            (TOPIC, "con", "k1", "Zoos save species."),
            (TOPIC, "con", "k2", "claim 1"),
            ("Another topic", "con", "k3", "Beside the point."),
        ]
    )
    # "claim 1" is also a candidate of this speech, so its answer is not known.
    assert hidden_in(zoo.open()) == [("Zoos save species.", "no_mention")]


def test_tests_file_overrules_the_opposing_stance(campaign):
    zoo = campaign()
    zoo.load(
        topic_claims=[(TOPIC, "con", "k1", "Zoos teach.")],
        tests=[("s1", "Zoos teach.", "implicit")],
    )
    assert hidden_in(zoo.open()) == [("Zoos teach.", "implicit")]


def test_known_pair_is_asked_once_and_as_a_test(campaign):
    zoo = campaign()
    zoo.load(tests=[("s1", "Claim 2.", "explicit")])
    batch = zoo.open()
    assert pairs_of(batch) == [("s1", "c1"), ("s1", "c2"), ("s1", "c3")]
    assert hidden_in(batch) == [("Claim 2.", "explicit")]
    assert len(served_unit_of(zoo.take("ana")).lines) == 3


@pytest.mark.parametrize(
    ("tests", "claims", "warning"),
    [
        ([], 3, "1 speech has no test material"),
        (["no_mention"], 3, 'only tests that always answering "No mention" passes'),
        (["explicit"], 3, 'only tests that always answering "Mentioned" passes'),
        (["explicit", "no_mention"], 60, "a test repeats and may be noticed"),
    ],
)
def test_weak_test_material_is_warned_about(campaign, tests, claims, warning):
    zoo = campaign(claims=claims)
    if tests:
        zoo.load(tests=[("s1", f"Test {answer}.", answer) for answer in tests])
    [message] = open_batch(project=zoo.project, request=BatchRequest(name="first")).warnings
    assert warning in message
    assert "(s1)" in message


@pytest.mark.parametrize("options", [{"tests": 1}, {"hidden_tests": 0}])
def test_no_warning_with_good_material_or_with_tests_off(campaign, options):
    assert (
        open_batch(project=campaign(**options).project, request=BatchRequest(name="first")).warnings
        == []
    )


def test_batch_keeps_the_label_set_it_opened_with(campaign):
    zoo = campaign()
    zoo.open()
    change_settings(project=zoo.project, settings={"labels": "binary"})
    zoo.open("second", all_pairs=True)
    assert zoo.judge("ana", "implicit").answers == "iii"
    assert zoo.judge("ana", "mentioned").answers == "mmm"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "first"}, "already has a batch named"),
        ({"name": " "}, "name=.*cannot be blank"),
        ({"name": "two\nlines"}, "on one line"),
        ({"quota": 0}, 'judgments="0"'),
        ({"price": "-1"}, 'pay="-1"'),
        ({"price": "0.505"}, "2 decimal places"),
        ({"price": "NaN"}, 'pay="NaN"'),
        ({"budget": "lots"}, 'budget="lots"'),
        ({"budget": ""}, 'budget=""'),
    ],
)
def test_bad_options_are_named_and_open_nothing(campaign, options, message):
    zoo = campaign()
    zoo.open()
    with pytest.raises(InputError, match=message):
        zoo.open(**{"name": "second", "all_pairs": True, **options})
    assert zoo.project.batches.count() == 1


def test_empty_project_says_to_load_first(campaign):
    with pytest.raises(InputError, match="Load speeches and claims first"):
        campaign(speeches=0).open()


def test_imported_batch_cannot_be_reopened(campaign):
    zoo = campaign()
    zoo.load(votes=[("s1", "c1", "w1", "explicit")])
    with pytest.raises(InputError, match="imported votes"):
        change_batch(batch=find_batch(project=zoo.project, name="imported-crowd"), state="open")


@pytest.mark.parametrize("loads", [1, 5])
def test_batch_is_planned_again_if_a_load_comes_first(campaign, monkeypatch, loads):
    zoo, numbers = campaign(), iter(range(loads))
    planned = []

    def plan_then_load(**arguments):
        planned.append(plan_batch(**arguments))
        # The last plan is made under the lock, which would keep a load out.
        if len(planned) <= batches.PLANS_WITHOUT_THE_LOCK and next(numbers, None) is not None:
            key = f"late{len(planned)}"
            zoo.load(speeches=[(key, "Another", "pro", "Text.")], claims=[(key, "c1", "Claim.")])
        return planned[-1]

    monkeypatch.setattr(batches, "plan_batch", plan_then_load)
    assert zoo.open().units.count() == zoo.project.speeches.count() == len(planned) > 1
