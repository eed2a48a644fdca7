"""Compares the two schemes on the pairs that both have labelled (Lavee et al., Table 2)."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Substr

from aggregation.models import Label
from annotation.errors import InputError
from annotation.models import Project, Question, Scheme, Unit
from annotation.task.display import NO_SENTENCE_SCHEME

_POSITIVE = Q(sentences_positive__gt=0)


@dataclass(frozen=True)
class Comparison:
    """Pairs by their speech-level label, for those positive and those negative by sentences."""

    positive: dict[str, int]
    negative: dict[str, int]
    sentences: int
    absent_key: str

    @property
    def pairs(self) -> int:
        return self.sentence_positives + self.sentence_negatives

    @property
    def sentence_positives(self) -> int:
        return sum(self.positive.values())

    @property
    def sentence_negatives(self) -> int:
        return sum(self.negative.values())

    @property
    def speech_positives(self) -> int:
        return self.pairs - self.positive[self.absent_key] - self.negative[self.absent_key]

    @property
    def missed(self) -> int:
        """Positive in the speech, but in none of the sentences that were judged."""
        return self.sentence_negatives - self.negative[self.absent_key]

    @property
    def differing(self) -> int:
        return self.missed + self.positive[self.absent_key]

    @property
    def speech_positive_share(self) -> float | None:
        return _share(self.speech_positives, self.pairs)

    @property
    def sentence_positive_share(self) -> float | None:
        return _share(self.sentence_positives, self.pairs)

    @property
    def confirmed_share(self) -> float | None:
        """Of the sentence-level positives, those that are positive at speech level."""
        return _share(
            self.sentence_positives - self.positive[self.absent_key], self.sentence_positives
        )

    @property
    def missed_share(self) -> float | None:
        """Of the sentence-level negatives."""
        return _share(self.missed, self.sentence_negatives)

    @property
    def sentences_a_pair(self) -> float | None:
        return _share(self.sentences, self.pairs)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def require_schemes(project: Project) -> None:
    if project.task.absent_key is None:
        raise InputError(f"{project} has no schemes to compare. {NO_SENTENCE_SCHEME}")


def compare_schemes(project: Project) -> Comparison:
    """As of the last refresh. A column for `any_positive` appears only if a pair has it."""
    groups = _compared(project).values_list("label")
    positive: Counter[str] = Counter()
    negative: Counter[str] = Counter()
    sentences = 0
    for label, pairs, positives, judged in groups.annotate(
        pairs=Count("pk"), positives=Count("pk", filter=_POSITIVE), judged=Sum("sentences_judged")
    ):
        positive[label], negative[label] = positives, pairs - positives
        sentences += judged
    task = project.task
    coarse = [key for key in positive if key not in task.keys]
    labels = [*task.positive_keys, *coarse, *task.negative_keys]
    return Comparison(
        {label: positive[label] for label in labels},
        {label: negative[label] for label in labels},
        sentences,
        task.negative_keys[-1],
    )


def differing_pairs(project: Project) -> QuerySet[Label]:
    """Each has `likeliest`, the text of its sentence. Those that only a sentence found lead."""
    length = F("sentence_end") - F("sentence_start")
    is_absent = Q(label=project.task.absent_key)
    return (
        _compared(project)
        .filter(is_absent & _POSITIVE | ~is_absent & ~_POSITIVE)
        .select_related("pair__speech")
        .defer("pair__speech__text", "pair__speech__cues")
        .annotate(likeliest=Substr("pair__speech__text", F("sentence_start") + 1, length))
        .order_by("-sentences_positive", "pair")
    )


def _compared(project: Project) -> QuerySet[Label]:
    # The sentences of a test got their labels from its known answer, so could not but agree.
    as_test = Question.objects.filter(
        pair=OuterRef("pair"),
        test__isnull=False,
        sentence_start__isnull=False,
        unit__kind=Unit.Kind.WORK,
    )
    return project.pair_labels.filter(
        ~Exists(as_test), scheme=Scheme.SPEECH, sentences_judged__gt=0
    )
