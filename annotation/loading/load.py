"""Reads a load's files, plans it against a snapshot, and writes it in one brief transaction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotation import log
from annotation.db.bulk_changes import OutdatedPlanError, changing_in_bulk
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.transactions import changing, refuse_if_archived
from annotation.errors import ConflictError, Fault, FileError, InputError
from annotation.loading import rows
from annotation.loading.claims import plan_claims
from annotation.loading.contents import Contents
from annotation.loading.draft import LOADED, Draft
from annotation.loading.files import FileReader
from annotation.loading.hiding import check_nothing_kept_is_shown
from annotation.loading.identifying import identified
from annotation.loading.known_answers import plan_known_answers
from annotation.loading.recordings import find_recordings, put_in_place, staged
from annotation.loading.references import plan_reference
from annotation.loading.replacing import (
    Replacing,
    SeenTextsError,
    correct,
    refusals,
    warn_of_nothing_replaced,
)
from annotation.loading.report import Report, Tracker, untracked
from annotation.loading.speech_files import read_speech_files
from annotation.loading.speeches import plan_speeches
from annotation.loading.transcripts import RowFiles, warn_of_unread
from annotation.loading.votes import plan_votes
from annotation.loading.zips import unpacked
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Audience, Pair, Project
from annotation.planning.replanning import bring_tests_back
from annotation.task.definition import Task
from annotation.task.shipped import CLAIMS
from annotation.wording import some_of

MOST_PLANS = 5
NAMES_LOGGED = 20


@dataclass(frozen=True)
class Sources:
    speeches: Path | None = None
    claims: Sequence[Path] = ()
    tests: Path | None = None
    audio: Path | None = None
    votes: Path | None = None
    audience: str | None = None
    reference: Path | None = None
    renames: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    keep: Sequence[str] = ()
    # In place of `speeches`: transcripts and recordings, and folders or zips of them.
    speech_files: Sequence[Path] = ()

    @property
    def paths(self) -> list[Path]:
        given = (self.speeches, *self.claims, self.tests, self.audio, self.votes, self.reference)
        return [*self.speech_files, *(path for path in given if path)]


@dataclass(frozen=True)
class ReadFiles:
    sources: Sources
    contents: Contents
    report: Report


def load(
    *,
    project: Project,
    sources: Sources,
    replacing: Replacing | None = None,
    dry_run: bool = False,
    track: Tracker = untracked,
    actor: Actor = COMMAND_LINE,
) -> Report:
    """Store what is new in the files, or raise `FileError` with every fault and store nothing."""
    if not sources.paths:
        raise InputError(
            "Nothing to load. Give --speeches, --claims, --tests, --audio, --votes or --reference."
        )
    if bool(sources.votes) != bool(sources.audience):
        raise InputError(
            f"--votes and --audience go together. The audience is {', '.join(Audience.values)}."
        )
    project.refresh_from_db()
    refuse_if_archived(project)
    stored = project.speeches.values_list("key", flat=True)
    with unpacked(sources.speech_files) as speech_files:
        sources = replace(sources, speech_files=speech_files)
        files = read_files(sources, task=project.task, stored_speeches=stored, track=track)
        return load_files(
            project=project, files=files, replacing=replacing, dry_run=dry_run, actor=actor
        )


def load_files(
    *,
    project: Project,
    files: ReadFiles,
    replacing: Replacing | None = None,
    dry_run: bool = False,
    actor: Actor = COMMAND_LINE,
) -> Report:
    # A text that takes no leave has no answers to lose.
    answers_stand = replacing.answers_stand if replacing else True
    to_copy = () if dry_run or files.report.faults else files.contents.recordings.values()
    with staged(to_copy, files.report) as copies:
        for _ in range(MOST_PLANS):
            draft, report = _checked_plan(project, files, replacing)
            texts = report.new_texts
            try:
                if texts and dry_run:
                    report.consequences = correct(
                        project, texts, answers_stand=answers_stand, dry_run=True, actor=actor
                    )
                elif texts:
                    return _correct_and_store(draft, report, copies, files, answers_stand, actor)
                elif not dry_run:
                    _store(draft, report, copies, files, actor)
                return report
            except OutdatedPlanError as error:
                cause = error
    raise ConflictError(
        f"{project} kept changing while the files were checked, so nothing was loaded. Try again."
    ) from cause


def read_files(
    sources: Sources,
    *,
    task: Task = CLAIMS,
    stored_speeches: Iterable[str] = (),
    track: Tracker = untracked,
) -> ReadFiles:
    """The slow part of a load, which decodes all the audio. Hold no lock meanwhile."""
    report = Report(track=track)
    reader = FileReader(sources.renames, task, report, sources.encoding, sources.keep)
    contents = Contents(doubts=reader.doubts, chosen=frozenset(sources.renames))
    if sources.speech_files:
        contents.speeches, contents.recordings = read_speech_files(
            sources.speech_files,
            audio_folder=sources.audio,
            encoding=sources.encoding,
            report=report,
        )
    elif sources.speeches and (
        table := reader.read(sources.speeches, "speeches", has_audio=bool(sources.audio))
    ):
        folder = sources.speeches.parent
        named = RowFiles(folder, sources.audio or folder, sources.encoding, report)
        contents.speeches = rows.speech_rows(table, named, report, keep=sources.keep)
    for path in sources.claims:
        if table := reader.read(path, "claims"):
            contents.claims += rows.claim_rows(table, report)
    listed = (claim for speech in contents.speeches for claim in speech.claims)
    kept_on_claims = {name for claim in (*listed, *contents.claims) for name in claim.kept}
    contents.speeches = rows.one_row_a_speech(contents.speeches, kept_on_claims, report)
    if sources.tests and (table := reader.read(sources.tests, "tests")):
        contents.known_answers = rows.known_answer_rows(table, report)
    if sources.votes:
        contents.votes = reader.read(sources.votes, "votes")
        contents.audience = sources.audience or ""
    if sources.reference:
        contents.reference = reader.read(sources.reference, "reference")
    reader.check_renames()
    reader.check_keep(kept_on_claims)

    if sources.audio:
        keys = {*stored_speeches, *(speech.key for speech in contents.speeches)}
        warn_of_unread(sources.audio, keys - {s.key for s in contents.speeches if s.cues}, report)
        contents.recordings |= find_recordings(
            folder=sources.audio, rows=contents.speeches, by_name=keys, report=report
        )
    elif sources.speeches and contents.speeches:
        contents.recordings = find_recordings(
            folder=sources.speeches.parent, rows=contents.speeches, by_name=None, report=report
        )
    return ReadFiles(sources, contents, report)


def _checked_plan(
    project: Project, files: ReadFiles, replacing: Replacing | None
) -> tuple[Draft, Report]:
    report = files.report.copy()
    draft = _plan(project, files.contents, report)
    without_leave = refusals(report.new_texts, replacing)
    if report.faults:
        raise FileError(_in_reading_order([*report.faults, *without_leave]))
    if without_leave:
        raise SeenTextsError(_in_reading_order(without_leave), report.new_texts)
    if replacing:
        warn_of_nothing_replaced(report)
    report.warnings = list(dict.fromkeys(report.warnings))
    return draft, report


def _plan(project: Project, contents: Contents, report: Report) -> Draft:
    # Good rows are planned even beside faulty ones, since later files are checked against them.
    draft = Draft(project, contents)
    contents = identified(draft, contents, report)
    check_nothing_kept_is_shown(draft, contents, report)
    plan_speeches(draft, contents.speeches, contents.recordings, report)
    if contents.speeches or contents.claims:
        plan_claims(draft, contents.claims, contents.doubts, report)
    if contents.has_texts:
        plan_known_answers(draft, contents.known_answers, report)
    if contents.reference:
        plan_reference(draft, contents.reference, report)
    if contents.votes:
        plan_votes(draft, contents.votes, contents.audience, report)
    return draft


def _correct_and_store(
    draft: Draft,
    planned: Report,
    copies: Mapping[Path, Path],
    files: ReadFiles,
    answers_stand: bool,
    actor: Actor,
) -> Report:
    """A correction moves tests and their sentences, so the rest is planned again after it."""
    project, texts = draft.project, planned.new_texts
    # The check that counts is under the lock. This one saves taking it in vain.
    if draft.is_outdated():
        raise OutdatedPlanError
    with changing(project):
        if draft.is_outdated():
            raise OutdatedPlanError
        lines = correct(project, texts, answers_stand=answers_stand, dry_run=False, actor=actor)
        if draft.usage.is_outdated():
            raise OutdatedPlanError
        rest, report = _checked_plan(project, files, None)
        report.changed |= planned.changed
        report.warnings = list(dict.fromkeys([*planned.warnings, *report.warnings]))
        report.consequences = lines
        _store(rest, report, copies, files, actor)
    report.new_texts = texts
    return report


def _store(
    draft: Draft, report: Report, copies: Mapping[Path, Path], files: ReadFiles, actor: Actor
) -> None:
    """Raises `OutdatedPlanError`, having stored nothing, if the plan no longer holds."""
    project = draft.project
    with draft.rows.staged() as write_rows:

        def write() -> None:
            for pairs in in_chunks(draft.removed_pairs):
                Pair.objects.filter(pk__in=pairs).delete()
            write_rows()

        # The check that counts is under the lock. This one saves writing in vain.
        if draft.is_outdated():
            raise OutdatedPlanError
        with changing_in_bulk(project, write):
            if draft.is_outdated() or draft.usage.is_outdated():
                raise OutdatedPlanError
            revise(project.pk, *report.subjects)
            names = some_of([path.name for path in files.sources.paths], NAMES_LOGGED)
            log.record(project, actor, LOADED, f"{names}. {report.summary()}")
            put_in_place(files.contents.recordings.values(), copies)
    bring_tests_back(project, draft.speeches_with_tests_back)


def _in_reading_order(faults: list[Fault]) -> list[Fault]:
    # A topic's claim is checked once for each of its speeches, so one fault can come up again.
    return sorted(dict.fromkeys(faults), key=lambda fault: (fault.file, fault.row or 0))
