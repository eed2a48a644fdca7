"""Participants, each in a browser of their own, and a mock of Prolific on this machine."""

from decimal import Decimal

import pytest

from annotation.errors import InputError
from annotation.log import COMMAND_LINE
from annotation.models import Account, StudySession
from annotation.people.members import add_members, change_member
from annotation.planning.batches import change_batch
from annotation.prolific import tokens
from annotation.serving import feedback, judging, leasing
from annotation.texts import CONSENT
from labeljury.projects.lifecycle import change_settings, create_project
from quality.pay import ledger
from quality.pay.wages import pay_summary
from tests.support.api import Api
from tests.support.campaign import wrongly
from tests.support.pages import press
from tests.support.participants import STUDY, Participant, use_token
from tests.support.prolific import STUDY_ID, TOKEN, ids, new_id


def leave_traces(participant):
    member = participant.member
    ledger.correct(member=member, amount=Decimal(7), reason="Earlier pay.", actor=COMMAND_LINE)
    feedback.comment(member=member, text="Earlier words.")


def bonus_file(zoo):
    payout = zoo.boss.post("payouts/", format="prolific", study=zoo.study["id"])
    return zoo.boss.get(f"payouts/{payout['id']}/file/").getvalue().decode()


def sees_traces(participant):
    return ["Earlier" in participant.reads(page) for page in ("earnings", "messages")]


def test_participant_consents_does_the_studys_units_and_gets_the_code(zoo):
    zoo.open()
    ana = Participant(zoo, ids())
    page = ana.client.get(ana.url).text
    assert "We record your answers." in page
    assert "/complete?cc=NO" in page
    assert not StudySession.objects.exists()

    ana.enter().work(1)
    assert ana.member.acceptances.count() == 1
    assert not ana.member.account.has_usable_password()
    judging.skip(assignment=leasing.next_unit(member=ana.member).assignment)
    assert ("1 of this study's 2 units" in ana.reads("work"), ana.code()) == (True, "")

    ana.work(1)
    assert leasing.next_unit(member=ana.member).state == "done"
    assert ("You have finished" in ana.reads("work"), ana.code()) == (True, "DONE")
    [session] = zoo.boss.rows(f"studies/{zoo.study['id']}/sessions/")
    assert (session["outcome"], session["units_done"], session["is_verified"]) == (
        "completed",
        2,
        False,
    )


def test_failed_quiz_ends_in_the_screened_out_code(zoo):
    zoo.open(quiz=True)
    assert Participant(zoo, ids()).enter().work(1, wrongly).code() == "OUT"


def test_no_work_has_its_code_or_else_the_completed_one_and_ends_the_session(zoo):
    ana = Participant(zoo, ids()).enter()
    assert ana.code() == "EMPTY"
    zoo.boss.patch(f"studies/{zoo.study['id']}/", no_work_code="")
    zoo.open()
    assert (ana.code(), leasing.next_unit(member=ana.member).state) == ("DONE", "done")


def test_participant_need_not_wait_for_a_paused_batch(zoo):
    change_batch(batch=zoo.open(), state="paused")
    ana = Participant(zoo, ids()).enter()
    assert ("Stop waiting" in ana.reads("work"), ana.code()) == (True, "")
    ana.client.post("/projects/zoo/work/end/")
    assert ana.code() == "EMPTY"


def test_same_link_resumes_its_session_even_once_the_study_is_closed(zoo):
    zoo.open()
    ana = Participant(zoo, ids()).enter().work(1)
    zoo.boss.patch(f"studies/{zoo.study['id']}/", is_open=False)
    assert Participant(zoo, ana.link).enter().work(1).code() == "DONE"
    assert Participant(zoo, ids()).is_refused(409, "takes no more participants")


def test_unverified_link_opens_nothing_that_its_participant_id_did_before(zoo):
    zoo.open()
    ana = Participant(zoo, ids()).enter().work(2)
    leave_traces(ana)
    feedback.announce(project=zoo.project, text="Earlier news.", actor=COMMAND_LINE)
    same_id = ana.link["PROLIFIC_PID"]
    assert Participant(zoo, ids(same_id)).is_refused(409, "already begun")
    assert Participant(zoo, {**ana.link, "PROLIFIC_PID": new_id()}).is_refused(
        400, "does not match"
    )

    later = Participant(zoo, ids(same_id), zoo.boss.post("studies/", name="main", **STUDY)).enter()
    assert (sees_traces(ana), sees_traces(later)) == ([True, True], [False, False])
    later.work(1)
    change_settings(project=zoo.project, settings={"exempt_networks": ""})
    later.work(1)
    assert zoo.project.judgments.values("unit").distinct().count() == 4


def test_link_never_opens_an_account_that_is_named_like_its_participant(zoo):
    link = ids()
    namesake = zoo.member(link["PROLIFIC_PID"], "admin")
    assert Participant(zoo, link).enter().member.account != namesake.account


def test_participants_account_gains_no_role_and_no_other_project(zoo):
    member = Participant(zoo, ids()).enter().member
    with pytest.raises(InputError, match="only be an annotator"):
        change_member(member=member, role="admin", actor=COMMAND_LINE)
    with pytest.raises(InputError, match="only in their study"):
        add_members(project=create_project(slug="other"), names=[member.name])


def test_removed_participant_is_not_let_back_in(zoo):
    ana = Participant(zoo, ids()).enter()
    change_member(member=ana.member, is_active=False, actor=COMMAND_LINE)
    assert Participant(zoo, ana.link).is_refused(409, "cannot take part")


@pytest.mark.parametrize(
    "wrong",
    ["", "{{%PROLIFIC_PID%}}", "a" * 65, "a\0", "a,9", "a\nb", "=1", "-1", "..", "a/b", "a?b", "é"],
)
def test_link_without_proper_ids_is_refused(zoo, wrong):
    assert Participant(zoo, {**ids(), "PROLIFIC_PID": wrong}).is_refused(
        400, "lacks your Prolific ids"
    )


@pytest.mark.parametrize("verified", [False, True])
def test_ids_of_any_plain_form_get_in_unchanged_and_reach_the_bonus_file(zoo, prolific, verified):
    prolific.add_study("Study_7")
    use_token(zoo, TOKEN if verified else "")
    zoo.boss.patch(f"studies/{zoo.study['id']}/", prolific_id="Study_7")
    long_id = "0F8FAD5B-d9cb-469f-a165-70867728950e"
    ana = Participant(zoo, prolific.enrol(long_id, id="Visit.1", study_id="Study_7")).enter()
    assert Participant(zoo, ana.link).enter().member == ana.member
    leave_traces(ana)
    assert bonus_file(zoo) == f"{long_id},7.00\n"


def test_session_that_was_stored_in_lower_case_resumes_by_its_link_in_upper_case(zoo):
    ana = Participant(zoo, ids("a" * 24)).enter()
    shouted = {name: value.upper() for name, value in ana.link.items()}
    assert Participant(zoo, shouted).enter().member == ana.member


def test_study_takes_unchecked_links_only_until_it_has_had_a_token(zoo):
    zoo.open()
    settings = {name: STUDY[name] for name in ("units", "reward", "completed_code")}
    early = zoo.boss.post("studies/", name="early", **settings)
    assert "Links are not checked" in early["warnings"][0]
    ana = Participant(zoo, ids(), early).enter()
    use_token(zoo)
    late = zoo.boss.post("studies/", name="late", **settings)
    use_token(zoo, "")
    for study in (early, late):
        assert Participant(zoo, ids(), study).is_refused(503, "could not check")
        assert "Nobody is let in until" in zoo.boss.get(f"studies/{study['id']}/")["warnings"][0]
    assert Participant(zoo, ana.link, early).enter().work(2).code() == "DONE"
    zoo.boss.patch(f"studies/{late['id']}/", allows_unverified=True)
    Participant(zoo, ids(), late).enter()


@pytest.mark.parametrize("tick", [None, "on"])
def test_study_made_in_the_console_takes_unchecked_links_only_if_asked_to(zoo, client, tick):
    client.force_login(zoo.member("boss").account)
    typed = {"name": "new", "units": "1", "reward": "1", "completed_code": "DONE"}
    press(client, "/projects/zoo/studies/new/", "Make the study", allows_unverified=tick, **typed)
    participant = Participant(zoo, ids(), zoo.boss.get("studies/")["results"][0])
    assert participant.enter().member if tick else participant.is_refused(503, "could not check")


def test_older_tab_of_a_study_saves_only_what_was_edited_in_it(zoo, client):
    client.force_login(zoo.member("boss").account)
    path = f"studies/{zoo.study['id']}/"
    older = client.get(f"/projects/zoo/{path}")
    newer = {"is_open": False, "allows_unverified": False, "completed_code": "NEW", "units": 9}
    zoo.boss.patch(path, reward="4.00", currency="GBP", **newer)
    press(client, older, "Save", name="Renamed")
    stored = {**newer, "name": "Renamed", "reward": "4.00", "currency": "GBP"}
    assert zoo.boss.get(path).items() >= stored.items()


def test_link_of_another_study_is_refused(zoo):
    zoo.boss.patch(f"studies/{zoo.study['id']}/", prolific_id=STUDY_ID)
    assert Participant(zoo, {**ids(), "STUDY_ID": new_id()}).is_refused(400, "does not match")
    Participant(zoo, ids()).enter()


def test_consent_to_an_older_text_lets_nobody_in(zoo):
    CONSENT.publish(project=zoo.project, markdown="We record more.")
    assert Participant(zoo, ids()).is_refused(409, "We record more.")
    assert Account.objects.count() == 1


def test_with_a_token_only_what_prolific_confirms_gets_in(zoo, prolific):
    use_token(zoo)
    for link in (
        ids(),
        {**prolific.enrol(), "PROLIFIC_PID": new_id()},
        {**prolific.enrol(study_id=new_id()), "STUDY_ID": STUDY_ID},
    ):
        assert Participant(zoo, link).is_refused(400, "does not match")
    assert Participant(zoo, prolific.enrol(status="RETURNED")).is_refused(409, "is over")
    Participant(zoo, prolific.enrol(study_id=new_id(), parent_study_id=STUDY_ID)).enter()
    assert StudySession.objects.get().is_verified


@pytest.mark.parametrize("fault", [(401, "{}"), (500, ""), (200, "<html>"), (200, "[]")])
def test_nobody_gets_in_while_prolific_cannot_say(zoo, prolific, fault, caplog):
    use_token(zoo)
    prolific.fault = fault
    assert Participant(zoo, prolific.enrol()).is_refused(503, "Try again in a minute")
    assert "pilot: Prolific" in caplog.text
    assert TOKEN not in caplog.text


def test_verified_participant_returns_to_their_own_record_and_no_unverified_one(zoo, prolific):
    zoo.open()
    unverified = Participant(zoo, ids()).enter()
    same_id = unverified.link["PROLIFIC_PID"]
    use_token(zoo)
    first = Participant(zoo, prolific.enrol(same_id)).enter().work(1)
    leave_traces(first)
    second = Participant(zoo, prolific.enrol(same_id)).enter()
    assert second.member == first.member != unverified.member
    assert (sees_traces(second), second.work(2).code()) == ([True, True], "DONE")
    assert Participant(zoo, first.link).is_refused(409, "another study")

    use_token(zoo, "")
    assert Participant(zoo, second.link).is_refused(409, "no longer check")


def test_token_is_never_shown_or_logged(zoo, client):
    client.force_login(zoo.member("boss").account)
    client.post("/projects/zoo/studies/token/", {"token": TOKEN})
    assert tokens.token_of(zoo.project) == TOKEN
    for page in ("studies", "settings", "log"):
        assert TOKEN not in client.get(f"/projects/zoo/{page}/").text
    assert zoo.boss.get("studies/token/") == {"is_set": True}
    zoo.boss.send("put", "studies/token/", {"token": "two\nlines"}, status=400)


def test_prolific_pays_the_reward_so_its_file_holds_only_what_comes_on_top(zoo):
    zoo.open()
    ana = Participant(zoo, ids()).enter().work(2)
    Participant(zoo, ids()).enter().work(1)
    assert pay_summary(zoo.project).pay == Decimal("4.50")
    assert "Paid by Prolific" in ana.reads("earnings")
    leave_traces(ana)

    zoo.boss.post("payouts/", format="csv", status=409)
    assert bonus_file(zoo) == f"{ana.link['PROLIFIC_PID']},7.00\n"


def test_study_needs_a_consent_text_a_name_of_its_own_and_plain_codes(zoo, campaign):
    assert zoo.study["url"].endswith("&SESSION_ID={{%SESSION_ID%}}")
    for wrong in ({"name": "pilot"}, {"completed_code": "A&B"}, {"units": 0}):
        zoo.boss.post("studies/", status=400, **{"name": "main", **STUDY, **wrong})
    other = Api.of(campaign(slug="other").member("sam", "admin"))
    assert "consent text" in other.post("studies/", name="a", status=400, **STUDY)["detail"]


def test_archived_project_turns_newcomers_away_and_gives_those_at_work_their_code(zoo, prolific):
    zoo.open()
    at_work = Participant(zoo, prolific.enrol()).enter().work(1)
    zoo.boss.post("archive/")
    assert Participant(zoo, prolific.enrol()).is_refused(409, "takes no more participants")
    assert at_work.enter().code() == "EMPTY"
