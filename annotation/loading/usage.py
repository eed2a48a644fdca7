"""Says what use the project has made of its texts, which limits how a load may change them."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.db.chunks import in_chunks
from annotation.db.transactions import locked
from annotation.models import Assignment, Judgment, Project, Question, Scheme, Unit


class Use(Enum):
    SPEECH_IN_BATCH = auto()
    SPEECH_IN_SENTENCE_BATCH = auto()
    SPEECH_SEEN = auto()
    PAIR_IN_BATCH = auto()
    PAIR_SEEN_OR_A_TEST = auto()


class Usage:
    """Reads only if something would change, and remembers what it said was unused."""

    def __init__(self, project: Project) -> None:
        self._units = Unit.objects.filter(batch__in=project.batches.values("pk"))
        self._used: dict[Use, set[int]] = {}
        self._unused: dict[Use, set[int]] = defaultdict(set)
        self._speeches: set[int] = set()

    def has(self, use: Use, *, speech: int, pair: int | None = None) -> bool:
        if use not in self._used:
            self._used[use] = set(_used_in(self._units, use))
        subject = pair or speech
        if subject in self._used[use]:
            return True
        self._unused[use].add(subject)
        self._speeches.add(speech)
        return False

    def is_outdated(self) -> bool:
        """Whether something that was unused is now in use. The caller holds the project's lock.

        Its units stay locked, so that nobody is handed the old text before the new one is stored.
        """
        # Imported units that matter here can only be those of this very load.
        served = self._units.filter(batch__imported=False)
        unit_ids = sorted(
            unit
            for speeches in in_chunks(list(self._speeches))
            for unit in served.filter(speech__in=speeches).values_list("pk", flat=True)
        )
        for chunk in in_chunks(unit_ids):
            units = Unit.objects.filter(pk__in=chunk)
            list(locked(units).values_list("pk"))
            if any(
                unused.intersection(_used_in(units, use)) for use, unused in self._unused.items()
            ):
                return True
        return False


def _used_in(units: QuerySet[Unit], use: Use) -> Iterable[int]:
    # A lapsed lease is here too: its holder may still submit answers to the old text.
    shown = Assignment.objects.filter(state__in=[Assignment.State.HELD, Assignment.State.EXPIRED])
    seen = units.filter(
        Exists(shown.filter(unit=OuterRef("pk")))
        | Exists(Judgment.objects.filter(unit=OuterRef("pk")))
    )
    questions = Question.objects.filter(unit__in=units, pair__isnull=False)
    match use:
        case Use.SPEECH_IN_BATCH:
            return units.values_list("speech", flat=True)
        case Use.SPEECH_IN_SENTENCE_BATCH:
            return units.filter(batch__scheme=Scheme.SENTENCE).values_list("speech", flat=True)
        case Use.SPEECH_SEEN:
            return seen.values_list("speech", flat=True)
        case Use.PAIR_IN_BATCH:
            return questions.values_list("pair", flat=True)
        case Use.PAIR_SEEN_OR_A_TEST:
            fixed = questions.filter(Q(test__isnull=False) | Q(unit__in=seen))
            return fixed.values_list("pair", flat=True)
