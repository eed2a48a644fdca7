from io import StringIO

import pytest
from django.core.management import call_command

from annotation.errors import InputError
from labeljury.projects.lifecycle import create_project

pytestmark = pytest.mark.django_db


def simulate(line):
    out = StringIO()
    call_command("simulate", *line.split(), stdout=out, stderr=StringIO())
    return out.getvalue()


def test_same_seed_gives_the_same_campaign_and_another_seed_a_different_one():
    def campaign(slug, seed):
        project = create_project(slug=slug)
        printed = simulate(f"{slug} --speeches 2 --claims 8 --annotators 9 --seed {seed}")
        work = project.judgments.order_by("pk").values_list("member__name", "answers", "seconds")
        assert set(project.members.values_list("origin", flat=True)) == {"simulated"}
        return printed, list(work)

    first, again, other = campaign("a", 1), campaign("b", 1), campaign("c", 2)
    assert first == again != other
    assert "14 judgments in this run; 7.00 spent in all. 16 labels" in first[0]


def test_chosen_cheats_work_on_varied_stand_ins_with_opposing_tests():
    project = create_project(slug="zoo")
    printed = simulate(
        "zoo --speeches 5 --claims 18 --fewest-claims 4 --opposing-tests "
        "--annotators 1 --bad 1 --cheats script"
    )
    assert printed.splitlines()[1].split() == ["script", "1", "1", "0", "3"]
    speeches = project.speeches.all()
    assert len({speech.pairs.count() for speech in speeches}) > 1
    assert {test.origin for one in speeches for test in one.known_answers.all()} == {
        "opposing_stance"
    }


def test_second_run_carries_on_with_the_same_members(campaign):
    zoo = campaign(speeches=2, labels="binary")
    zoo.open(quota=3)
    for judgments in (4, 6):
        simulate("zoo --annotators 4 --bad 0 --most 4")
        assert (zoo.project.judgments.count(), zoo.project.members.count()) == (judgments, 4)


def test_project_with_real_judgments_is_refused(campaign):
    zoo = campaign()
    zoo.open()
    zoo.judge("ana")
    with pytest.raises(InputError, match="has real judgments"):
        simulate("zoo")
    assert zoo.project.members.count() == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "no open work"),
        ("--bad 30", "from 0 to 1"),
        ("--speeches 3", "has speeches already"),
        ("--fewest-claims 37", "from 1 to 36"),
    ],
)
def test_bad_request_is_explained(campaign, options, message):
    campaign()
    with pytest.raises(InputError, match=message):
        simulate(f"zoo {options}")
