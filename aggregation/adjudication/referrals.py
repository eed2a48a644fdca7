"""Pairs that an admin puts before the experts, whether or not the votes are in doubt."""

from collections.abc import Collection

from aggregation.adjudication.queue import VOTED, queue_referrals
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import DoubtfulPair, Referral
from annotation import log
from annotation.db.revisions import revise
from annotation.db.transactions import changing
from annotation.log import Actor
from annotation.models import Pair, Project, Subject
from annotation.wording import plural


def refer(*, project: Project, pair_ids: Collection[int], actor: Actor) -> int:
    """Return how many were sent. A pair needs a label from votes, and is sent only once."""
    with changing(project):
        pairs = (
            Pair.objects.in_use()
            .filter(pk__in=pair_ids, speech__project=project, referral=None)
            .filter(label__source__in=VOTED)
            .exclude(pk__in=standing_rulings(project).values("pair"))
        )
        sent = Referral.objects.bulk_create(
            Referral(project=project, pair_id=pk) for pk in pairs.values_list("pk", flat=True)
        )
        if sent:
            queue_referrals(project)
            log.record(project, actor, "Sent to adjudication", plural(len(sent), "pair"))
    return len(sent)


def recall(*, project: Project, pair_ids: Collection[int], actor: Actor) -> int:
    """Return how many were taken back. The next refresh queues those whose votes are in doubt."""
    with changing(project):
        recalled, _ = project.referrals.filter(pair__in=pair_ids).delete()
        if recalled:
            revise(project.pk, Subject.RULINGS)
            queued = project.doubtful_pairs.filter(about=DoubtfulPair.About.REFERRAL)
            queued.filter(pair__in=pair_ids).delete()
            log.record(project, actor, "Took back from adjudication", plural(recalled, "pair"))
    return recalled
