"""What becomes of a participant, and of the wage figures, as their submission's state changes."""

from decimal import Decimal

import pytest

from annotation.db.revisions import revisions_of
from annotation.log import COMMAND_LINE
from annotation.models import Assignment, StudySession, Subject
from annotation.prolific import background
from annotation.prolific.rewards import unit_rewards
from annotation.serving import leasing
from annotation.serving.served_unit import served_unit_of
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import refresh
from quality.pay.ledger import correct
from tests.support.participants import STUDY, Participant, admins_page, run_checks, use_token
from tests.support.prolific import STATUSES, STUDY_ID, ids, new_id

pytestmark = pytest.mark.usefixtures("clock")
STOPPING = {
    "RETURNED": "was returned",
    "TIMED-OUT": "timed out",
    "REJECTED": "was rejected",
    "SCREENED OUT": "were screened out",
}
PAY = {"APPROVED": "3.00", "SCREENED OUT": "0.25"}
PAY |= dict.fromkeys(("RETURNED", "TIMED-OUT", "REJECTED"), "0.00")


@pytest.fixture
def ana(zoo, prolific):
    """She has done one of her two units."""
    zoo.batch = zoo.open(price="1.50", budget="100")
    use_token(zoo)
    return Participant(zoo, prolific.enrol()).enter().work(1)


def sessions(zoo):
    return zoo.boss.rows(f"studies/{zoo.study['id']}/sessions/")


def pay_shown(zoo):
    return zoo.boss.get("pay/")["wages"]["pay"]


@pytest.mark.parametrize("status", STOPPING)
def test_reopening_the_link_of_a_submission_that_is_over_gives_no_work(zoo, prolific, ana, status):
    prolific.move(ana.link, status)
    again = Participant(zoo, ana.link).enter()
    assert leasing.next_unit(member=again.member).state == "done"
    page = again.reads("work")
    assert (STOPPING[status] in page, "DONE" in page, again.code()) == (True, False, "")


def test_check_stops_someone_who_is_still_signed_in_and_frees_their_unit(zoo, prolific, ana, clock):
    held = leasing.next_unit(member=ana.member).assignment
    answers = dict.fromkeys((line.key for line in served_unit_of(held).lines), "explicit")
    prolific.move(ana.link, "TIMED-OUT")
    clock(minutes=1)
    run_checks()

    held.refresh_from_db()
    zoo.batch.refresh_from_db()
    assert (held.state, held.unit.held, zoo.batch.committed) == ("expired", 0, Decimal("1.50"))
    api, as_json = f"/api/v1/assignments/{held.public_id}", {"content_type": "application/json"}
    saved = ana.client.put(f"{api}/draft/", {"answers": {}, "revision": 1}, **as_json)
    submitted = ana.client.post(f"{api}/submit/", {"answers": answers}, **as_json)
    assert (saved.status_code, submitted.status_code) == (409, 409)
    assert "timed out" in ana.client.get(held.get_absolute_url(), follow=True).text
    assert leasing.next_unit(member=ana.member).state == "done"
    assert zoo.project.judgments.count() == 1


@pytest.mark.parametrize("status", STATUSES)
def test_each_state_reaches_the_page_and_the_wage_figures(zoo, prolific, ana, clock, status):
    assert pay_shown(zoo) == "1.50"
    prolific.move(ana.link, status)
    clock(minutes=1)
    run_checks()
    assert pay_shown(zoo) == PAY.get(status, "1.50")
    words = status.lower().replace("-", " ")
    assert sessions(zoo)[0]["status"] == words.replace(" ", "_")
    assert f"1 {words}<" in admins_page(zoo)
    assert (leasing.next_unit(member=ana.member).state == "done") == (status in STOPPING)
    earnings = ana.reads("earnings")
    assert ("Prolific pays your reward" in earnings) == (status not in STOPPING)
    assert STOPPING.get(status, "It uses up one of your skips") in earnings


def test_timed_out_submission_that_is_approved_later_is_paid_but_stays_over(
    zoo, prolific, ana, clock
):
    for status, pay in (("TIMED-OUT", "0.00"), ("APPROVED", "3.00")):
        prolific.move(ana.link, status)
        clock(hours=1)
        run_checks()
        assert pay_shown(zoo) == pay
    assert "is approved" in Participant(zoo, ana.link).enter().reads("work")
    assert leasing.next_unit(member=ana.member).state == "done"


def test_someone_who_has_finished_gets_their_code_whatever_prolific_says(zoo, prolific, ana):
    ben = Participant(zoo, prolific.enrol()).enter()
    ana.work(1)
    prolific.fault = (500, "")
    assert Participant(zoo, ana.link).enter().code() == "DONE"
    assert Participant(zoo, ben.link).is_refused(503, "Try again")
    prolific.fault = None
    prolific.move(ana.link, "TIMED-OUT")
    again = Participant(zoo, ana.link).enter()
    assert ("timed out" in again.reads("work"), again.code()) == (True, "DONE")


def test_only_the_returned_one_of_two_submissions_loses_its_worth(zoo, prolific, ana, clock):
    prolific.move(ana.link, "RETURNED")
    clock(seconds=1)
    again = Participant(zoo, prolific.enrol(ana.link["PROLIFIC_PID"])).enter().work(2)
    clock(minutes=1)
    run_checks()
    assert unit_rewards(zoo.project) == {ana.member.pk: 1}
    earnings = again.reads("earnings")
    assert (earnings.count("Not paid by Prolific"), earnings.count("Paid by Prolific")) == (1, 2)


def test_state_that_the_docs_do_not_list_changes_nothing(zoo, prolific, ana, clock):
    prolific.submissions[ana.link["SESSION_ID"]]["status"] = "PROCESSING"
    clock(minutes=1)
    run_checks()
    assert (sessions(zoo)[0]["status"], ana.work(1).code()) == ("active", "DONE")


def test_only_a_change_of_worth_is_a_revision_and_it_needs_no_refresh(zoo, prolific, ana, clock):
    assert ana.work(1).code() == "DONE"
    run_checks()
    refresh(zoo.project)
    revisions = [revisions_of(zoo.project)[Subject.STUDIES]]
    for status in ("ACTIVE", "AWAITING REVIEW", "REJECTED", "REJECTED"):
        prolific.move(ana.link, status)
        clock(hours=1)
        assert run_checks() == 1
        revisions.append(revisions_of(zoo.project)[Subject.STUDIES])
    assert [number - revisions[0] for number in revisions] == [0, 0, 0, 1, 1]
    assert not is_stale(zoo.project)


@pytest.mark.parametrize("has_links", [True, False])
def test_every_page_of_submissions_is_read(zoo, prolific, has_links):
    use_token(zoo)
    prolific.largest_page, prolific.links_to = 2, prolific.url if has_links else None
    for _ in range(5):
        prolific.move(Participant(zoo, prolific.enrol()).enter().link, "RETURNED")
    prolific.requests.clear()
    run_checks()
    assert [one["status"] for one in sessions(zoo)] == ["returned"] * 5
    asked = [path for _, path in prolific.requests if "submissions" in path]
    assert asked == ["/api/v1/submissions/"] * (3 if has_links else 4)


def test_sessions_that_name_no_study_and_those_of_a_child_study_are_found(zoo, prolific, ana):
    StudySession.objects.update(prolific_study="", status="")
    child = prolific.enrol(study_id=new_id(), parent_study_id=STUDY_ID)
    Participant(zoo, child).enter()
    for link in (ana.link, child):
        prolific.move(link, "RETURNED")
    run_checks()
    assert [one["status"] for one in sessions(zoo)] == ["returned"] * 2


def test_unverified_sessions_get_their_state_once_there_is_a_token(zoo, prolific):
    real = Participant(zoo, prolific.enrol(status="RETURNED")).enter()
    Participant(zoo, ids()).enter()
    assert (run_checks(), prolific.requests) == (0, [])
    zoo.boss.patch(f"studies/{zoo.study['id']}/", prolific_id=STUDY_ID)
    use_token(zoo)
    run_checks()
    assert [one["status"] for one in sessions(zoo)] == ["", "returned"]
    assert real.member.has_used_up_units


def test_study_that_prolific_no_longer_shows_hides_no_other_submission(zoo, prolific, ana):
    Participant(zoo, prolific.enrol(study_id="0ther")).enter()
    del prolific.studies["0ther"]
    prolific.move(ana.link, "RETURNED")
    run_checks()
    assert [one["status"] for one in sessions(zoo)] == ["active", "returned"]
    assert "does not show the study 0ther" in admins_page(zoo)


def test_checks_slow_down_after_the_work_and_stop_when_it_is_long_over(zoo, prolific, ana, clock):
    def checks_after(**span):
        clock(**span)
        return run_checks()

    assert [checks_after(seconds=seconds) for seconds in (0, 59, 1)] == [1, 0, 1]
    ana.work(1).code()
    prolific.move(ana.link, "AWAITING REVIEW")
    assert [checks_after(minutes=minutes) for minutes in (1, 59, 1)] == [1, 0, 1]
    assert [checks_after(days=30), checks_after(days=300)] == [1, 0]
    zoo.boss.post(f"studies/{zoo.study['id']}/check/", status=202)
    assert [run_checks(), checks_after(days=1)] == [1, 0]
    Participant(zoo, prolific.enrol()).enter()
    assert checks_after(minutes=1) == 1


def test_sweep_with_nothing_due_reads_twice_however_many_studies_there_are(
    zoo, prolific, ana, django_assert_num_queries
):
    for number in range(3):
        zoo.boss.post("studies/", name=f"more {number}", **STUDY)
    run_checks()
    with django_assert_num_queries(2):
        background.queue_due_checks()


def test_unit_in_hand_is_freed_when_its_holder_leaves_for_another_study(zoo, prolific, ana):
    held = leasing.next_unit(member=ana.member).assignment
    Participant(zoo, prolific.enrol(ana.link["PROLIFIC_PID"])).enter()
    assert Assignment.objects.get(pk=held.pk).state == "expired"
    assert ana.work(2).code() == "DONE"


def test_admin_is_warned_of_those_who_submit_a_code_without_the_work(zoo, prolific, ana):
    honest = Participant(zoo, prolific.enrol()).enter().work(2)
    for link in (ana.link, honest.link, prolific.enrol(), prolific.enrol()):
        prolific.move(link, "AWAITING REVIEW")
    prolific.enrol(status="RETURNED")
    run_checks()
    assert "1 did not finish here, and 2 declined or never began" in admins_page(zoo)


def test_erasing_a_participant_who_is_owed_money_gives_their_id_once(zoo, ana):
    correct(member=ana.member, amount=Decimal(2), reason="For a long speech.", actor=COMMAND_LINE)
    path, participant = f"members/{ana.member.pseudonym}/erase/", ana.link["PROLIFIC_PID"]
    assert zoo.boss.post(path)["debt"].endswith(f"Their Prolific id is {participant}.")
    assert participant not in zoo.boss.post(path)["debt"]
