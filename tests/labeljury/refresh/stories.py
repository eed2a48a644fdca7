"""Seeded random histories of a project."""

import random
from contextlib import suppress
from functools import partial

from aggregation.adjudication import rulings
from aggregation.adjudication.referrals import recall, refer
from aggregation.models import Ruling
from annotation.errors import InputError
from annotation.loading import Sources, load
from annotation.loading.removing import remove_reference
from annotation.log import COMMAND_LINE
from annotation.models import KnownAnswer, Pair
from annotation.people.members import change_member
from annotation.planning.batches import change_batch
from annotation.planning.known_answers import correct_test, retire_test
from annotation.serving import amending, judging, leasing, pace
from annotation.texts import GUIDELINES
from labeljury.projects.erasure import erase_member
from labeljury.projects.lifecycle import change_settings
from quality.channel import membership
from quality.models import Score
from quality.pay.payees import set_paypal
from quality.scoring.verdicts import overrule
from tests.labeljury.refresh.corrections import CORRECTIONS
from tests.support.campaign import TOPIC, rightly, wrongly
from tests.support.csv_files import write_csv

# Values to try for each setting that a stage reads.
SETTINGS = {
    "method": ["majority", "auto", "greedy-consensus", "trust-weighted"],
    "tolerance": [0, 15],
    "advice": [True, True, False],
    "policy": ["paper", "calibrated", "off"],
    "min_units": [1, 2, 4],
    "min_seconds": [0, 0, 100],
    "min_sentence_seconds": [0, 100],
    "min_accept_rate": [0, 0.5],
    "max_accept_rate": [0.6, 1],
    "min_kappa": [-1, 0.5],
    "max_kappa": [0.9, 1],
    "max_test_failure": [0.1, 1],
    "min_peers": [1, 3],
    "peer_overlap": [0, 6],
    "min_test_accuracy": [0.3, 0.9],
    "exempt_networks": ["", "198.51.100.0/24"],
    "auto_promote": [True, False],
    "promote_min_units": [1, 3],
    "promote_min_kappa": [-1, 0.9],
    "watch_tests": [0, 20],
    "watch_failures": [1, 8],
    "max_claims": [4, 8],
    "hidden_tests": [1, 2],
}


def address_of(number):
    """Two of the first six share one."""
    return f"198.51.100.{max(number, 2)}" if number else "198.51.100.200"


class Story:
    """A simulated crowd and an admin, who do whatever chance says."""

    def __init__(self, zoo, clock, seed):
        self.zoo, self.project, self.clock = zoo, zoo.project, clock
        self.chance = random.Random(seed)
        self.pick = self.chance.choice
        self.expert = zoo.member("expert", "expert")
        for name in ("ana", "ben", "cat", "dan", "eve"):
            zoo.member(name)
        zoo.open(adaptive=seed % 2 == 0, quota=4, quiz=seed % 3 == 0)
        for _ in range(8):
            self.work()

    def someone(self):
        return self.pick(list(self.project.members.select_related("project").order_by("pk")))

    def any_of(self, rows):
        if not (found := list(rows.order_by("pk"))):
            raise InputError("There is none yet.")
        return self.pick(found)

    def number_of(self, member_id):
        """Ids depend on the tests that ran before."""
        return self.project.members.filter(pk__lt=member_id).count()

    def submit(self, assignment):
        number, luck = self.number_of(assignment.member_id), self.chance.random()
        care = [0.95, 0.9, 0.85, 0.4][number % 4]

        def answer(claim):
            is_right = random.Random(f"{luck} {claim}").random() < care
            label = rightly(claim) if is_right else wrongly(claim)
            is_binary = assignment.unit.batch.labels == "binary"
            return "mentioned" if is_binary and label == "explicit" else label

        self.zoo.submit(assignment, answer, address=address_of(number))

    def amend(self):
        for _ in range(3):
            members = self.project.members.select_related("project").order_by("pk")
            if amendable := list(filter(None, map(amending.amendable_assignment, members))):
                self.zoo.amend(self.pick(amendable), "no_mention")
                return
            self.work()

    def work(self):
        for _ in range(3):
            member = self.someone()
            offer = leasing.next_unit(member=member, address=address_of(self.number_of(member.pk)))
            self.clock(seconds=self.pick([5, 200]))
            if offer.assignment and self.chance.random() < 0.8:
                self.submit(offer.assignment)

    def finish_late(self):
        self.clock(hours=2)
        leasing.expire_leases()
        self.work()
        self.submit(self.any_of(self.someone().assignments.filter(state="expired")))

    def skip(self):
        if assignment := leasing.next_unit(member=self.someone()).assignment:
            judging.skip(assignment=assignment, whole_speech=self.pick([True, False]))

    def change_a_setting(self):
        key = self.pick(list(SETTINGS))
        value = self.pick([one for one in SETTINGS[key] if one != getattr(self.project, key)])
        change_settings(project=self.project, settings={key: str(value)})

    def overrule(self):
        score = self.any_of(Score.objects.all())
        level = self.pick(["", "reliable", "unreliable"])
        overrule(member=score.member, audience=score.audience, level=level)

    def change_a_test(self):
        test = self.any_of(KnownAnswer.objects.all())
        if answer := self.pick(["", "explicit", "no_mention"]):
            correct_test(test=test, answer=answer)
        else:
            retire_test(test=test)

    def rule(self):
        rulings.rule(
            pair=self.any_of(Pair.objects.all()),
            label=self.pick(["implicit", "no_mention"]),
            author=self.expert.account,
            as_test=self.pick([True, False]),
        )

    def withdraw_a_ruling(self):
        rulings.withdraw(ruling=self.any_of(Ruling.objects.all()), actor=self.expert.account)

    def open_a_batch(self):
        options = self.pick(
            [{"audience": "channel", "adaptive": True}, {"audience": "experts"}, {"top": 1}]
        )
        scheme = "sentence" if "top" in options else "speech"
        name = f"b{self.project.batches.count()}"
        self.zoo.open(name, quota=3, sample=2, all_pairs=True, scheme=scheme, **options)

    def change_a_batch(self):
        change = self.pick([{"quota": 1}, {"quota": 5}, {"state": "closed"}, {"state": "open"}])
        change_batch(batch=self.any_of(self.project.batches), **change)

    def move_in_the_channel(self):
        step = self.pick(["promote", "promote", "remove", "undo"])
        membership.take_step(member=self.someone(), step=step, actor=COMMAND_LINE)

    def change_the_members(self):
        self.zoo.member(f"new{self.project.members.count()}")
        change_member(member=self.someone(), is_active=self.pick([True, False]), actor=COMMAND_LINE)

    def share_a_payee(self):
        for _ in range(2):
            set_paypal(member=self.someone(), address="one@example.org")

    def end_a_pause(self):
        paused = self.project.members.exclude(paused_at=None)
        pace.resume(member=self.any_of(paused), actor=COMMAND_LINE)

    def erase(self):
        if (member := self.someone()) != self.expert:
            erase_member(member=member)

    def load_more(self):
        key, label = f"s{self.chance.randint(1, 9)}", self.pick(["explicit", "no_mention"])
        contents = [
            {
                "speeches": [(key, TOPIC, "pro", f"Text of {key}.")],
                "claims": [(key, "c9", "Claim 9.")],
            },
            {"tests": [(key, "Claim 2.", label)]},
            {"votes": [(key, "c1", f"old{number}", label) for number in range(2)]},
        ]
        self.zoo.load(**self.pick(contents))

    def load_a_model(self):
        rows = [(f"s{s}", f"c{c}", "m", wrongly(f"Claim {c}.")) for s in (1, 2) for c in (1, 2, 3)]
        path = write_csv(self.zoo.folder / "model.csv", "speech_id,claim_id,model,label", *rows)
        if reference := self.project.references.first():
            remove_reference(reference=reference, actor=COMMAND_LINE)
        else:
            load(project=self.project, sources=Sources(reference=path))

    def refer_or_recall(self):
        operation = recall if self.project.referrals.exists() else refer
        labelled = self.project.pair_labels.order_by("pk").values_list("pk", flat=True)
        operation(project=self.project, pair_ids=list(labelled[:3]), actor=COMMAND_LINE)

    def edit_the_guidelines(self):
        GUIDELINES.publish(project=self.project, markdown=str(self.chance.random()))

    def actions(self):
        """Every kind at least once, and a few corrections, in any order."""
        actions = [
            *(self.overrule, self.change_a_test, self.rule, self.withdraw_a_ruling),
            *(self.open_a_batch, self.change_a_batch, self.move_in_the_channel, self.skip),
            *(self.change_the_members, self.erase, self.load_more, self.load_a_model),
            *(self.edit_the_guidelines, self.finish_late, *[self.work] * 3),
            *(self.share_a_payee, self.end_a_pause, self.amend, self.refer_or_recall),
            *(partial(correction, self) for correction in self.chance.sample(CORRECTIONS, 4)),
            *[self.change_a_setting] * 6,
        ]
        return self.chance.sample(actions, len(actions))


def attempt(action):
    with suppress(InputError):
        action()
