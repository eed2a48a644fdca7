"""Gathers what a speech's hidden tests and test questions can be made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import Count

from annotation import world
from annotation.models import Batch, KnownAnswer, Pair, Project, Question, Scheme, Speech, Unit
from annotation.planning.packing import HiddenTest, Ranks, UnitPlan, plan_units
from annotation.serving.annulments import withdrawn_claims
from annotation.stock_sentences import OTHER_SIDE

ASSUMED = KnownAnswer.Origin.OPPOSING_STANCE


class MaterialFinder:
    """Reads a project's test material once, to answer for each of its speeches."""

    def __init__(self, project: Project, scheme: str = Scheme.SPEECH) -> None:
        self._project, self._task, self._scheme = project, project.task, scheme
        self._known: dict[int, dict[str, KnownAnswer]] = defaultdict(dict)
        for known in KnownAnswer.objects.stated().filter(speech__project=project):
            self._known[known.speech_id][known.fingerprint] = known
        self._topic_claims = defaultdict(list)
        for claim in project.topic_claims.exclude(
            fingerprint__in=withdrawn_claims(project)
        ).order_by("pk"):
            self._topic_claims[claim.topic].append(claim)
        served = Question.objects.filter(unit__batch__project=project, unit__batch__imported=False)
        in_test_units = served.filter(unit__kind=Unit.Kind.TEST, test__isnull=False)
        self._revealed = set(in_test_units.values_list("test__speech", "test__fingerprint"))
        served = served.filter(unit__kind=Unit.Kind.WORK)
        self._times_served = Counter(served.exclude(test=None).values_list("test", flat=True))
        self._served_pairs = set(served.exclude(pair=None).values_list("pair", flat=True))
        self._candidates: dict[int, dict[str, int]] = defaultdict(dict)
        pairs = Pair.objects.filter(speech__project=project)
        self._ranks: dict[int, int] = {}
        in_order = pairs.order_by("place", "pk").values_list("speech", "fingerprint", "pk")
        for rank, (speech, fingerprint, pk) in enumerate(in_order):
            self._candidates[speech][fingerprint] = pk
            self._ranks[pk] = rank
        noted = pairs.exclude(note="").values_list("speech")
        self._notes = Counter(dict(noted.annotate(Count("fingerprint", distinct=True))))
        self._listed = set(
            project.topic_claims.filter(topic="").values_list("fingerprint", flat=True)
        )

        withdrawn = pairs.filter(withdrawn_at__isnull=False)
        self._withdrawn = set(withdrawn.values_list("speech", "fingerprint"))

    def ranks_in(self, batch: Batch) -> Ranks | None:
        """By pair, where the batch shows a speech's pairs in their order."""
        return self._ranks if batch.is_in_order else None

    def plan_units(
        self,
        batch: Batch,
        pairs: Sequence[int],
        material: Sequence[HiddenTest[KnownAnswer]],
        used: Counter[int],
    ) -> list[UnitPlan[KnownAnswer]]:
        return plan_units(
            pairs,
            material,
            max_claims=self._project.max_claims,
            hidden_tests=self._project.hidden_tests,
            used=used,
            ranks=self.ranks_in(batch),
            # Everyone knows a list, and so would know a claim that came twice.
            may_repeat=not self._listed,
        )

    def for_test_unit(self, speech: Speech) -> list[KnownAnswer]:
        """Best first. Nothing, unless someone has checked an answer for this very speech."""
        material = self._usable(speech)
        if not any(known.origin != ASSUMED for known in material):
            return []
        world.chance().shuffle(material)
        return sorted(
            material, key=lambda known: (self._times_served[known.pk], known.origin == ASSUMED)
        )

    def reveal(self, tests: Iterable[KnownAnswer]) -> None:
        """Keep these from serving as hidden tests: annotators may pass their answers on."""
        self._revealed.update((known.speech_id, known.fingerprint) for known in tests)

    def revealed_speeches(self) -> set[int]:
        return {speech for speech, _ in self._revealed}

    def for_speech(self, speech: Speech, pairs: Sequence[int]) -> list[HiddenTest[KnownAnswer]]:
        """The material for a batch of these pairs, best first. Some of it may be unsaved."""
        material = self._ranked(speech, pairs)
        # Where only a part of a list is new, anything else from that list is plainly a test.
        return [of for of in material if of.pair] if self._has_only_list(speech.pk) else material

    def _ranked(self, speech: Speech, pairs: Sequence[int]) -> list[HiddenTest[KnownAnswer]]:
        candidates = self._candidates[speech.pk]
        material = []
        for known in self._usable(speech):
            if (speech.pk, known.fingerprint) in self._revealed:
                continue
            twin, side = candidates.get(known.fingerprint), self._task.sides[known.answer]
            material.append(HiddenTest(known, side, twin if twin in pairs else None, twin))
        # Secret, or the order of a published file would say which claims were picked.
        world.chance().shuffle(material)
        # Someone who saw the speech in an earlier batch must find tests as familiar as claims.
        familiar = not self._served_pairs.isdisjoint(pairs)
        return sorted(
            material,
            key=lambda test: (
                test.pair is None,
                self._times_seen(test.material, candidates) * (-1 if familiar else 1),
                test.material.origin == ASSUMED,
            ),
        )

    def for_later_round(self, speech: Speech, *, units: int) -> list[HiddenTest[KnownAnswer]]:
        """Its annotators are new to its claims, so a used test comes only to give each unit one."""
        material = self._ranked(speech, [])
        unused = sum(not self._times_served[test.material.pk] for test in material)
        material.sort(key=lambda test: self._times_served[test.material.pk])
        return material[: max(unused, units)]

    def for_asking_again(
        self, speech: Speech, pairs: Sequence[int], *, units: int
    ) -> list[HiddenTest[KnownAnswer]]:
        """None has the words of one of the pairs, which would then be in its unit twice."""
        if self._has_only_list(speech.pk):
            return []
        candidates = self._candidates[speech.pk]
        material = self.for_later_round(speech, units=units)
        return [of for of in material if candidates.get(of.material.fingerprint) not in pairs]

    def _times_seen(self, known: KnownAnswer, candidates: dict[str, int]) -> int:
        as_claim = candidates.get(known.fingerprint) in self._served_pairs
        return max(self._times_served[known.pk], as_claim)

    def _usable(self, speech: Speech) -> list[KnownAnswer]:
        stored = self._known[speech.pk]
        usable = {
            fingerprint: known for fingerprint, known in stored.items() if known.origin != ASSUMED
        }
        absent = self._task.absent_key
        if not (absent and speech.topic and speech.stance):
            return list(filter(self._can_serve, usable.values()))
        for claim in self._topic_claims[speech.topic]:
            # A claim that is also a candidate is an open question, whatever its stance.
            is_open = claim.fingerprint in self._candidates[speech.pk]
            if claim.stance != speech.stance and not is_open:
                assumed = stored.get(claim.fingerprint) or KnownAnswer(
                    speech=speech,
                    claim_key=claim.claim_key,
                    claim=claim.claim,
                    note=claim.note,
                    fingerprint=claim.fingerprint,
                    answer=absent,
                    origin=ASSUMED,
                    reason=OTHER_SIDE,
                )
                usable.setdefault(claim.fingerprint, assumed)
        return list(filter(self._can_serve, usable.values()))

    def _can_serve(self, known: KnownAnswer) -> bool:
        is_located = known.answer == self._task.absent_key or known.sentence_start is not None
        is_withdrawn = (known.speech_id, known.fingerprint) in self._withdrawn
        is_in_force = not (known.retired_at or known.is_annulled or is_withdrawn)
        is_usable = is_in_force and (is_located or self._scheme == Scheme.SPEECH)
        return is_usable and not self._stands_out(known)

    def _has_only_list(self, speech: int) -> bool:
        return bool(self._listed) and self._candidates[speech].keys() <= self._listed

    def _stands_out(self, known: KnownAnswer) -> bool:
        """Whether it alone would be off the list, or have a note, or lack one."""
        candidates = self._candidates[known.speech_id]
        if known.fingerprint in candidates:
            return False
        if self._has_only_list(known.speech_id):
            return True
        notes = self._notes[known.speech_id]
        return notes == 0 if known.note else 0 < notes == len(candidates)
