"""The reason that annotators read after a test question is never that of another answer."""

import pytest
from django.test import Client

from aggregation.adjudication.rulings import rule
from annotation.errors import InputError
from annotation.loading import Sources, load
from annotation.models import KnownAnswer, Pair
from tests.support.api import Api
from tests.support.csv_files import write_csv
from tests.support.pages import press, words

OLD, NEW = "It is in the\nfirst sentence.", "That is about parks."
AS_A_BROWSER_SENDS_IT = OLD.replace("\n", "\r\n")


@pytest.fixture
def zoo(campaign):
    """Its one test, which a ruling made, says that the claim is explicit."""
    zoo = campaign(claims=1)
    zoo.boss, zoo.browser = zoo.member("boss", "admin"), Client()
    zoo.browser.force_login(zoo.boss.account)
    zoo.pair = Pair.objects.get()
    rule(pair=zoo.pair, label="explicit", reason=OLD, as_test=True, author=zoo.boss.account)
    zoo.test = KnownAnswer.objects.get()
    return zoo


def by_console(zoo, answer, **reason):
    page = f"/projects/zoo/tests/{zoo.test.pk}/"
    return press(zoo.browser, page, "Save and rescore", answer=answer, **reason)


def by_api(zoo, answer, **reason):
    Api.of(zoo.boss).post(f"tests/{zoo.test.pk}/correct/", answer=answer, **reason)


def by_load(zoo, answer, reason=""):
    row = ("s1", "Claim 1.", answer, reason)
    file = write_csv(zoo.folder / "tests.csv", "speech_id,claim,answer,reason", row)
    load(project=zoo.project, sources=Sources(tests=file))


def by_ruling(zoo, answer, **reason):
    page = f"/projects/zoo/adjudication/pairs/{zoo.pair.pk}/"
    return press(zoo.browser, page, "Change the ruling", label=answer, **reason)


def stored():
    return KnownAnswer.objects.values_list("answer", "reason").get()


@pytest.mark.parametrize("change", [by_console, by_api, by_load, by_ruling])
def test_reason_lasts_as_long_as_its_answer(zoo, change):
    change(zoo, "explicit")
    assert stored() == ("explicit", OLD)
    change(zoo, "no_mention")
    assert stored() == ("no_mention", "")
    change(zoo, "implicit", reason=NEW)
    assert stored() == ("implicit", NEW)


@pytest.mark.parametrize("change", [by_console, by_ruling])
def test_page_says_that_it_removed_the_old_reason(zoo, change):
    page = change(zoo, "no_mention", reason=AS_A_BROWSER_SENDS_IT)
    assert stored() == ("no_mention", "")
    assert "The reason was written for the old" in words(page)


def test_old_reason_that_a_program_sends_again_is_removed(zoo):
    by_api(zoo, "no_mention", reason=OLD)
    assert stored() == ("no_mention", "")


def test_file_that_changes_an_answer_and_keeps_its_reason_is_refused(zoo):
    with pytest.raises(InputError, match=r"row 2: .* still that of the old answer"):
        by_load(zoo, "no_mention", reason=OLD)
    assert stored() == ("explicit", OLD)
