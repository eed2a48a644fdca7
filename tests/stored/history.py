"""A small project with a past that has left rows in every table."""

from decimal import Decimal

from django.contrib.sessions.backends.db import SessionStore

from aggregation.adjudication.queue import next_doubtful
from annotation.loading import Sources, load
from annotation.models import Bookmark, ChannelGroup
from annotation.people import consent, throttling
from annotation.people.accounts import digest_of
from annotation.prolific.tokens import store_token
from annotation.serving.leasing import next_unit
from annotation.task.default_texts import default_consent
from annotation.texts import CONSENT
from labeljury.exports import ExportRequest
from labeljury.refresh.running import refresh
from labeljury.runtime.background import sweep
from labeljury.runtime.waiting import freeze_now
from quality.channel import membership
from quality.pay import bonuses, ledger, payees
from quality.scoring.verdicts import overrule
from tests.access.specimens import specimens
from tests.support.campaign import TOPIC, rightly, wrongly
from tests.support.csv_files import write_csv

# Nothing else in it lets anyone in: no account has a password, and the other tokens are lost.
TEST_ONLY = "test-only"
SIZES = {"speeches": 5, "claims": 2, "tests": 1, "policy": "off"}


def fill(zoo):
    """`zoo` is a `Campaign` of those sizes. Its release `final` says what it holds in the end."""
    project, admin = zoo.project, zoo.member("admin", "admin").account
    specimens(zoo)
    _load_more(zoo)
    CONSENT.publish(project=project, markdown=default_consent(project.task), actor=admin)
    zoo.open("second", audience="channel", all_pairs=True, quota=3, price="0.07", budget="10.01")
    crowd = {"ana": rightly, "bén": rightly, "cat": wrongly}
    membership.promote(project=project, members=[zoo.member(name) for name in crowd], actor=admin)
    for number, (name, answer) in enumerate(crowd.items(), start=1):
        consent.accept_consent(member=zoo.member(name), version=project.consent_version)
        address = f"198.51.100.{number}"
        for _ in range(3):
            zoo.submit(
                next_unit(member=zoo.member(name), address=address).assignment,
                answer,
                address=address,
            )
    ana = zoo.member("ana")
    ana.account.tokens.create(digest=digest_of(TEST_ONLY))
    refresh(project)
    overrule(member=ana, audience="channel", level="reliable", note="Seen at work.", actor=admin)
    Bookmark.objects.create(member=ana, batch=project.batches.get(name="second"), position=0)
    next_doubtful(project=project, account=admin)
    _pay(ana, admin)
    project.studies.get().sessions.create(member=zoo.member("cat"), is_verified=False, units=2)
    store_token(project, TEST_ONLY * 4)
    ChannelGroup.objects.create(project=project, workspace="workspace", name="zoo channel")
    throttling.attempt_link(address="198.51.100.9")
    SessionStore().create()
    sweep()
    freeze_now(project, name="final", request=ExportRequest())


def _load_more(zoo):
    zoo.load(
        speeches=[("007", "Тема", "con", 'A tab\t, a "quote", a \\N and 🦓.\nA second line.')],
        topic_claims=[(TOPIC, "con", "t1", "Unsaid by its supporters.")],
    )
    answers = write_csv(
        zoo.folder / "model.csv", "speech_id,claim_id,model,label", ("s1", "c1", "m", "implicit")
    )
    load(project=zoo.project, sources=Sources(reference=answers))


def _pay(member, admin):
    project = member.project
    payees.set_paypal(member=member, address="ana@example.org")
    ledger.correct(member=member, amount=Decimal("123456.78"), reason="Agreed.", actor=admin)
    bonuses.discard(bonus_round=project.bonus_rounds.get(), actor=admin)
    draft = bonuses.draft_round(project=project, budget=Decimal("1.01"), actor=admin)
    bonuses.approve(bonus_round=draft, version=draft.version, actor=admin)
    ledger.enter_work(project)
