"""A project with one of everything that a route can name."""

import shutil
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from aggregation.adjudication.rulings import rule
from aggregation.adjudication.spot_checks import draw_spot_check
from annotation.corrections.texts import correct_text
from annotation.loading import uploads
from annotation.models import AccessLink, Audio, KnownAnswer, Pair
from annotation.people import invitations
from annotation.people.accounts import issue_link, issue_token
from annotation.serving import feedback
from labeljury.exports import ExportRequest
from labeljury.mail import mailboxes
from labeljury.models import Mailbox
from labeljury.refresh.running import refresh
from labeljury.runtime.waiting import freeze_now
from quality.models import Separation
from quality.pay.payouts import make_payout
from tests.support.campaign import rightly

TONE = Path(__file__).parents[1] / "annotation" / "audio" / "tone.mp3"


def specimens(zoo):
    """URL arguments by name. `route:argument` is for routes whose names begin with `route`."""
    project, admin = zoo.project, zoo.member("admin").account
    shutil.copy(TONE, zoo.folder / "s1.mp3")
    zoo.load(audio=zoo.folder)
    batch = zoo.open(quiz=True)
    test_question = zoo.judge("annotator", rightly).assignment
    held = zoo.take("annotator")
    comment = feedback.comment(member=held.member, assignment=held, text="No sound.")
    zoo.load(
        votes=[
            ("s1", "c1", "voter", "explicit"),
            ("s1", "c2", "voter", "explicit"),
            ("s2", "c1", "voter", "explicit"),
        ]
    )
    refresh(project)
    annotator = zoo.member("annotator")
    issue_token(account=annotator.account)
    token = annotator.account.tokens.get().pk
    invitation, invitation_path = invitations.invite(project=project, actor=admin)
    password_path = issue_link(purpose=AccessLink.Purpose.PASSWORD, account=annotator.account)
    table = SimpleUploadedFile("tests.csv", b"speech_id,claim,answer\ns1,Said.,explicit\n")
    upload = uploads.receive(project=project, kind="tests", file=table, author=admin)
    test = KnownAnswer.objects.earliest("pk").pk
    release = freeze_now(project, name="v1", request=ExportRequest())
    voter = project.members.get(name="voter")
    evidence = {"concern": "copying", "others": [voter.pk]}
    separation = Separation.objects.create(one=annotator, other=voter, evidence=evidence)
    correct_text(target=Pair.objects.latest("pk"), text="Claim 33.", answers_stand=True)
    correction = project.text_corrections.get().pk
    asked = project.asked_models.create(name="asked-model", prompt_version="0123abcd")
    ask = asked.asks.create(requests=1, lease_expires_at=timezone.now())
    return _adjudication(project, admin) | {
        **dict.fromkeys(["correction_id", "api-text-corrections:pk"], correction),
        "slug": project.slug,
        "pseudonym": annotator.pseudonym,
        "audience": "crowd",
        "api-references:pk": project.references.create(name="some-model").pk,
        "digest": Audio.objects.get().digest,
        "speech_id": project.speeches.earliest("pk").pk,
        "unit_id": held.unit_id,
        "id": held.public_id,
        "public_id": held.public_id,
        "corrections:public_id": test_question.public_id,
        **_of_pay(annotator, admin),
        **_of_mail(annotator.account),
        **dict.fromkeys(["feedback_id", "api-inbox:pk"], comment.pk),
        "enter:secret": password_path.split("/")[-2],
        "join:secret": invitation_path.split("/")[-2],
        **dict.fromkeys(["separation_id", "api-separations:pk"], separation.pk),
        **dict.fromkeys(["ask_id", "api-asks:pk"], ask.pk),
        **dict.fromkeys(["release_id", "api-releases:pk"], release.pk),
        **dict.fromkeys(["batch_id", "api-batches:pk"], batch.pk),
        **dict.fromkeys(["test_id", "api-tests:pk"], test),
        **dict.fromkeys(["token_id", "api-tokens:pk"], token),
        **dict.fromkeys(["upload_id", "api-uploads:pk"], upload.pk),
        **dict.fromkeys(["invitation_id", "api-invitations:pk"], invitation.pk),
    }


def _adjudication(project, admin):
    spot_check = draw_spot_check(project=project, size=1, actor=admin)
    sampled = spot_check.sample.get()
    ruled, doubtful = Pair.objects.exclude(label=None).exclude(pk=sampled.pair_id)[:2]
    rule(pair=ruled, label="explicit", author=admin)
    project.doubtful_pairs.create(pair=doubtful, rank=1, doubt=0.5, about="side")
    return {
        "api-adjudication:pk": doubtful.pk,
        **dict.fromkeys(["pair_id", "api-rulings:pk"], ruled.pk),
        **dict.fromkeys(["spot_check_id", "api-spot-checks:pk"], spot_check.pk),
        **dict.fromkeys(["sampled_id", "api-sampled-pairs:pk"], sampled.pk),
    }


def _of_pay(annotator, admin):
    project = annotator.project
    announcement = feedback.announce(project=project, text="Welcome.", actor=admin)
    payout = make_payout(project=project, format="csv", actor=admin)
    bonus_round = project.bonus_rounds.create(budget=1)
    bonus_round.shares.create(member=annotator, units=1, merit=1, amount=1)
    study = project.studies.create(name="pilot", units=2, reward=1, completed_code="DONE")
    return {
        "study-link:key": study.key,
        **dict.fromkeys(["announcement_id", "api-announcements:pk"], announcement.pk),
        **dict.fromkeys(["payout_id", "api-payouts:pk"], payout.pk),
        **dict.fromkeys(["round_id", "api-bonus-rounds:pk"], bonus_round.pk),
        **dict.fromkeys(["study_id", "api-studies:pk"], study.pk),
    }


def _of_mail(account):
    mailbox = Mailbox.objects.create(
        account=account, address="ana@example.org", asked_at=timezone.now()
    )
    return {
        f"{route}:secret": mailboxes.link_for(mailbox, route).split("/")[-2]
        for route in (mailboxes.CONFIRM, mailboxes.STOP)
    }


def arguments_for(route, specimens):
    special = {
        argument: value
        for key, value in specimens.items()
        for start, _, argument in [key.rpartition(":")]
        if start and route.name.startswith(start)
    }
    return {name: (specimens | special)[name] for name in route.arguments}
