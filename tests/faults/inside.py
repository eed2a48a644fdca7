"""What the harness does with direct access to the database: set a project up, and check it."""

import json
import time
from collections import Counter, defaultdict
from decimal import Decimal

from django.conf import settings
from django.core.management import call_command

from annotation.models import Assignment, Job, Project, Question, Unit
from annotation.people.accounts import issue_token
from annotation.task.shipped import CLAIMS
from labeljury.environment import make_data_dir
from labeljury.refresh.freshness import freshness_of
from labeljury.refresh.stages.labels import Labels
from labeljury.refresh.stages.verdicts import Verdicts
from labeljury.refresh.state import State
from quality.models import Score
from quality.pay import ledger
from tests.support.campaign import Campaign

PRICE = Decimal("0.07")
QUOTA = 3
PATIENCE_SECONDS = 180


def set_up(*, folder, annotators, judgments):
    """Returns everyone's token. The budget pays for `judgments`, and the quotas want a few more."""
    make_data_dir(settings.DATA_DIR)
    call_command("migrate", verbosity=0, skip_checks=True)
    zoo = Campaign(
        folder,
        speeches=judgments // QUOTA + 2,
        claims=8,
        tests=1,
        method="auto",
        policy="calibrated",
        min_seconds=0,
        # Short enough to run out during a fault, so that some work arrives late.
        lease_minutes=0.05,
    )
    zoo.open(quota=QUOTA, price=PRICE, budget=judgments * PRICE)
    members = [zoo.member("admin", "admin"), *map(zoo.member, annotators)]
    return {member.name: issue_token(account=member.account) for member in members}


def inspect(*, acknowledged, derived=True):
    """`acknowledged` maps an assignment's id to its answers, by the claim's text."""
    project = Project.objects.get(slug="zoo")
    checks = [
        _judgments(project, acknowledged),
        _quotas(project),
        _budget(project),
        _ledger(project),
    ]
    if derived:
        checks.insert(0, _scores_and_labels(project))
    problems = [problem for check in checks for problem in check]
    figures = {
        "judgments": project.judgments.count(),
        "late": project.judgments.filter(lost_slot=True).count(),
        "set_aside": project.judgments.exclude(exclusion__in=["", "surplus"]).count(),
        "payouts": project.payouts.count(),
        "budget_left": f"{(batch := project.batches.get()).budget - batch.committed:.2f}",
    }
    return {"problems": problems, "figures": figures}


def _judgments(project, acknowledged):
    claims = defaultdict(list)
    questions = Question.objects.filter(unit__batch__project=project).order_by("position")
    for unit, pair, test in questions.values_list("unit", "pair__claim", "test__claim"):
        claims[unit].append(pair or test)
    stored = defaultdict(list)
    for key, unit, letters in project.judgments.values_list(
        "assignment__public_id", "unit", "answers"
    ):
        stored[str(key)].append(
            dict(zip(claims[unit], map(CLAIMS.key_of_letter.get, letters), strict=True))
        )
    for key, answers in acknowledged.items():
        if stored.get(key) != [answers]:
            yield f"Assignment {key} was acknowledged, but is stored as {stored.get(key)}."
    submitted = Assignment.objects.filter(member__project=project, state="submitted")
    if set(map(str, submitted.values_list("public_id", flat=True))) != set(stored):
        yield "Submitted assignments and judgments differ."


def _quotas(project):
    counted = Counter(project.judgments.filter(exclusion="").values_list("unit", flat=True))
    held = Counter(Assignment.objects.filter(state="held").values_list("unit", flat=True))
    for unit in Unit.objects.filter(batch__project=project):
        if counted[unit.pk] > QUOTA or held[unit.pk] > QUOTA:
            yield f"{unit} is past its quota."
        if (unit.counted, unit.held) != (counted[unit.pk], held[unit.pk]):
            yield f"The counts of {unit} are not those of its rows."
        if (unit.queue_position is not None) != (counted[unit.pk] + held[unit.pk] < QUOTA):
            yield f"{unit} is in the queue while full, or out of it with a free slot."


def _budget(project):
    batch = project.batches.get()
    funded = Assignment.objects.filter(unit__batch=batch, funded=True).count() * PRICE
    if not funded == batch.committed <= batch.budget:
        yield f"The budget is {batch.budget}: {batch.committed} is committed, {funded} promised."


def _ledger(project):
    entries = ledger.entries_of(project)
    units = Assignment.objects.filter(member__project=project, state="submitted", funded=True)
    earned = {member: n * PRICE for member, n in Counter(unit.member_id for unit in units).items()}
    balances = ledger.balances_by_member(entries)
    if {member: balance.earned for member, balance in balances.items()} != earned:
        yield "The ledger's earnings are not the price of each member's units."
    for payout in project.payouts.all():
        if payout.total != sum(entry.amount for entry in payout.entries.all()):
            yield f"The ledger's entries do not add up to {payout}."
    paid = sum(payout.total for payout in project.payouts.all())
    if paid + sum(balance.owed for balance in balances.values()) != sum(earned.values()):
        yield "In the ledger, paid and owed do not add up to earned."


def _scores_and_labels(project):
    """As the background work left them: nothing here refreshes."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while freshness_of(Project.objects.get(pk=project.pk)).is_stale:
        if time.monotonic() > deadline:
            yield f"The workers did not catch up: {list(Job.objects.values())}"
            return
        time.sleep(0.3)
    state = State(project)
    state.runs = {}  # So that it compares with the labels' own rows.
    changes, scores = Labels().prepare(state).changes, Verdicts().prepare(state).scores
    if len(changes.changed) or changes.removed or not project.pair_labels.exists():
        yield "The labels differ from a fresh computation."
    stored = _values(Score.objects.filter(member__project=project))
    if differences := stored ^ _values(scores):
        yield f"The scores differ from a fresh computation: {sorted(differences)[:6]}"


def _values(scores):
    fields = [field.attname for field in Score._meta.fields if not field.primary_key]
    return {
        (score.member_id, score.audience, name, _as_stored(getattr(score, name)))
        for score in scores
        for name in fields
    }


def _as_stored(value):
    """Exact, but blind to what a database does not keep: key order, tuples, 1 against 1.0."""
    plain = json.loads(json.dumps(value), parse_int=float, parse_float=lambda x: float(x) + 0.0)
    return json.dumps(plain, sort_keys=True)
