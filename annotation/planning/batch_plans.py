"""Works out a batch's units, cost and warnings before anything is stored."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from annotation import limits
from annotation.currencies import in_currency
from annotation.db.validation import check_decimals, check_fields
from annotation.errors import InputError
from annotation.models import Audience, Batch, Pair, Project, Scheme, SentenceChoice, Unit
from annotation.models.batches import NO_QUOTA
from annotation.planning.batch_options import BatchRequest, default_price
from annotation.planning.batch_warnings import (
    WorkPlans,
    hidden_test_warnings,
    quiz_warnings,
    textless_warnings,
)
from annotation.planning.earlier_votes import credit_planned_units
from annotation.planning.free_pairs import taken_pairs
from annotation.planning.hidden_tests import MaterialFinder
from annotation.planning.packing import Ranks
from annotation.planning.quiz_plans import QuizUnitPlan, plan_quiz
from annotation.planning.quotas import DEFAULT_MOST_JUDGMENTS, USUAL_QUOTAS
from annotation.planning.sentence_plans import DEFAULT_TOP, SentencePlanner
from annotation.planning.storing import Ask, PlannedUnit, asks_of, in_stored_order
from annotation.serving.eligibility import audiences_of
from annotation.task.definition import YES_OR_NO
from annotation.wording import plural, some_of


@dataclass(frozen=True)
class BatchPlan:
    batch: Batch
    work_units: list[PlannedUnit]
    test_units: list[PlannedUnit]
    speeches: int
    pairs: int
    annotators: int  # Who can take it today.
    test_warnings: list[str]
    earlier_voters: list[tuple[Unit, int]]

    @property
    def units(self) -> int:
        return len(self.work_units)

    @property
    def least_cost(self) -> Decimal:
        """Of finishing it with as few people as its quota, and no later round."""
        batch = self.batch
        return self._cost_of(batch.first_quota * (self.units + batch.quiz_units) - self._spared)

    @property
    def greatest_cost(self) -> Decimal:
        """If all who can take it today get the most test questions, and no work is replaced."""
        batch = self.batch
        people = max(self.annotators, batch.quota)
        return self._cost_of(
            batch.quota * self.units + people * batch.most_test_units - self._spared
        )

    @property
    def _spared(self) -> int:
        """The judgments that earlier votes make needless."""
        return sum(self.batch.first_quota - unit.quota for unit, _ in self.work_units)

    def _cost_of(self, judgments: int) -> Decimal:
        return in_currency(self.batch.price * judgments, self.batch.project.currency)

    @property
    def cost_in_words(self) -> str:
        least, greatest = self.least_cost, self.greatest_cost
        cost = f"{least:,} to {greatest:,}" if greatest > least else f"{least:,}"
        return f"{cost} {self.batch.project.currency}"

    @property
    def warnings(self) -> list[str]:
        batch, warnings = self.batch, list(self.test_warnings)
        if batch.budget is not None and batch.budget < self.least_cost:
            budget = in_currency(batch.budget, batch.project.currency)
            warnings.append(
                f"The budget of {budget} runs out before the full cost of {self.least_cost}."
            )
        if credited := len({id(unit) for unit, _ in self.earlier_voters}):
            warnings.append(
                f"{plural(credited, 'unit has', 'units have')} votes from an earlier batch. Those "
                "count toward the quota, and whoever gave them is not asked again."
            )
        if batch.adaptive and batch.project.method != "auto":
            warnings.append(
                f"Adaptive quotas stop once the auto method is sure, but {batch.project} labels by "
                f"{batch.project.method}, which needs more votes. Set method=auto."
            )
        return warnings


def plan_batch(*, project: Project, request: BatchRequest) -> BatchPlan:
    """The caller is in a `consistent_read`."""
    batch = _unsaved_batch(project, request)
    pairs, textless = _pairs_to_release(batch, request)
    finder = MaterialFinder(project, batch.scheme)
    quiz = []
    if request.quiz:
        units = sum(len(ids) // project.max_claims + 1 for ids in pairs.values())
        planned = plan_quiz(batch, finder, work_speeches=pairs, work_units=units)
        quiz, batch.most_test_units = planned.pool, planned.most_each
        finder.reveal(known for plan in quiz for known in plan.tests)
        batch.quiz_units = min(project.quiz_units, planned.most_each)
    used: Counter[int] = Counter()
    work = {
        speech: finder.plan_units(
            batch, pairs[speech.pk], finder.for_speech(speech, pairs[speech.pk]), used
        )
        for speech in project.speeches.defer("text", "cues").order_by("pk")
        if speech.pk in pairs
    }
    planner = SentencePlanner(batch, request.vectors) if batch.scheme == Scheme.SENTENCE else None
    warnings = (
        hidden_test_warnings(batch, work, finder.revealed_speeches())
        if project.hidden_tests
        else []
    )
    members = project.members.can_work()
    ranks = finder.ranks_in(batch)
    work_units = _work_units(batch, work, ranks, planner)
    return BatchPlan(
        batch=batch,
        work_units=work_units,
        earlier_voters=credit_planned_units(batch, work_units),
        test_units=[_test_unit(batch, plan, ranks, planner) for plan in quiz],
        speeches=len(work),
        pairs=sum(map(len, pairs.values())),
        annotators=sum(batch.audience in audiences_of(member) for member in members),
        test_warnings=textless_warnings(textless) + warnings + quiz_warnings(batch, quiz),
    )


def _work_units(
    batch: Batch, work: WorkPlans, ranks: Ranks | None, planner: SentencePlanner | None
) -> list[PlannedUnit]:
    pages = [(speech, asks_of(plan, ranks)) for speech, plans in work.items() for plan in plans]
    if planner:
        questions = sum(len(asks) * planner.sentences_a_claim(speech) for speech, asks in pages)
        if questions > limits.SENTENCE_QUESTIONS.value:
            raise InputError(
                f"This batch would have {questions:,} questions, more than "
                f"{limits.SENTENCE_QUESTIONS}. Choose fewer sentences, a topic or a sample."
            )
        pages = [(s, page) for s, asks in pages for page in planner.work_units(s, asks)]
    alike = {"batch": batch, "quota": batch.first_quota, "awaits_review": batch.adaptive}
    return [
        PlannedUnit(Unit(speech=speech, queue_position=position, **alike), asks)
        for position, (speech, asks) in enumerate(pages, start=1)
    ]


def _test_unit(
    batch: Batch, plan: QuizUnitPlan, ranks: Ranks | None, planner: SentencePlanner | None
) -> PlannedUnit:
    tests = [(plan.twins.get(known.fingerprint), Ask(None, known)) for known in plan.tests]
    asks = in_stored_order([*((pair, Ask(pair)) for pair in plan.filler), *tests], ranks)
    return PlannedUnit(
        Unit(batch=batch, speech=plan.speech, kind=Unit.Kind.TEST, quota=NO_QUOTA),
        planner.test_unit(plan.speech, asks) if planner else asks,
    )


def _unsaved_batch(project: Project, request: BatchRequest) -> Batch:
    usual = DEFAULT_MOST_JUDGMENTS if request.adaptive else USUAL_QUOTAS[request.audience]
    price = default_price(project.currency) if request.price is None else request.price
    if price is None:
        raise InputError(
            f"There is no default pay in {project.currency}. Give the pay for a unit (--pay)."
        )
    batch = Batch(
        project=project,
        name=request.name.strip(),
        audience=request.audience,
        labels=project.labels,
        is_in_order=not project.task.shuffle and request.scheme == Scheme.SPEECH,
        quota=usual if request.quota is None else request.quota,
        adaptive=request.adaptive,
        scheme=request.scheme,
        price=price,
        budget=request.budget,
        takes_over=not request.all_pairs,
    )
    check_fields(batch, ["name", "quota", "price", *([] if batch.budget is None else ["budget"])])
    check_decimals(batch.price, project.currency, name="pay")
    if batch.budget is not None:
        check_decimals(batch.budget, project.currency, name="budget")
    if len(batch.name.splitlines()) > 1:
        raise InputError("A batch's name must be on one line.")
    if project.batches.filter(name=batch.name).exists():
        raise InputError(f'{project} already has a batch named "{batch}". Choose another name.')
    if request.quiz and batch.audience != Audience.CROWD:
        raise InputError("Only crowd batches have a quiz. The others have hidden tests alone.")
    if batch.scheme == Scheme.SENTENCE:
        _choose_sentences(batch, request)
    elif request.sentences or request.top is not None or request.vectors:
        raise InputError("Only a batch in the sentence scheme has a choice of sentences.")
    return batch


def _choose_sentences(batch: Batch, request: BatchRequest) -> None:
    if batch.project.task.absent_key is None:
        raise InputError(
            "The sentence scheme asks whether a sentence makes a claim, so it needs a task in "
            "which exactly one label is not positive. Use the speech scheme."
        )
    if batch.adaptive:
        raise InputError("Adaptive quotas are for the speech scheme. Use a fixed quota.")
    ranks = request.top is not None or request.vectors is not None
    batch.labels = YES_OR_NO
    batch.sentences = request.sentences or (SentenceChoice.SIMILAR if ranks else SentenceChoice.ALL)
    if batch.sentences == SentenceChoice.SIMILAR:
        batch.top = DEFAULT_TOP if request.top is None else request.top
        batch.vectors = request.vectors.name if request.vectors else ""
        check_fields(batch, ["top"])
    elif ranks:
        raise InputError(
            "A number of sentences and word vectors apply only to the most similar sentences."
        )


def _pairs_to_release(
    batch: Batch, request: BatchRequest
) -> tuple[dict[int, list[int]], list[str]]:
    """By speech, and the ids of the speeches that are left out for having no sentences."""
    project = batch.project
    candidates, textless = _candidates(project, request), {}
    if batch.scheme == Scheme.SENTENCE:
        alone = dict(project.speeches.filter(text="").values_list("pk", "key"))
        textless = {speech: alone[speech] for speech, _ in candidates if speech in alone}
        candidates = [(speech, pk) for speech, pk in candidates if speech not in textless]
        if not candidates:
            raise InputError(
                "These speeches are recordings alone, so they have no sentences. Load their "
                "transcripts, or use the speech scheme."
            )
    if batch.sentences == SentenceChoice.MENTIONED:
        candidates = [(speech, pk) for speech, pk in candidates if pk in request.positive_pairs]
        if not candidates:
            raise InputError(
                f"No pair is labelled as {project.task.positive_name} at speech level yet. Run a "
                "speech-level batch first, or choose other sentences."
            )
    # Subtracted here: as an anti-join, one wrong estimate costs PostgreSQL many minutes.
    earlier = project.batches.filter(audience=batch.audience, scheme=batch.scheme)
    released = set() if request.all_pairs else taken_pairs(earlier)
    by_speech = defaultdict(list)
    for speech, pk in candidates:
        if pk not in released:
            by_speech[speech].append(pk)
    if not by_speech:
        raise InputError(
            f"Every pair is already in a batch for the {request.audience}, or was finished by one. "
            "Load more, raise that batch's quota, close it to free its unfinished pairs, or "
            "include pairs from earlier batches (--all-pairs)."
        )
    size = request.sample
    chosen = by_speech if size is None else _sample(by_speech, size, request.name)
    return chosen, list(textless.values())


def _candidates(project: Project, request: BatchRequest) -> list[tuple[int, int]]:
    """Each pair that was asked for, after its speech."""
    pairs = Pair.objects.filter(speech__project=project)
    if not pairs.exists():
        raise InputError(f"{project} has no pairs yet. Load speeches and claims first.")
    pairs = pairs.in_use()
    if request.speeches:
        pairs = pairs.filter(speech__in=_chosen_speeches(project, request.speeches))
    if request.topics:
        known = set(project.speeches.values_list("topic", flat=True))
        if unknown := [f'"{topic}"' for topic in request.topics if topic not in known]:
            raise InputError(f"No speech has the topic {some_of(unknown)}. Check its spelling.")
        pairs = pairs.filter(speech__topic__in=request.topics)
    candidates = list(pairs.order_by("speech", "pk").values_list("speech", "pk"))
    if not candidates:
        raise InputError("The speeches that you chose have no pair, or only withdrawn ones.")
    return candidates


def _chosen_speeches(project: Project, keys: Sequence[str]) -> list[int]:
    stored = project.speeches.values_list("key", "pk", "withdrawn_at")
    known = {key: (pk, withdrawn_at) for key, pk, withdrawn_at in stored}
    if unknown := [f'"{key}"' for key in keys if key not in known]:
        raise InputError(f"No speech has the id {some_of(unknown)}. Check its spelling.")
    if withdrawn := [f'"{key}"' for key in keys if known[key][1]]:
        raise InputError(f"Restore or leave out what is withdrawn: {some_of(withdrawn)}.")
    return [known[key][0] for key in keys]


def _sample(by_speech: dict[int, list[int]], size: int, name: str) -> dict[int, list[int]]:
    if size < 1:
        raise InputError("A sample needs at least one speech.")
    # Seeded by the batch's name, so that it opens with the speeches whose cost was shown.
    chosen = random.Random(name).sample(sorted(by_speech), min(size, len(by_speech)))
    return {speech: by_speech[speech] for speech in chosen}
