"""Works out what an ask would send, and says so before anything is sent."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F
from django.db.models.functions import Length

from aggregation.labels.model_answers import outdated_answers
from annotation.db.transactions import consistent_read, refuse_if_archived
from annotation.errors import InputError
from annotation.limits import NAME_CHARACTERS
from annotation.models import Pair, Project, ReferenceAnswer
from annotation.wording import plural
from labeljury.asking import server
from labeljury.asking.names import name_for
from labeljury.asking.prompt import Prompt, prompt_of
from labeljury.asking.sampling import Candidate, sample_of
from labeljury.models import AskedModel, AskedPair, Outcome

MOST_SAMPLED = 1_000_000_000
CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Wish:
    model: str
    sample: int | None = None
    retry: bool = False


class Request(NamedTuple):
    """Never more than one speech, so that no text can reach the answers to another."""

    speech: int
    pairs: list[int]


@dataclass(frozen=True)
class Plan:
    wish: Wish
    prompt: Prompt
    stored_as: str
    requests: list[Request]
    characters: int
    notes: list[str]

    @property
    def pairs(self) -> int:
        return sum(len(request.pairs) for request in self.requests)

    @property
    def speeches(self) -> int:
        return len({request.speech for request in self.requests})

    @property
    def tokens(self) -> int:
        """A rough figure for what is sent, since each model counts in its own way."""
        return int(float(f"{self.characters / CHARACTERS_PER_TOKEN:.2g}"))

    @property
    def notice(self) -> list[str]:
        if not self.requests:
            return [f"There is nothing to ask {self.wish.model}.", *self.notes]
        return [
            f"This makes {plural(len(self.requests), 'request')} to {self.wish.model}, about "
            f"{plural(self.pairs, 'pair')} of {plural(self.speeches, 'speech', 'speeches')}, and "
            f"sends roughly {self.tokens:,} tokens. The prompt's version is {self.prompt.version}.",
            self.warning,
            *self.notes,
        ]

    @property
    def warning(self) -> str:
        return (
            "Texts leave this server: the speeches, their claims and the guidelines go to "
            f"{server.host()}. Nothing about annotators does."
        )


def plan_ask(*, project: Project, wish: Wish) -> Plan:
    _check(wish)
    server.refuse_if_unavailable()
    refuse_if_archived(project)
    with consistent_read():
        prompt = prompt_of(project)
        known = project.asked_models.filter(name=wish.model, prompt_version=prompt.version).first()
        stored_as, notes = name_for(project, model=wish.model, version=prompt.version)
        pairs = _chosen_pairs(project, wish.sample, notes)
        outcomes = _outcomes(known, pairs, notes) if known else {}
        due = {None, Outcome.FAILED, *(AskedPair.NO_ANSWER if wish.retry else ())}
        notes += _left_alone(Counter(one for one in outcomes.values() if one not in due))
        wanted = [pair for pair in pairs if outcomes.get(pair.pk) in due]
        requests = list(_packed(wanted, project.max_claims))
        # Those that failed go last, or a few texts that break the server would hold up the rest.
        requests.sort(key=lambda request: outcomes.get(request.pairs[0]) == Outcome.FAILED)
        return Plan(wish, prompt, stored_as, requests, _size(project, prompt, requests), notes)


def _check(wish: Wish) -> None:
    name = wish.model
    if not (0 < len(name) <= NAME_CHARACTERS and name.isprintable() and name == name.strip()):
        raise InputError(
            f"Give the model's name as its server knows it, in 1 to {NAME_CHARACTERS} characters."
        )
    if wish.sample is not None and not 0 < wish.sample <= MOST_SAMPLED:
        raise InputError(f"A sample is a number of pairs, from 1 to {MOST_SAMPLED:,}.")


def _chosen_pairs(project: Project, sample: int | None, notes: list[str]) -> list[Candidate]:
    every = Pair.objects.filter(speech__project=project)
    readable = every.in_use().exclude(speech__text="").order_by("speech", "place", "pk")
    columns = readable.values_list("pk", "speech", "speech__key", "claim_key")
    pairs = [Candidate(*row) for row in columns]
    in_use = every.in_use().count()
    if withdrawn := every.count() - in_use:
        notes.append(f"{plural(withdrawn, 'withdrawn pair is', 'withdrawn pairs are')} skipped.")
    if unreadable := in_use - len(pairs):
        notes.append(
            f"{plural(unreadable, 'pair is', 'pairs are')} skipped, because the speech is a "
            "recording with no text."
        )
    if sample is None or sample >= len(pairs):
        return pairs
    chosen = sample_of(project, pairs, sample)
    return [pair for pair in pairs if pair.pk in chosen]


def _outdated_pairs(model: AskedModel) -> set[int]:
    """Those that it answered, or failed to, in words which no longer mean the same."""
    answers = ReferenceAnswer.objects.filter(reference__asked=model).exclude(former_version=None)
    unanswered = model.pairs.exclude(outcome=Outcome.ANSWERED).filter(
        text_version__lt=F("pair__speech__version")
    )
    rows = [
        *answers.values_list("reference", "pair", "pair__speech", "former_version"),
        *unanswered.values_list("model", "pair", "pair__speech", "text_version"),
    ]
    return {pair for _, pair in outdated_answers(model.project, rows)}


def _outcomes(model: AskedModel, pairs: Sequence[Candidate], notes: list[str]) -> dict[int, str]:
    """What came of those of the pairs that need not be taken for new."""
    chosen = {pair.pk for pair in pairs}
    outcomes: dict[int, str] = dict(model.pairs.values_list("pair", "outcome"))
    if outdated := _outdated_pairs(model) & chosen:
        notes.append(
            f"{plural(len(outdated), 'pair is', 'pairs are')} asked again, because a text has "
            "been corrected."
        )
    return {pk: outcome for pk, outcome in outcomes.items() if pk in chosen and pk not in outdated}


def _left_alone(outcomes: Mapping[str, int]) -> Iterator[str]:
    if answered := outcomes.get(Outcome.ANSWERED, 0):
        yield f"{plural(answered, 'pair has its answer', 'pairs have their answers')} already."
    if unanswered := sum(outcomes.values()) - answered:
        yield (
            f"{plural(unanswered, 'pair')} got no answer before, and will be asked again only if "
            "you choose to retry (--retry)."
        )


def _packed(pairs: Sequence[Candidate], most: int) -> Iterator[Request]:
    of_speech = defaultdict(list)
    for pair in pairs:
        of_speech[pair.speech].append(pair.pk)
    for speech, ids in of_speech.items():
        for start in range(0, len(ids), most):
            yield Request(speech, ids[start : start + most])


def _size(project: Project, prompt: Prompt, requests: Sequence[Request]) -> int:
    pairs = Pair.objects.filter(speech__project=project)
    of_pair = dict(pairs.values_list("pk", Length("claim") + Length("note")))
    of_speech = dict(project.speeches.values_list("pk", Length("text") + Length("context")))
    return sum(
        len(prompt.instructions) + of_speech[speech] + sum(of_pair[pk] for pk in ids)
        for speech, ids in requests
    )
