"""Builds small projects, and works in them through the real operations."""

from pathlib import Path

from annotation.loading import Sources, load
from annotation.people.members import add_members, change_member
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import open_batch
from annotation.serving import amending, judging, leasing
from annotation.serving.served_unit import served_unit_of
from annotation.task.shipped import CLAIMS
from labeljury.projects.lifecycle import create_project
from tests.support.csv_files import write_csv

TOPIC = "Zoos should close"
# Their results can be worked out on paper. A test of the defaults names them.
# Their annotators answer at once, which a least time would pause them for.
PLAIN_RULES = {"method": "majority", "policy": "paper", "min_seconds": 0}


class Campaign:
    """A project whose speeches `s1`, `s2`... each have the claims `c1`, `c2`...

    Claim `cN` reads "Claim N.". With `tests`, each speech also has that many tests of each answer,
    which read "Said N." and "Unsaid N.".
    """

    def __init__(
        self, folder, *, slug="zoo", speeches=1, claims=3, tests=0, task=CLAIMS, **settings
    ):
        self.folder = Path(folder)
        values = {key: str(value) for key, value in {**PLAIN_RULES, **settings}.items()}
        self.project = create_project(slug=slug, settings=values, task=task)
        keys = [f"s{number}" for number in range(1, speeches + 1)]
        if keys:
            self.load(
                speeches=[(key, TOPIC, "pro", f"Text of {key}.") for key in keys],
                claims=[(k, f"c{n}", f"Claim {n}.") for k in keys for n in range(1, claims + 1)],
                tests=[
                    (key, f"{word} {number}.", answer)
                    for key in keys
                    for number in range(1, tests + 1)
                    for word, answer in (("Said", "mentioned"), ("Unsaid", "no_mention"))
                ],
            )

    def load(self, *, speeches=(), claims=(), topic_claims=(), tests=(), votes=(), **options):
        def file(name, header, rows):
            return write_csv(self.folder / f"{name}.csv", header, *rows) if rows else None

        claim_files = [
            file("claims", "speech_id,claim_id,claim", claims),
            file("topic-claims", "topic,stance,claim_id,claim", topic_claims),
        ]
        sources = Sources(
            speeches=file("speeches", "speech_id,topic,stance,text", speeches),
            claims=[path for path in claim_files if path],
            tests=file("tests", "speech_id,claim,answer,sentence", [(*t, "")[:4] for t in tests]),
            votes=file("votes", "speech_id,claim_id,annotator,label", votes),
            audience=options.pop("audience", "crowd") if votes else None,
            audio=options.pop("audio", None),
        )
        return load(project=self.project, sources=sources, **options)

    def open(self, name="first", **options):
        return open_batch(project=self.project, request=BatchRequest(name=name, **options)).batch

    def member(self, name, role=None):
        """The member as a new request would find them, added if need be."""
        members = self.project.members.select_related("project").filter(name=name)
        if not members.exclude(account=None).exists():
            add_members(project=self.project, names=[name], role=role, existing=True)
        elif role:
            change_member(member=members.get(), role=role, is_active=True)
        return members.model.objects.select_related("project").get(pk=members.get().pk)

    def ask(self, name):
        return leasing.next_unit(member=self.member(name))

    def take(self, name):
        offer = self.ask(name)
        assert offer.assignment, f"{name} was told: {offer.state}"
        return offer.assignment

    def submit(self, assignment, answer="explicit", *, address=None):
        """`answer` is one label for every claim, or a function of the claim's text."""
        answers = answers_to(assignment, answer)
        return judging.submit(assignment=assignment, answers=answers, address=address)

    def amend(self, assignment, answer):
        return amending.amend(assignment=assignment, answers=answers_to(assignment, answer))

    def judge(self, name, answer="explicit", *, address=None):
        return self.submit(self.take(name), answer, address=address)

    def speech(self, key):
        return self.project.speeches.get(key=key)

    def pair(self, speech, claim):
        return self.speech(speech).pairs.get(claim_key=claim)

    def work_through(self, *names, answer="explicit"):
        """Each in turn judges all that they are given. Returns how many units that was."""
        units = 0
        for name in names:
            while assignment := self.ask(name).assignment:
                self.submit(assignment, answer)
                units += 1
        return units

    def exclusions(self):
        judgments = self.project.judgments.order_by("pk")
        return list(judgments.values_list("member__name", "exclusion"))


def answers_to(assignment, answer):
    lines = served_unit_of(assignment).lines
    return {line.key: answer(line.text) if callable(answer) else answer for line in lines}


def rightly(claim):
    """Passes every test of a `Campaign`, and finds its odd-numbered claims mentioned."""
    if claim.startswith("Claim"):
        return "explicit" if int(claim[6:-1]) % 2 else "no_mention"
    return "explicit" if claim.startswith("Said") else "no_mention"


def wrongly(claim):
    return "explicit" if rightly(claim) == "no_mention" else "no_mention"
