"""Which rulings give a label."""

from django.db.models import F, QuerySet

from aggregation.models import Ruling
from annotation.models import Project
from annotation.serving.annulments import Annulments


def standing_rulings(project: Project) -> QuerySet[Ruling]:
    """All but those on a pair that is withdrawn, or that is to be judged again."""
    rulings = project.rulings.filter(pair__withdrawn_at=None, pair__speech__withdrawn_at=None)
    on_former_texts = rulings.filter(text_version__lt=F("pair__speech__version"))
    older = list(on_former_texts.values_list("pair", "pair__speech", "text_version"))
    if not older:
        return rulings
    annulments = Annulments(project, {speech for _, speech, _ in older})
    return rulings.exclude(
        pk__in=[
            pair
            for pair, speech, version in older
            if annulments.of_answer(speech=speech, pair=pair, version=version)
        ]
    )
