"""Scores annotators, updates what is counted and aggregates, then publishes it all at once."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from aggregation.adjudication.queue import Place, rank_doubtful, replace_queue
from aggregation.labelling import compute_labels
from aggregation.round_review import review_rounds
from aggregation.stored_labels import LabelChanges, label_changes
from annotation.errors import ConflictError
from annotation.jobs import ReportProgress
from annotation.models import Project
from annotation.rounds import RoundReview
from annotation.standing import set_standings
from annotation.transactions import consistent_read, locked
from labeljury.assessment import Assessment, assess
from labeljury.digest import Digest, digest_of
from labeljury.models import LastRefresh, TableBlock
from labeljury.stored_tables import label_tables, pack_tables, replace_tables
from quality.channel_review import ChannelReview, review_channel
from quality.group_reports import compute_reports, replace_reports
from quality.missed_tests import replace_missed_tests, retire_faulty
from quality.models import GroupReport
from quality.scoring import replace_scores

MAX_RESTARTS = 10


@dataclass(frozen=True)
class Draft:
    assessment: Assessment
    labels: LabelChanges
    rounds: list[RoundReview]
    channel: ChannelReview
    reports: list[GroupReport]
    queue: list[Place]
    tables: list[TableBlock]
    rulings: int
    digest: Digest
    revision: int
    started_at: datetime
    replaces: datetime | None


def refresh(project: Project, report: ReportProgress = lambda progress: None) -> None:
    """The slow part holds no lock. If an admin acted meanwhile, its result is thrown away."""
    for _ in range(MAX_RESTARTS):
        report("Scoring annotators and aggregating labels")
        draft = prepare(project)
        report("Saving scores and labels")
        if publish(project, draft):
            return
    raise ConflictError("The project kept changing while it was being refreshed.")


def prepare(project: Project) -> Draft:
    started_at = timezone.now()
    with consistent_read():
        assessment = assess(project)
        records, verdicts = assessment.records, assessment.verdicts
        labels = compute_labels(records, project)
        rounds = review_rounds(project, records, labels, assessment.standings)
        for review in rounds:
            labels.loc[list(review.complete), "complete"] = list(review.complete.values())
        return Draft(
            assessment=assessment,
            labels=label_changes(project, labels),
            rounds=rounds,
            channel=review_channel(project, records, verdicts),
            reports=compute_reports(
                project=project, records=records, around=assessment.surroundings, verdicts=verdicts
            ),
            queue=rank_doubtful(project, labels),
            tables=pack_tables(project, label_tables(project, records, labels)),
            rulings=project.rulings.count(),
            digest=digest_of(project, records, labels),
            revision=project.revision,
            started_at=started_at,
            replaces=_last_published(project),
        )


@transaction.atomic
def publish(project: Project, draft: Draft) -> bool:
    """Store the draft, unless a decision or another refresh has overtaken it."""
    revision = locked(Project.objects.all()).values_list("revision", flat=True).get(pk=project.pk)
    if (revision, _last_published(project)) != (draft.revision, draft.replaces):
        return False
    assessment = draft.assessment
    draft.labels.save()
    replace_queue(project=project, queue=draft.queue)
    replace_tables(project=project, blocks=draft.tables)
    replace_scores(project=project, scores=[verdict.score for verdict in assessment.verdicts])
    replace_reports(project=project, reports=draft.reports)
    replace_missed_tests(project=project, missed=assessment.missed_tests)
    retire_faulty(assessment.faulty_tests)
    # Last, because these lock members and units that annotators are waiting for.
    draft.channel.apply()
    set_standings(assessment.standings, also_lock=[u for of in draft.rounds for u in of.units])
    for review in draft.rounds:
        review.apply()
    exclusions = assessment.records.judgments["exclusion"]
    LastRefresh(
        project=project,
        revision=revision,
        judgments=len(exclusions),
        counted=int((exclusions == "").sum()),
        rulings=draft.rulings,
        digest=draft.digest,
        started_at=draft.started_at,
        finished_at=timezone.now(),
    ).save()
    return True


def _last_published(project: Project) -> datetime | None:
    return LastRefresh.objects.filter(project=project).values_list("finished_at", flat=True).first()
