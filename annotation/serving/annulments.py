"""The one rule for which answers an admin's correction has taken out of the results.

Nothing is written on a judgment, so undoing the correction brings its answers back.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.models import Batch, KnownAnswer, Pair, Project, Speech, TextCorrection
from annotation.serving.wordings import Wordings
from annotation.task.definition import UNANSWERED

VOID, WITHDRAWN, OUTDATED = "void", "withdrawn", "outdated"
# The version that a judgment was made on, or null for the latest. Imported votes have their own.
VERSION_JUDGED = Coalesce(F("assignment__former_version"), F("former_version"))


class Annulments:
    """Of a project, or of a few of its speeches. Each method gives the reason, or nothing."""

    def __init__(self, project: Project, speeches: Collection[int] | None = None) -> None:
        ours = Speech.objects.filter(Q(project=project) if speeches is None else Q(pk__in=speeches))
        self._void = set(
            project.batches.filter(state=Batch.State.VOID).values_list("pk", flat=True)
        )
        self._speeches = set(ours.exclude(withdrawn_at=None).values_list("pk", flat=True))
        withdrawn = Pair.objects.filter(speech__in=ours, withdrawn_at__isnull=False)
        self._pairs = dict(withdrawn.values_list("pk", "speech"))

        corrections = defaultdict(list)
        for correction in TextCorrection.objects.filter(speech__in=ours).defer("former_spans"):
            corrections[correction.speech_id].append(correction)
        self._wordings = {speech: Wordings(of) for speech, of in corrections.items()}
        self._tests = dict(_assumed_of_withdrawn_claims(project, ours).values_list("pk", "speech"))
        # Those in which some answers may be annulled while others stand.
        self.mixed_speeches = {*self._pairs.values(), *self._tests.values(), *self._wordings}
        self._pair_of_test = _pairs_of_tests(ours) if self.mixed_speeches else {}

    def of_unit(self, *, batch: int, speech: int) -> str:
        if batch in self._void:
            return VOID
        return WITHDRAWN if speech in self._speeches else ""

    def of_answer(
        self, *, speech: int, pair: int | None, test: int | None = None, version: int | None
    ) -> str:
        """Whatever its batch. A test shares the fate of the pair that has its words."""
        pair = pair or self._pair_of_test.get(test or 0)
        if speech in self._speeches or pair in self._pairs or test in self._tests:
            return WITHDRAWN
        wordings = self._wordings.get(speech)
        return OUTDATED if wordings and wordings.is_outdated(version, pair) else ""

    def of_answers(
        self,
        questions: Iterable[tuple[int | None, int | None]],
        *,
        batch: int,
        speech: int,
        version: int | None,
    ) -> list[str]:
        """For a judgment, given the pair and the test of each of its unit's questions."""
        whole = self.of_unit(batch=batch, speech=speech)
        return [
            whole or self.of_answer(speech=speech, pair=pair, test=test, version=version)
            for pair, test in questions
        ]

    def wordings_of(self, speech: int) -> Wordings:
        return self._wordings.get(speech) or Wordings(())


def withdrawn_claims(project: Project) -> QuerySet[Pair, Any]:
    """By fingerprint. One that is withdrawn from any speech is no test for the opposing side."""
    withdrawn = Pair.objects.filter(speech__project=project, withdrawn_at__isnull=False)
    return withdrawn.values_list("fingerprint", flat=True)


def _assumed_of_withdrawn_claims(
    project: Project, speeches: QuerySet[Speech]
) -> QuerySet[KnownAnswer]:
    return KnownAnswer.objects.filter(
        speech__in=speeches,
        origin=KnownAnswer.Origin.OPPOSING_STANCE,
        fingerprint__in=withdrawn_claims(project),
    )


def _pairs_of_tests(speeches: QuerySet[Speech]) -> dict[int, int]:
    is_corrected = Exists(TextCorrection.objects.filter(pair=OuterRef("pk")))
    touched = Pair.objects.filter(
        Q(withdrawn_at__isnull=False) | is_corrected,
        speech=OuterRef("speech"),
        fingerprint=OuterRef("fingerprint"),
    )
    tests = KnownAnswer.objects.filter(speech__in=speeches)
    found = tests.annotate(twin=Subquery(touched.order_by("pk").values("pk")[:1]))
    return dict(found.filter(twin__isnull=False).values_list("pk", "twin"))


def letters_with(reason: str, letters: str, reasons: Iterable[str]) -> str:
    """A judgment's answers that are annulled for this reason. Given none, those that stand."""
    both = zip(letters, reasons, strict=True)
    return "".join(letter if of == reason else UNANSWERED for letter, of in both)
