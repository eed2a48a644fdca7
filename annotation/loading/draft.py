"""The project as a load would leave it, worked out in memory while annotators go on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from annotation.db.chunks import in_chunks
from annotation.db.revisions import revisions_of
from annotation.db.staging import PendingRows
from annotation.db.transactions import consistent_read
from annotation.loading.contents import Contents
from annotation.loading.ids import DerivedKey, derived_speech_key
from annotation.loading.report import Place, Report
from annotation.loading.usage import Usage
from annotation.models import (
    Audio,
    Batch,
    Judgment,
    KnownAnswer,
    Member,
    Pair,
    Project,
    Question,
    ReferenceAnswer,
    Speech,
    Subject,
    TopicClaim,
)
from annotation.serving.annulments import Annulments
from annotation.task.definition import UNANSWERED
from annotation.wording import some_of

LOADED = "Loaded files"

# Pair id -> annotator's name -> the letter of their answer.
Ballots = dict[int, dict[str, str]]


class PairName(NamedTuple):
    """What a file may know a pair by."""

    speech: int
    claim_key: str
    fingerprint: str

    @classmethod
    def of(cls, pair: Pair) -> "PairName":
        return cls(pair.speech_id, pair.claim_key, pair.fingerprint)


@dataclass(frozen=True)
class VoterRules:
    """What decides whose votes are stored, and whether they count."""

    is_simulated: bool = False
    erased_names: frozenset[str] = frozenset()
    # Name -> why their work is set aside in the votes' audience.
    set_aside: dict[str, str] = field(default_factory=dict)


class Draft:
    """Starts as one snapshot of what the files are checked against. Each file then changes it,
    and adds to `rows`. Whatever is new has a provisional id.
    """

    def __init__(self, project: Project, contents: Contents) -> None:
        self.project, self._contents = project, contents
        self.rows = PendingRows()
        self.removed_pairs: list[int] = []
        # The ids of speeches that have yet to be given the claims of their topic and stance.
        self.new_to_their_side: set[str] = set()
        self.renamed: list[Speech] = []
        self.changed_tests: list[KnownAnswer] = []
        self.voters: set[str] = set()
        self.usage = Usage(project)

        self.pairs: list[Pair] = []
        self.topic_claims: list[TopicClaim] = []
        self.speeches_with_tests_back: set[int] = set()
        # Speech id -> fingerprint -> test.
        self.known_answers: dict[int, dict[str, KnownAnswer]] = defaultdict(dict)
        # By pair id, oldest first.
        self.pair_names: dict[int, PairName] = {}
        self.audio: dict[str, Audio] = {}
        self.damaged_audio: set[int] = set()
        with consistent_read():
            project.refresh_from_db()
            self._basis = self._read_basis()
            self._read_content()
            if contents.reference:
                self._read_references()
            if contents.votes:
                self._read_votes()

    def speech_named(self, key: str, place: Place, report: Report) -> Speech | None:
        """By its id, or by one that was derived from its text. Failing that, reports the row."""
        found = self._by_text.get(key, []) if isinstance(key, DerivedKey) else []
        if len(found) == 1:
            return found[0]
        if not found and key in self.speeches:
            return self.speeches[key]
        if found:
            names = some_of([speech.key for speech in found], 3)
            report.fault(place, f"several speeches have this text ({names}). Give a speech_id.")
        else:
            report.unknown_speech(place, key)
        return None

    @cached_property
    def _by_text(self) -> dict[str, list[Speech]]:
        """First read once the speeches are planned."""
        return by_text(self.speeches.values())

    @cached_property
    def topics_with_claims(self) -> set[str]:
        """Before the load."""
        return {claim.topic for claim in self.topic_claims}

    def is_outdated(self) -> bool:
        """Whether anything that the files were checked against has changed, `usage` apart.

        Writing the draft's own rows changes none of it.
        """
        if self._read_basis() != self._basis:
            return True
        if not self._contents.votes:
            return False
        then, now = self.voter_rules, self._read_voter_rules()
        restated = {name for name, _ in then.set_aside.items() ^ now.set_aside.items()}
        return (
            then.is_simulated != now.is_simulated
            or then.erased_names != now.erased_names
            or not self.voters.isdisjoint(restated)
        )

    def _read_basis(self) -> tuple[object, ...]:
        contents, subjects = self._contents, [Subject.CONTENT]
        if contents.has_texts:
            subjects.append(Subject.TESTS)
        if contents.reference:
            subjects.append(Subject.REFERENCES)
        revisions = revisions_of(self.project)
        # The log shows any other load: no subject counts audio, or votes apart from rounds.
        loads = self.project.log.filter(action=LOADED).count()
        settings = Project.objects.values_list("max_claims", "task_json").get(pk=self.project.pk)
        return loads, *settings, *(revisions[subject] for subject in subjects)

    def _read_content(self) -> None:
        project, contents = self.project, self._contents
        self.speeches: dict[str, Speech] = {s.key: s for s in project.speeches.order_by("pk")}
        pairs = Pair.objects.filter(speech__project=project).order_by("pk")
        if contents.has_texts:
            self.pairs = list(pairs)
            self.topic_claims = list(project.topic_claims.order_by("pk"))
            for known in KnownAnswer.objects.stated().filter(speech__project=project):
                self.known_answers[known.speech_id][known.fingerprint] = known
        if contents.votes or contents.reference:
            names = pairs.values_list("pk", *PairName._fields)
            self.pair_names = {pk: PairName(*name) for pk, *name in names}
        for digests in in_chunks([one.audio.digest for one in contents.recordings.values()]):
            self.audio |= Audio.objects.in_bulk(digests, field_name="digest")
        if contents.recordings:
            damaged = Audio.objects.filter(state=Audio.State.DAMAGED)
            self.damaged_audio = set(damaged.values_list("pk", flat=True))

    def _read_references(self) -> None:
        self.references = dict(self.project.references.values_list("name", "pk"))
        # An answer to a former text is given anew by loading it again.
        answers = ReferenceAnswer.objects.filter(
            reference__project=self.project, former_version=None
        )
        self.reference_answers = {
            (name, pair): label
            for name, pair, label in answers.values_list("reference__name", "pair", "label")
        }

    def _read_votes(self) -> None:
        self.members = {member.name: member for member in self.project.members.all()}
        self.voter_rules = self._read_voter_rules()
        self.batch_names = set(self.project.batches.values_list("name", flat=True))
        self.imported = _imported_ballots(self.project, self._contents.audience)

    def _read_voter_rules(self) -> VoterRules:
        members, audience = self.project.members, self._contents.audience
        erased = members.exclude(erased_name="").values_list("erased_name", flat=True)
        standings = members.exclude(set_aside={}).values_list("name", "set_aside")
        return VoterRules(
            is_simulated=members.filter(origin=Member.Origin.SIMULATED).exists(),
            erased_names=frozenset(erased),
            set_aside={name: why[audience] for name, why in standings if audience in why},
        )


def by_text(speeches: Iterable[Speech]) -> dict[str, list[Speech]]:
    """Under the id that would be derived from it."""
    found: dict[str, list[Speech]] = defaultdict(list)
    for speech in speeches:
        found[derived_speech_key(speech.text)].append(speech)
    return found


def _imported_ballots(project: Project, audience: str) -> Ballots:
    """Without those that are void or outdated, whose place a new file may take."""
    batches = project.batches.filter(imported=True, audience=audience)
    batches = batches.exclude(state=Batch.State.VOID)
    pairs_of_unit = defaultdict(list)
    questions = Question.objects.filter(unit__batch__in=batches).order_by("unit", "position")
    for unit, pair in questions.values_list("unit", "pair"):
        pairs_of_unit[unit].append(pair)
    ballots: Ballots = defaultdict(dict)
    annulments = Annulments(project)
    for unit, speech, name, letters, version in Judgment.objects.filter(
        unit__batch__in=batches
    ).values_list("unit", "unit__speech", "member__name", "answers", "former_version"):
        wordings = annulments.wordings_of(speech)
        for pair, letter in zip(pairs_of_unit[unit], letters, strict=True):
            if letter != UNANSWERED and not wordings.is_outdated(version, pair):
                ballots[pair][name] = letter
    return ballots
