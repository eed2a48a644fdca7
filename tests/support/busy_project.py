"""A project in mid-campaign, with something to show on every page.

Its speeches are the demo's, and its crowd is simulated. Whatever a new page lists, add some here,
more of it at a greater `size`.
"""

import json
import random
import tempfile
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from aggregation.adjudication.rulings import rule
from aggregation.adjudication.spot_checks import draw_spot_check
from annotation import world
from annotation.corrections.texts import correct_text
from annotation.loading import Sources, load, uploads
from annotation.models import Account, Member, Pair, ReferenceAnswer
from annotation.people import invitations
from annotation.people.accounts import issue_token
from annotation.people.consent import accept_consent
from annotation.people.members import add_members
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import open_batch
from annotation.planning.known_answers import make_tests_from_experts
from annotation.serving import feedback, judging, leasing
from annotation.serving.served_unit import served_unit_of
from annotation.texts import GUIDELINES, guidelines_of
from labeljury.demo.install import DATA
from labeljury.exports import ExportRequest
from labeljury.projects.lifecycle import create_project
from labeljury.runtime.waiting import freeze_now, refresh_now
from quality.channel import membership
from quality.pay import bonuses, payouts
from quality.pay.payees import set_paypal
from quality.scoring.separations import separate
from quality.scoring.verdicts import overrule
from quality.stats.levels import Concern, Reason

ADMIN = "maria"
HONEST = ["ana", "ben", "chloe", "dev", "elif", "femi", "greta"]


def empty_project(slug, **settings):
    """As the console makes it. Its admin is `ADMIN`."""
    admin, _ = Account.objects.get_or_create(username=ADMIN)
    return create_project(slug=slug, settings={"title": "City debates", **settings}, actor=admin)


# In one transaction, so that a running server's jobs take no part in it.
@transaction.atomic
def busy_project(slug, size=1):
    story = _Story(slug, size)
    with world.simulated(clock=lambda: story.now, seed=1):
        story.set_up()
        story.run_experts()
        story.run_crowd()
        story.run_channel()
        story.raise_suspicion()
    refresh_now(story.project)
    add_paperwork(story.project, size)
    return story.project


def add_paperwork(project, size=1):
    """Gives any project with labels the other things that a route can name."""
    admin = project.members.get(role="admin").account
    for number in range(1, size + 1):
        file = SimpleUploadedFile("claims.csv", b"Speech,Statement\ns1,Buses would be faster.\n")
        uploads.receive(project=project, kind="claims", file=file, author=admin)
        invitations.invite(project=project, note=f"Seminar {number}", days=14, actor=admin)
        issue_token(account=admin, name=f"Script {number}")
        edited = f"{guidelines_of(project).markdown}\nAsk if in doubt ({number})."
        GUIDELINES.publish(project=project, markdown=edited, actor=admin)
        feedback.announce(project=project, text=f"Part {number} opens on Monday.", actor=admin)
        project.studies.create(name=f"Pilot {number}", units=2, reward=1, completed_code="DONE")
    for pair in Pair.objects.filter(speech__project=project).order_by("pk")[:size]:
        correct_text(target=pair, text=f"{pair.claim}!", answers_stand=True)
    _add_asks(project, size)
    _add_models(project)
    # A pair that awaits a blind spot check is hidden from those who rule.
    with world.simulated(clock=timezone.now, seed=1):
        sampled = draw_spot_check(project=project, size=3 * size, actor=admin).sample.values("pair")
    for label in project.pair_labels.exclude(pair__in=sampled).order_by("pk")[:size]:
        rule(pair=label.pair, label=project.task.keys[1], author=admin)
    refresh_now(project)
    freeze_now(project, name="v1", request=ExportRequest())
    payouts.make_payout(project=project, format="csv", actor=admin)
    bonuses.draft_round(project=project, budget=Decimal(50), actor=admin)


def _add_models(project):
    """Simulated. Each differs from the labels on pairs of its own, so that nobody copies it."""
    labels, keys = list(project.pair_labels.order_by("pk")), project.task.keys
    for name, every in {"model-large": 11, "model-small": 3}.items():
        model = project.references.create(name=name)
        model.answers.bulk_create(
            ReferenceAnswer(
                reference=model,
                pair_id=label.pk,
                label=label.label if n % every else keys[0 if label.label == keys[-1] else -1],
            )
            for n, label in enumerate(labels)
        )


def _add_asks(project, size):
    model = project.asked_models.create(name="tiny", prompt_version="0123abcd", instructions="Go.")
    for pair in Pair.objects.filter(speech__project=project).order_by("pk")[:size]:
        model.pairs.create(pair=pair, outcome="refused", text_version=pair.speech.version)
        model.asks.create(
            state="done",
            requests=1,
            requests_done=1,
            outcomes={"refused": 1},
            lease_expires_at=timezone.now(),
            finished_at=timezone.now(),
        )


class _Story:
    def __init__(self, slug, size):
        self.project = empty_project(slug, quiz_units=1, watch_tests=4, watch_failures=3)
        self.admin = self.project.members.get().account
        self.size, self.random = size, random.Random(1)
        self.now = timezone.now() - timedelta(hours=5 * size)

    def set_up(self):
        speeches = list(map(json.loads, (DATA / "speeches.jsonl").read_text().splitlines()))
        speeches += [
            {**speeches[n], "speech_id": f"extra-{n}", "text": f"Once more. {speeches[n]['text']}"}
            for n in range(self.size - 1)
        ]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "speeches.json"
            path.write_text(json.dumps([{**speech, "audio": ""} for speech in speeches]))
            sources = Sources(speeches=path, claims=[DATA / "claims.csv"], tests=DATA / "tests.csv")
            load(project=self.project, sources=sources, actor=self.admin)

    def run_experts(self):
        batch = self.open("Experts' sample", audience="experts", quota=2, sample=2)
        for expert in self.join("prof-ito", "dr-weiss", role="expert"):
            self.work(expert, accuracy=0.95)
        make_tests_from_experts(batch=batch, actor=self.admin)

    def run_crowd(self):
        self.open("First crowd", quota=12 + 2 * self.size, quiz=True)
        extras = [f"guest-{number}" for number in range(2 * self.size - 2)]
        for member in self.join(*HONEST, *extras):
            self.work(member, accuracy=self.random.uniform(0.8, 0.95), units=5)
        for member in self.join(*(f"speedy-{number}" for number in range(self.size))):
            self.work(member, accuracy=0.5, seconds=12, units=5)
        refresh_now(self.project)
        for member in self.join(*(f"newcomer-{number}" for number in range(self.size))):
            assignment = leasing.next_unit(member=member).assignment
            feedback.comment(member=member, assignment=assignment, text="The text seems cut off.")
        note = "I watched her work."
        [elif_] = self.join("elif")
        overrule(member=elif_, audience="crowd", level="reliable", note=note, actor=self.admin)

    def run_channel(self):
        steady = self.join(*HONEST[: 1 + self.size])
        slipping = self.join(*(f"tired-{number}" for number in range(self.size)))
        membership.promote(project=self.project, members=steady + slipping, actor=self.admin)
        self.open("Channel", audience="channel", quota=3 + self.size, price="0.80")
        for member in steady:
            self.work(member, accuracy=0.95, units=3)
        for member in slipping:
            self.work(member, accuracy=0.1, units=3)

    def raise_suspicion(self):
        """Some are paused by now, for their speed. Others skip, share a payee or are kept apart."""
        for number in range(self.size):
            one, other = self.join(*HONEST[2 * number + 2 : 2 * number + 4])
            separate(
                one,
                other,
                Reason(
                    Concern.COPYING,
                    others=(other.pk,),
                    count=4,
                    total=4,
                    shared=40,
                    identical=40,
                    odds=20,
                ),
            )
            for member in (one, other):
                set_paypal(member=member, address=f"family-{number}@example.org")
            [newcomer] = self.join(f"newcomer-{number}")
            judging.skip(
                assignment=leasing.next_unit(member=newcomer).assignment, problem="No sound."
            )

    def open(self, name, **options):
        request = BatchRequest(name=name, **options)
        return open_batch(project=self.project, request=request, actor=self.admin).batch

    def join(self, *names, role="annotator"):
        members = add_members(
            project=self.project, names=names, role=role, existing=True, actor=self.admin
        )
        for member in members:
            accept_consent(member=member, version=1)
        return members

    def work(self, member, *, accuracy, seconds=240, units=2):
        for _ in range(units):
            member = Member.objects.select_related("project").get(pk=member.pk)
            if not (assignment := leasing.next_unit(member=member).assignment):
                return
            taken = seconds * self.random.uniform(0.6, 1.4)
            self.now += timedelta(seconds=taken)
            # Everyone passes the quiz, so that there is work of every quality.
            answers = self.answers(assignment, 1 if assignment.unit.kind == "test" else accuracy)
            activity = {"active_seconds": 0.9 * taken, "away_seconds": 0.1 * taken}
            judging.submit(assignment=assignment, answers=answers, address=None, activity=activity)

    def answers(self, assignment, accuracy):
        known = assignment.unit.questions.order_by("position").values_list("test__answer")
        answers = {}
        for line, (answer,) in zip(served_unit_of(assignment).in_stored_order, known, strict=True):
            is_made = answer != "no_mention" if answer else len(line.text) % 3 == 0
            says_so = is_made == (self.random.random() < accuracy)
            mentioned = "explicit" if len(line.text) % 4 else "implicit"
            answers[line.key] = mentioned if says_so else "no_mention"
        return answers
