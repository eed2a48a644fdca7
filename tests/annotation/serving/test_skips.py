import pytest

from annotation.models import Feedback
from annotation.serving import judging
from annotation.serving.skips import NoSkipsLeftError, allowance_of, skips_left
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from tests.support.api import Api
from tests.support.campaign import rightly
from tests.support.pages import press, words

INBOX = "/projects/zoo/inbox/"


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=20)
    zoo.open()
    return zoo


@pytest.fixture
def admin(zoo, client):
    client.force_login(zoo.member("admin", "admin").account)
    return client


def skip(zoo, times=1, **options):
    for _ in range(times):
        judging.skip(assignment=zoo.take("ana"), **options)


def left(zoo):
    return allowance_of(zoo.member("ana")).left


def test_fourth_skip_is_refused_and_the_unit_stays_theirs(zoo):
    skip(zoo, 3)
    held, api = zoo.take("ana"), Api.of(zoo.member("ana"))
    path = f"/assignments/{held.public_id}/skip/"
    assert api.get(path) == {"skips_left": 0}
    assert "no skips left" in api.post(path, status=409)["detail"]
    assert zoo.take("ana") == held


def test_allowance_grows_with_the_work_done(zoo):
    skip(zoo, 3)
    counts = []
    for _ in range(10):
        zoo.judge("ana")
        counts.append(left(zoo))
    assert counts == [0] * 4 + [1] * 5 + [2]


def test_skipping_one_unit_twice_costs_one_skip_also_when_it_was_the_last(zoo):
    skip(zoo, 2)
    assignment = zoo.take("ana")
    judging.skip(assignment=assignment)
    judging.skip(assignment=assignment)
    assert zoo.member("ana").assignments.filter(state="skipped").count() == 3


@pytest.mark.parametrize(
    ("policy", "role", "audience"), [("off", "annotator", "crowd"), ("paper", "expert", "experts")]
)
def test_some_skip_freely(campaign, policy, role, audience):
    zoo = campaign(speeches=6, policy=policy)
    zoo.open(audience=audience)
    zoo.member("ana", role)
    skip(zoo, 5)
    assert skips_left(zoo.take("ana")) is None


def test_reported_skip_reaches_the_admin_who_gives_it_back_once(zoo, admin):
    skip(zoo, problem="The recording is silent.")
    assert left(zoo) == 2
    assert "Skipped ana , on s1" in words(admin.get(INBOX))
    assert "ana has the skip back" in words(press(admin, INBOX, "Give the skip back"))
    report = Feedback.objects.get()
    assert (left(zoo), report.skip, report.is_unread) == (3, "returned", True)

    again = Api.of(zoo.member("admin")).post(
        f"inbox/{report.pk}/answer/", return_skip=True, status=409
    )
    assert ("already" in again["detail"], left(zoo)) == (True, 3)


def test_skip_can_be_given_back_after_a_reply(zoo, admin):
    skip(zoo, problem="The recording is silent.")
    press(admin, INBOX, "Reply", reply="I will look.")
    press(admin, f"{INBOX}resolved/", "Give the skip back")
    assert (left(zoo), Feedback.objects.get().reply) == (3, "I will look.")


def test_refused_skip_still_reports_its_problem_and_can_be_granted(zoo, admin):
    skip(zoo, 3)
    for problem in ("No text.", "No text.", "Still no text."):
        with pytest.raises(NoSkipsLeftError, match="Your report is with the admins"):
            skip(zoo, problem=problem)
    assert [report.skip for report in Feedback.objects.all()] == ["refused"] * 2
    press(admin, INBOX, "Give the skip back")
    skip(zoo, problem="As I said.")
    # That was the skip that was given, so there is none to give back for it.
    assert (left(zoo), "Give the skip back" in words(admin.get(INBOX))) == (0, False)


def test_granted_skip_is_usable_also_after_many_free_ones(zoo, admin):
    change_settings(project=zoo.project, settings={"policy": "off"})
    skip(zoo, 8)
    change_settings(project=zoo.project, settings={"policy": "paper"})
    with pytest.raises(NoSkipsLeftError):
        skip(zoo, problem="No text.")
    press(admin, INBOX, "Give the skip back")
    skip(zoo)
    with pytest.raises(NoSkipsLeftError):
        skip(zoo)


def test_report_from_a_second_tab_is_kept_and_its_skip_can_be_given_back(zoo, admin):
    assignment = zoo.take("ana")
    judging.skip(assignment=assignment)
    judging.skip(assignment=assignment, problem="It was in Dutch.")
    press(admin, INBOX, "Give the skip back")
    assert left(zoo) == 3


def test_admin_gives_all_skips_back(zoo, admin):
    skip(zoo, 3, problem="Broken.")
    path = f"members/{zoo.member('ana').pseudonym}/"
    assert "3 skips back" in words(press(admin, f"/projects/zoo/{path}", "Give their skips back"))
    assert (left(zoo), "Give the skip back" in words(admin.get(INBOX))) == (3, False)
    Api.of(zoo.member("admin")).post(f"{path}return-skips/", status=409)


def test_page_says_how_many_are_left(zoo, client):
    client.force_login(zoo.member("ana").account)
    assert "3 skips left" in client.get(zoo.take("ana").get_absolute_url()).text
    skip(zoo, 3)
    url = zoo.take("ana").get_absolute_url()
    assert (
        "Your report is with the admins"
        in press(client, url, "Ask to skip it", problem="Empty.").text
    )


def test_skip_rate_stands_beside_the_other_measures(zoo, admin):
    for _ in range(3):
        zoo.judge("ana", rightly)
    refresh(zoo.project)
    skip(zoo)
    refresh(zoo.project)
    [row] = Api.of(zoo.member("admin")).rows("annotators/")
    assert (row["measures"]["skips"], row["measures"]["skip_rate"]) == (1, 0.25)
    assert "25%" in words(admin.get("/projects/zoo/annotators/?sort=-skip_rate"))
