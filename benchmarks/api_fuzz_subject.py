"""The project that `api_fuzz` works on, and values that get a request past the first refusals."""

import re
from itertools import count
from typing import Any

from aggregation.models import Ruling
from annotation.loading import Sources, load
from annotation.models import Assignment, Audio, Feedback, KnownAnswer, Pair, Project
from annotation.people.accounts import issue_token
from annotation.people.consent import accept_consent
from annotation.people.members import add_members
from annotation.serving import leasing
from annotation.serving.served_unit import served_unit_of
from labeljury.demo.install import DATA
from labeljury.projects.lifecycle import create_project
from quality.models import Separation
from tests.support.busy_project import busy_project


class Subject:
    def __init__(self) -> None:
        self.project = project = busy_project("busy")
        self.numbers = count(1)
        admin = project.members.get(role="admin").account
        create_project(slug="other", actor=admin)
        load(project=project, sources=Sources(audio=DATA / "audio"), actor=admin)
        self.digest = Audio.objects.earliest("pk").digest
        self.tokens = {"admin": issue_token(account=admin)}
        self.worker = project.members.get(name="ana")
        self.pair = Pair.objects.exclude(label=None).latest("pk")
        self.doubtful = project.doubtful_pairs.values_list("pair", flat=True).first()
        self.ids = {
            "adjudication": self.doubtful,
            "announcements": project.announcements.earliest("pk").pk,
            "asks": project.asked_models.get().asks.get().pk,
            "audited-pairs": project.spot_checks.get().sample.earliest("pk").pk,
            "audits": project.spot_checks.get().pk,
            "batches": project.batches.get(audience="crowd").pk,
            "bonus-rounds": project.bonus_rounds.get().pk,
            "inbox": Feedback.objects.earliest("pk").pk,
            "invitations": project.invitations.get().pk,
            "payouts": project.payouts.get().pk,
            "references": project.references.create(name="some-model").pk,
            "releases": project.releases.get().pk,
            "rulings": Ruling.objects.get().pair_id,
            "separations": Separation.objects.earliest("pk").pk,
            "studies": project.studies.get().pk,
            "tests": KnownAnswer.objects.earliest("pk").pk,
            "tokens": admin.tokens.earliest("pk").pk,
            "corrections": project.text_corrections.earliest("pk").pk,
            "uploads": project.uploads.get().pk,
        }
        self._enrol()

    def _enrol(self) -> None:
        project = Project.objects.get(pk=self.project.pk)
        [member] = add_members(project=project, names=[f"fuzzer-{next(self.numbers)}"])
        accept_consent(member=member, version=project.consent_version)
        self.tokens["annotator"] = issue_token(account=member.account)
        if held := leasing.next_unit(member=member).assignment:
            self.held = held

    def path(self, template: str) -> dict[str, Any]:
        values = {
            "audience": "crowd",
            "digest": self.digest,
            "pseudonym": self.worker.pseudonym,
            "slug": "busy",
        }
        if "/assignments/" in template:
            self.held.refresh_from_db()
            if self.held.state in (Assignment.State.SUBMITTED, Assignment.State.SKIPPED):
                self._enrol()
            values["id"] = str(self.held.public_id)
        elif owner := re.search(r"([\w-]+)/\{id\}", template):
            values["id"] = self.ids[owner[1]]
        return {name: value for name, value in values.items() if f"{{{name}}}" in template}

    def body(self, template: str, schema: dict[str, Any]) -> dict[str, Any]:
        """A value for each required field."""
        number = next(self.numbers)
        real = {
            **dict.fromkeys(["amount", "budget", "reward"], "2.00"),
            "amounts": {self.worker.pseudonym: "1.00"},
            "assignments": [str(self.worker.assignments.latest("pk").public_id)],
            "claim_id": self.pair.claim_key,
            "paypal": "ana@example.org",
            "project": "other",
            "pseudonym": self.worker.pseudonym,
            "revision": number,
            "speech_id": self.pair.speech.key,
        }
        if "/assignments/" in template:
            real["answers"] = {line.key: "explicit" for line in served_unit_of(self.held).lines}
        body = {}
        for name in schema.get("required", ()):
            field = schema["properties"][name]
            usual = 1 if field.get("type") == "integer" else f"t{number}"
            body[name] = real.get(name, field.get("enum", [usual])[0])
        return body
