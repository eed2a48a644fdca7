"""Every form, and how it goes stale. A route that takes a POST and is not here fails the tests."""

from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from aggregation.adjudication.referrals import refer
from annotation.corrections.texts import correct_text
from annotation.loading import uploads
from annotation.models import Assignment, ChannelGroup
from annotation.people.accounts import issue_token
from annotation.prolific import studies
from annotation.serving import judging
from annotation.serving.served_unit import served_unit_of
from annotation.texts import CONSENT, GUIDELINES
from labeljury.refresh.running import outdate, refresh
from quality.channel import membership
from quality.scoring.verdicts import overrule
from tests.forms.trials import ADDS, ENDS, KEEPS_NOTHING, Form
from tests.support.campaign import Campaign, rightly
from tests.support.pages import press
from tests.support.participants import STUDY
from tests.support.prolific import STRANGERS_TOKEN, TOKEN

PASSWORD = "a long new password"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}
NEW_ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
TABLE = SimpleUploadedFile("claims.csv", b"speech_id,claim\ns1,Another claim.\n")
CLAIM_IN_DOUBT = "api-adjudication:pk"


def annotator(scene):
    return scene.zoo.member("annotator")


def held(scene):
    return Assignment.objects.get(public_id=scene.rows["public_id"])


def answers(scene):
    return {f"claim-{line.key}": "explicit" for line in served_unit_of(held(scene)).lines}


def other_answers(scene):
    return dict.fromkeys(answers(scene), "implicit")


def with_last_unit(scene):
    judgment = scene.zoo.submit(held(scene), rightly)
    while judgment.unit.kind != "work":
        judgment = scene.zoo.judge("annotator", rightly)
    scene.rows["public_id"] = judgment.assignment.public_id


def count_of_requests(scene, browser):
    return browser.get(scene.url("ask"), {"model": "tiny"})


def with_new_guidelines(scene):
    GUIDELINES.publish(project=scene.project, markdown="Read it twice.")


def reconsidering(scene, browser):
    pair = scene.project.text_corrections.get().pair
    path = reverse("correct-speech", args=[scene.project.slug, pair.speech_id])
    return press(browser, f"{path}?pair={pair.pk}", "Have it judged again")


def reconsider(scene):
    browser = scene.browser()
    press(browser, reconsidering(scene, browser), "Judge it again")


def with_password(scene):
    scene.admin.set_password(PASSWORD)
    scene.admin.save()


def with_own_token(scene):
    issue_token(account=scene.admin)


def with_sign_up(scene):
    scene.project.open_sign_up = True
    scene.project.save()


def with_consent(scene):
    CONSENT.publish(project=scene.project, markdown="We record your answers.")


def with_token(scene, secret=TOKEN):
    studies.set_token(project=scene.project, secret=secret, actor=scene.admin)


def with_group(scene, *, is_on=True):
    ChannelGroup.objects.update_or_create(project=scene.project, defaults={"is_on": is_on})


def with_pause(scene, year=2020):
    when = timezone.now().replace(year=year, day=1)
    scene.project.members.filter(name="annotator").update(paused_at=when)


def with_skip(scene):
    judging.skip(assignment=scene.zoo.take("annotator"))


def with_work_set_aside(scene):
    overrule(member=annotator(scene), audience="crowd", level="unreliable")


def with_doubtful_pair(scene):
    scene.rows["pair_id"] = scene.rows[CLAIM_IN_DOUBT]


def with_differing_model(scene):
    scene.project.references.get().answers.create(
        pair_id=scene.rows[CLAIM_IN_DOUBT], label="no_mention"
    )
    outdate(scene.project)
    refresh(scene.project)


def with_referral(scene):
    with_differing_model(scene)
    refer(project=scene.project, pair_ids=[scene.rows[CLAIM_IN_DOUBT]], actor=scene.admin)


def with_paid_work(scene):
    scene.zoo.submit(held(scene), rightly)


def with_late_work(scene):
    with_paid_work(scene)
    Assignment.objects.filter(pk=held(scene).pk).update(funded=False)


def decline_pay(scene):
    scene.press("member-pay", "Withhold the ticked units", **ticked_unit(scene))


def with_agreeing_experts(scene):
    scene.zoo.load(claims=[("s1", "c9", "Claim 9.")])
    scene.rows["batch_id"] = scene.zoo.open("gold", audience="experts", quota=2).pk
    for name in ("eve", "eli"):
        scene.zoo.member(name, "expert")
        scene.zoo.judge(name, rightly)


def without_spot_check(scene):
    scene.project.spot_checks.all().delete()


def with_work_to_reward(scene):
    with_last_unit(scene)
    scene.project.bonus_rounds.all().delete()
    annotator(scene).scores.update(
        policy_level="reliable", paper_level="reliable", consensus_kappa=1
    )


def with_second_share(scene):
    scene.project.bonus_rounds.get().shares.create(
        member=scene.zoo.member("ben"), units=1, merit=1, amount=0
    )


def with_fixed_share(scene):
    scene.project.bonus_rounds.get().shares.update(is_fixed=True)


def with_open_study(scene):
    with_consent(scene)
    scene.project.studies.update(allows_unverified=True)


def with_failed_job(scene):
    scene.project.jobs.create(kind="load", state="failed", finished_at=timezone.now())


def with_upload_that_corrects(scene):
    file = SimpleUploadedFile("claims.csv", b"speech_id,claim_id,claim\ns1,c1,Another claim.\n")
    upload = uploads.receive(project=scene.project, kind="claims", file=file, author=scene.admin)
    uploads.start_loading(upload=upload)
    uploads.load_upload(uploads.job_of(upload), lambda progress: None)
    scene.rows["upload_id"] = upload.pk


def archive(scene):
    scene.press("project-archive", "Archive the project")


def restore(scene):
    scene.press("project-archive", "Restore the project")


def with_spare_project(scene):
    scene.rows["slug"] = spare_project(scene).project.slug


def spare_project(scene):
    spare = Campaign(scene.zoo.folder, slug="spare", speeches=0)
    spare.member("admin", "admin")
    return spare


def with_other_channel(scene):
    other = spare_project(scene)
    membership.promote(project=other.project, members=[other.member("annotator")])


def promote_and_remove(scene):
    for step in ("promote", "remove"):
        membership.take_step(member=annotator(scene), step=step, actor=scene.admin)


def cost_of_batch(scene, browser):
    scene.zoo.load(claims=[("s1", "c9", "Claim 9.")])
    return press(
        browser, scene.url("new-batch"), "Show the cost", name="second", audience="experts"
    )


def study_link(scene, browser):
    return browser.get(f"{scene.url('study-link')}?{urlencode(scene.participant)}")


def waiting_participant(scene, browser):
    scene.project.batches.update(state="paused")
    return press(browser, study_link(scene, browser), "I have read this, and I agree")


def close_batch(scene):
    browser = scene.browser()
    press(browser, press(browser, scene.url("batch"), "Close"), "Close the batch")


def withdraw_speech(scene):
    scene.press("withdraw-speech", "Withdraw the speech")


def correct_speech(scene):
    speech = scene.project.speeches.get(pk=scene.rows["speech_id"])
    correct_text(target=speech, text="Their text.", answers_stand=True)


def previewed_correction(scene, browser):
    typed = {"text": "My text.", "answers": "stand"}
    return press(browser, scene.url("correct-speech"), "Show what will change", **typed)


def with_unseen_speech(scene):
    scene.zoo.load(speeches=[("s9", "Zoos", "pro", "Nobody has seen this.")])
    scene.rows["speech_id"] = scene.project.speeches.get(key="s9").pk


def own_share(amount):
    return lambda scene: {scene.rows["pseudonym"]: amount}


def fix_share(scene):
    scene.press("bonus-round", "Save the amounts", **own_share("1")(scene))


def ticked_unit(scene):
    return {"unit": scene.rows["public_id"], "reason": "The answers were blank."}


# fmt: off
FORMS = [
    # Getting in, and one's own account
    Form("sign-in", "Sign in", KEEPS_NOTHING, {"username": "admin", "password": PASSWORD}, by="anonymous", given=with_password),
    Form("sign-out", "Sign out", KEEPS_NOTHING, on="account"),
    Form("enter", "Save and sign in", ENDS, NEW_PASSWORD, by="anonymous"),
    Form("join", "Join the project", ENDS, NEW_ACCOUNT, by="anonymous"),
    Form("sign-up", "Join the project", ENDS, NEW_ACCOUNT, by="anonymous", given=with_sign_up),
    Form("account", "Save the password", ENDS, NEW_PASSWORD),
    Form("tokens", "Make a token", ADDS, {"name": "Script"}),
    Form("revoke-token", "Revoke", ENDS, on="tokens", given=with_own_token),
    Form("mail", "Save", {"address": "theirs@example.org"}, {"address": "mine@example.org"}),
    Form("mail-link-again", "Send the link again", ADDS, on="mail", by="annotator", updates=("labeljury_mailbox",)),
    Form("confirm-mail", "Confirm the address", ENDS, by="anonymous"),
    Form("stop-mail", "Stop all mail", ENDS, by="anonymous"),
    # A project and its texts
    Form("new-project", "Create the project", ADDS, {"title": "New", "slug": "new"}),
    Form("dismiss-need", "Dismiss", ENDS, on="project", given=with_failed_job),
    Form("task", "Save the task", {"help-0": "Theirs"}, {"help-0": "Mine"}),
    Form("settings", "Save the settings", {"title": "Theirs"}, {"title": "Mine"}),
    Form("copy-project", "Create the copy", ADDS, {"slug": "copy"}),
    Form("archive-project", "Archive the project", archive, on="project-archive"),
    Form("restore-project", "Restore the project", restore, on="project-archive", given=archive),
    Form("delete-project", "Delete the project", ENDS, {"confirmation": "spare"}, given=with_spare_project),
    Form("guidelines", "Save as a new version", {"markdown": "Theirs"}, {"markdown": "Mine"}),
    Form("consent", "Save as a new version", {"markdown": "Theirs"}, {"markdown": "Mine"}),
    Form("uploads", "Upload and preview", ADDS, {"kind": "claims", "file": TABLE}),
    Form("upload", "Load", ENDS),
    Form("replace-texts", "Replace, and judge again", ENDS, on="upload", given=with_upload_that_corrects),
    Form("remove-reference", "Remove", ENDS, on="uploads"),
    Form("start-ask", "Send the texts", with_new_guidelines, on=count_of_requests),
    Form("stop-ask", "Stop", ENDS, on="ask-progress"),
    Form("releases", "Freeze release", ADDS, {"name": "v2", "is_working_copy": "on"}),
    Form("delete-release", "Delete for good", ENDS, on="release"),
    # Corrections
    Form("withdraw-speech", "Withdraw the speech", correct_speech, {"reason": "Mine"}),
    Form("restore-speech", "Restore the speech", lambda scene: scene.press("restore-speech", "Restore the speech"), given=withdraw_speech),
    Form("delete-speech", "Delete the speech", correct_speech, given=with_unseen_speech),
    Form("correct-speech", "Save the correction", correct_speech, on=previewed_correction),
    Form("reconsider", "Judge it again", reconsider, on=reconsidering),
    # Batches and tests
    Form("new-batch", "Open the batch", ADDS, on=cost_of_batch),
    Form("batch", "Save", {"quota": "8"}, {"quota": "9"}),
    Form("review-state", "Void", KEEPS_NOTHING, on="batch"),
    Form("batch-state", "Pause", close_batch, on="batch"),
    Form("batch-state", "Void the batch", lambda scene: scene.press("batch", "Pause"), on=lambda scene, browser: press(browser, scene.url("batch"), "Void")),
    Form("make-tests", "Make tests", ADDS, on="batch", given=with_agreeing_experts),
    Form("test", "Save and rescore", {"reason": "Theirs"}, {"reason": "Mine"}),
    Form("retire-test", "Retire this test", lambda scene: scene.press("test", "Save and rescore", answer="implicit"), on="test"),
    # An annotator's pages
    Form("accept-consent", "I have read this, and I agree", ENDS, on="work", by="newcomer", given=with_consent),
    Form("work", "Start annotating", ENDS, by="newcomer"),
    Form("assignment", "Submit and stop", ENDS, answers, by="annotator"),
    Form("amend", "Save the changes", ENDS, answers, by="annotator", given=with_last_unit, theirs=other_answers),
    Form("skip", "Skip this unit", ENDS, on="assignment", by="annotator"),
    Form("own-messages", "Send", ADDS, {"text": "Hello."}, by="annotator"),
    Form("earnings", "Save", {"address": "theirs@example.org"}, {"address": "mine@example.org"}, by="annotator"),
    # Members
    Form("members", "Add", ADDS, {"names": "newcomer"}),
    Form("member", "Save", {"role": "expert"}, {"role": "researcher"}),
    Form("member", "Make a reset link", ADDS, updates=("annotation_accesslink",)),
    Form("erase-member", "Erase annotator", ENDS, {"name": "annotator", "despite_debt": "on"}, on="member"),
    Form("resume-member", "End the pause", lambda scene: with_pause(scene, 2021), on="member", given=with_pause),
    Form("return-skips", "Give their skips back", with_skip, on="member", given=with_skip),
    Form("invitations", "Make a link", ADDS),
    Form("revoke-invitation", "Revoke", ENDS, on="invitations"),
    Form("announcements", "Post", ADDS, {"text": "Hello."}),
    Form("withdraw-announcement", "Withdraw", ENDS, on="announcements"),
    Form("answer-feedback", "Reply", {"reply": "Theirs"}, {"reply": "Mine"}, on="inbox"),
    # Quality
    Form("set-level", "Save the level", {"level": "reliable"}, {"level": "unreliable", "note": "Mine"}, on="annotator", again="Send it again"),
    Form("set-probation", "Set probation", {"units": "5"}, {"units": "7"}, on="annotator", given=with_work_set_aside, again="Send it again"),
    Form("lift-separation", "Let them share units", ENDS, on="annotators"),
    Form("channel-step", "Promote to the channel", promote_and_remove, on="annotator"),
    Form("copy-channel", "Copy its members", ADDS, on="channel", given=with_other_channel, updates=("annotation_member",)),
    # Adjudication
    Form("next-case", "Start ruling", KEEPS_NOTHING, on="adjudication"),
    Form("case", "Rule and go on", {"label": "explicit"}, {"label": "implicit", "reason": "Mine"}, given=with_doubtful_pair, again="Change the ruling"),
    Form("case", "Change the ruling", {"label": "implicit"}, {"reason": "Mine"}),
    Form("skip-case", "Skip", ENDS, on="case", given=with_doubtful_pair),
    Form("withdraw-ruling", "Withdraw the ruling", lambda scene: scene.press("case", "Change the ruling", label="implicit"), on="case"),
    Form("refer-pairs", "Send all 1 on this page", ENDS, on="models", given=with_differing_model),
    Form("recall-pair", "Take back", ENDS, on="models", given=with_referral),
    Form("draw-spot-check", "Draw a sample", ADDS, {"size": "1"}, on="spot-checks", given=without_spot_check),
    Form("end-spot-check", "End it now", ENDS, on="spot-checks"),
    Form("next-sampled", "Start checking", KEEPS_NOTHING, on="spot-checks"),
    Form("sampled-pair", "Answer and go on", ENDS, {"label": "explicit"}),
    # Pay
    Form("decide-pay", "Pay the ticked units", decline_pay, ticked_unit, on="member-pay", given=with_late_work, again="Send it again"),
    Form("correct-pay", "Add to the ledger", ADDS, {"amount": "1", "reason": "Thanks."}, on="member-pay"),
    Form("bonus-rounds", "Preview the shares", ADDS, {"budget": "5"}, given=with_work_to_reward),
    Form("bonus-round", "Save the amounts", fix_share, own_share("0.5"), given=with_second_share),
    Form("bonus-round", "Approve", ENDS, given=with_fixed_share),
    Form("discard-bonuses", "Discard", fix_share, on="bonus-round", given=with_second_share),
    Form("make-payout", "Make a Plain CSV payout", ENDS, on="payouts", given=with_paid_work),
    Form("cancel-payout", "Cancel the payout", ENDS, {"never_sent": "on"}, on="payout"),
    # Prolific
    Form("new-study", "Make the study", ADDS, {"name": "second", **STUDY}, given=with_consent),
    Form("study", "Save", {"units": "3"}, {"units": "4"}, given=with_consent),
    Form("check-study", "Check now", KEEPS_NOTHING, on="study", given=with_token),
    Form("walk-through", "I have read this, and I agree", KEEPS_NOTHING, given=with_consent),
    Form("prolific-token", "Remove the token", lambda scene: with_token(scene, STRANGERS_TOKEN), on="studies", given=with_token),
    Form("prolific-group", "Turn it off", lambda scene: with_group(scene, is_on=False), on="studies", given=with_group),
    Form("study-link", "I have read this, and I agree", ENDS, on=study_link, by="anonymous", given=with_open_study),
    Form("study-end", "Stop waiting, and get my code", ENDS, on=waiting_participant, by="anonymous", given=with_open_study),
]
# fmt: on
