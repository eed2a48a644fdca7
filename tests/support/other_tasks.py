"""A small worked project under any task, with no topics, and with something on every page."""

import json
import tempfile
from pathlib import Path

from django.db import transaction

from aggregation.adjudication.spot_checks import answer_sampled
from annotation.loading import Sources, load
from annotation.models import Account, KnownAnswer, Pair
from annotation.people.consent import accept_consent
from annotation.task.definition import Task, TaskLabel
from labeljury.refresh.running import refresh
from quality.channel import membership
from tests.support.busy_project import ADMIN, add_paperwork
from tests.support.campaign import Campaign

MARKUP = "\"'><injected>"
_CAPTIONS = {
    "positive": f"{MARKUP} Fully",
    "votes": "تدعم المقالة هذه العبارة جزئيًا، مع بعض التحفظات (2)",
    "items": "A | B `c` *d* [e](https://example.org)",
    "label": "{{ 7|add:7 }} {0} %s",
    "values": "Supported by the text only if the reader grants it a premise that it never states",
    "keys": "Donaudampfschifffahrtsgesellschaftskapitänswitwenrentenantragsformular",
    "1": "1",
    "card": "=SUM(A1)",
    "no": "None of these",
}
# Its keys are also names of our columns, of a dictionary's methods and of CSS classes.
NINE_LABELS = Task(
    question=f"{MARKUP} How does the report treat the point?",
    text_name=f"{MARKUP}report",
    claim_name="point",
    labels=tuple(
        TaskLabel(key, caption, f"{MARKUP} Help for {key}.", positive=place < 8)
        for place, (key, caption) in enumerate(_CAPTIONS.items())
    ),
)
CONTEXT, NOTE = f"{MARKUP} Write about your town.", f"{MARKUP} Judge the whole text."
KEPT = {"items": f"{MARKUP} Year 9", "school": "Hillside"}
TEXT = "The river floods each spring. People have built their houses on stilts. Nobody leaves."
CLAIMS = [f"Point {number} is well made." for number in range(1, 10)]
VOTERS = ["ana", "ben", "chloe", "dev", "elif"]


@transaction.atomic
def worked_project(slug, task):
    """Its admin is `ADMIN`. Each label wins a pair, and three in four answers follow the truth."""
    with tempfile.TemporaryDirectory() as folder:
        zoo = Campaign(folder, slug=slug, speeches=0, task=task, policy="off", min_units=1)
        _load(zoo)
    project = zoo.project
    Account.objects.get_or_create(username=ADMIN)
    admin = zoo.member(ADMIN, "admin").account
    zoo.open(quota=len(VOTERS))
    _work(zoo, *VOTERS)
    if task.absent_key:
        zoo.open("sentences", quota=1, scheme="sentence", speeches=["s1"])
        _work(zoo, "femi", keys=task.yes_and_no)
    membership.promote(project=project, members=[zoo.member("ana")], actor=admin)
    refresh(project)
    add_paperwork(project)
    for sampled in project.spot_checks.get().sample.all():
        answer_sampled(sampled=sampled, answer=task.keys[0], author=admin)
    return project


def _load(zoo):
    keys, ids = zoo.project.task.keys, ["s1", "s2"]
    tables = {
        "speeches": [{"speech_id": of, "text": f"{TEXT} So ends {of}."} for of in ids],
        "claims": [{"speech_id": of, "claim": claim} for of in ids for claim in CLAIMS],
        "tests": [{"speech_id": of, "claim": "It rhymes.", "answer": keys[-1]} for of in ids],
    }
    paths = {name: Path(zoo.folder) / f"{name}.json" for name in tables}
    for name, rows in tables.items():
        paths[name].write_text(json.dumps(rows))
    load(project=zoo.project, sources=Sources(**paths | {"claims": [paths["claims"]]}))
    zoo.project.speeches.update(context=CONTEXT, kept=KEPT)
    Pair.objects.filter(speech__project=zoo.project).update(note=NOTE, kept=KEPT)
    KnownAnswer.objects.filter(speech__project=zoo.project).update(note=NOTE)


def _work(zoo, *names, keys=None):
    keys = keys or zoo.project.task.keys
    for voter, name in enumerate(names):

        def answer(claim, voter=voter):
            truth = CLAIMS.index(claim) if claim in CLAIMS else len(keys) - 1
            slip = 1 + voter if (truth + voter) % 4 == 0 else 0
            return keys[(truth + slip) % len(keys)]

        if zoo.project.consent_version:
            accept_consent(member=zoo.member(name), version=zoo.project.consent_version)
        zoo.work_through(name, answer=answer)
