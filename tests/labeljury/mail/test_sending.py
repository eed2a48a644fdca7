"""What is mailed, to whom and how often, through a real SMTP server."""

import pytest
from django.utils import timezone

from annotation.models import Project
from annotation.people.members import change_member
from annotation.planning.batches import change_batch
from annotation.serving import feedback
from tests.support.api import Api
from tests.support.mail import link_in, text_of
from tests.support.pages import words


def write(zoo, name="ana", text="No sound."):
    return feedback.comment(member=zoo.member(name), text=text)


def reply_to(zoo, name, text="No sound."):
    feedback.resolve(feedback=write(zoo, name, text), reply="You failed a test.", actor=zoo.admin)


def subjects(letters):
    return [letter["Subject"].removeprefix("Zoo debates: ") for letter in letters]


def test_digest_has_the_list_with_links_that_lead_to_the_remedies(zoo, deliver, settings):
    zoo.subscribe("boss")
    settings.PUBLIC_URL = "https://labels.example.org"
    settings.TRUSTED_PROXIES = ("127.0.0.1",)
    assert deliver() == []
    batch = zoo.open("Cats & <dogs>", budget="0.50")
    zoo.judge("ana")

    [digest] = deliver()
    assert digest.recipients == ["boss@example.org"]
    assert "1. New: Work on “Cats & <dogs>” has stopped" in text_of(digest)
    remedy = link_in(digest, "/batches/")
    assert remedy == f"https://labels.example.org/projects/zoo/batches/{batch.pk}/"


def test_news_is_mailed_once_and_more_of_it_waits_for_an_hour(zoo, deliver):
    zoo.subscribe("boss")
    first = write(zoo)
    assert subjects(deliver()) == ["1 thing needs you"]
    assert deliver(days=1) == []

    write(zoo, "ben")
    assert len(deliver()) == 1
    write(zoo, "cat")
    assert deliver(minutes=59) == []
    [digest] = deliver(minutes=1)
    assert "New: 3 messages from annotators wait" in text_of(digest)

    feedback.resolve(feedback=first, actor=zoo.admin)
    assert deliver(hours=2) == []


def test_batch_that_stops_again_is_news_again(zoo, deliver):
    zoo.subscribe("boss")
    zoo.open(quota=2)
    assert len(deliver()) == 1
    zoo.member("ana"), zoo.member("ben")
    assert deliver(hours=2) == []
    zoo.project.members.filter(role="annotator").update(is_active=False)
    [digest] = deliver()
    assert "New: Nobody in the project can finish" in text_of(digest)


def test_annotator_hears_that_there_is_a_reply_but_not_what_it_says(zoo, deliver):
    zoo.subscribe("ana"), zoo.subscribe("ben", replies=False)
    reply_to(zoo, "ana"), reply_to(zoo, "ben")

    [letter] = deliver()
    assert (letter.recipients, subjects([letter])) == (["ana@example.org"], ["You have a reply"])
    assert link_in(letter, "/projects/zoo/messages/")
    assert "test" not in text_of(letter).replace("testserver", "")
    assert deliver(hours=2) == []


def test_new_work_is_told_once_and_only_to_those_who_could_take_it(zoo, deliver):
    zoo.member("eve", "expert")
    for name in ("ana", "barred", "eve"):
        zoo.subscribe(name)
    zoo.subscribe("ben", new_work=False)
    zoo.project.members.filter(name="barred").update(set_aside={"crowd": "unreliable"})
    batch = zoo.open("Secret name")

    [letter] = deliver()
    assert (letter.recipients, subjects([letter])) == (["ana@example.org"], ["There is new work"])
    assert "Secret" not in text_of(letter)
    for state in ("paused", "open"):
        change_batch(batch=batch, state=state)
        assert deliver(hours=2) == []


def test_someone_at_work_is_told_only_when_work_that_ran_out_is_back(zoo, deliver):
    batch = zoo.open(budget="1.00")
    zoo.judge("ana")
    zoo.subscribe("ana")
    assert deliver() == deliver(hours=2) == []

    zoo.judge("ana")
    assert deliver(hours=2) == []
    change_batch(batch=batch, budget="5")
    assert subjects(deliver()) == ["There is new work"]


def remove_both(zoo):
    zoo.member("deputy", "admin")
    for name, role in (("boss", "admin"), ("ana", "annotator")):
        change_member(member=zoo.member(name), role=role, is_active=False)


def archive(zoo):
    Project.objects.update(archived_at=timezone.now())


def make_researchers(zoo):
    zoo.project.members.update(role="researcher")


@pytest.mark.parametrize("change", [remove_both, archive, make_researchers])
def test_nothing_goes_to_those_whom_it_no_longer_concerns(zoo, deliver, change):
    zoo.subscribe("boss"), zoo.subscribe("ana")
    zoo.open(), write(zoo)
    change(zoo)
    assert deliver() == []


def test_title_cannot_add_a_header(zoo, deliver):
    zoo.subscribe("boss")
    Project.objects.update(title="Zoo\r\nBcc: spy@example.org\N{LINE SEPARATOR}é")
    write(zoo)
    [digest] = deliver()
    assert (digest.recipients, digest["Bcc"]) == (["boss@example.org"], None)
    assert digest["Subject"].strip() == "Zoo Bcc: spy@example.org é: 1 thing needs you"


def test_news_outlasts_a_mail_server_that_is_down_which_the_status_shows(
    zoo, deliver, post, client
):
    zoo.subscribe("boss")
    client.force_login(zoo.admin)
    post.stop()
    write(zoo)
    assert deliver() == []
    status = words(client.get("/projects/zoo/status/"))
    assert "Mail Failing" in status
    assert "The mail server in LABELJURY_EMAIL_URL could not be used" in status
    assert "Mail cannot be sent" in words(client.get("/projects/zoo/"))

    post.start()
    assert subjects(deliver(minutes=1)) == ["1 thing needs you"]
    assert "Mail On" in words(client.get("/projects/zoo/status/"))


def test_refused_address_holds_up_no_other_and_is_tried_again(zoo, deliver, post, client):
    zoo.subscribe("ana"), zoo.subscribe("ben")
    post.refused.add("ana@example.org")
    reply_to(zoo, "ana"), reply_to(zoo, "ben")
    assert [letter.recipients for letter in deliver()] == [["ben@example.org"]]
    status = Api.of(zoo.member("boss")).get("status/")
    assert (status["refused_addresses"], status["failed_jobs"]) == (1, [])
    client.force_login(zoo.member("ana").account)
    assert "refused mail to ana@example.org" in words(client.get("/account/mail/"))

    post.refused.clear()
    assert deliver(minutes=30) == []
    assert [letter.recipients for letter in deliver(minutes=31)] == [["ana@example.org"]]


def test_news_that_work_has_stopped_waits_only_minutes(zoo, deliver):
    zoo.subscribe("boss")
    feedback.comment(member=zoo.member("ana"), text="No sound.")
    assert len(deliver()) == 1
    zoo.open(budget="0.10")

    assert deliver() == []
    [digest] = deliver(minutes=5)

    assert "budget of 0.10 USD is spent" in text_of(digest)
