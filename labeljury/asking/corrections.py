"""A model's answer to a text that is corrected counts exactly when a person's would."""

from collections import defaultdict

from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise, revisions_of
from annotation.db.transactions import holding
from annotation.models import ReferenceAnswer, Revision, Subject, TextCorrection
from annotation.serving.wordings import Wordings
from labeljury.models import AskedModel, AskedPair


def outdated_pairs(model: AskedModel) -> set[int]:
    """Those that it was asked in words which no longer mean the same."""
    rows = list(_on_former_texts(model).values_list("pair", "pair__speech", "text_version"))
    corrections = defaultdict(list)
    for some in in_chunks(sorted({speech for _, speech, _ in rows})):
        for correction in TextCorrection.objects.filter(speech__in=some):
            corrections[correction.speech_id].append(correction)
    wordings = {speech: Wordings(corrections[speech]) for speech in {row[1] for row in rows}}
    return {pair for pair, speech, version in rows if wordings[speech].is_outdated(version, pair)}


def follow_corrections() -> None:
    """For the sweep. Takes outdated answers out, and puts back those that stand again."""
    newer = Revision.objects.filter(
        project=OuterRef("project"), subject=Subject.CONTENT, number__gt=OuterRef("content_seen")
    )
    behind = AskedModel.objects.filter(Exists(newer)).exclude(reference=None)
    for model in behind.select_related("project"):
        with holding(model.project):
            seen = revisions_of(model.project)[Subject.CONTENT]
            if AskedModel.objects.filter(pk=model.pk).update(content_seen=seen):
                _follow(model)


def _follow(model: AskedModel) -> None:
    """The caller holds the project's lock."""
    outdated = outdated_pairs(model)
    answers = ReferenceAnswer.objects.filter(reference=model.reference_id)
    of_pair = answers.filter(pair=OuterRef("pair"))
    given = _on_former_texts(model).exclude(label="")
    stored = given.filter(Exists(of_pair.filter(label=OuterRef("label"))))
    going = sorted(outdated.intersection(stored.values_list("pair", flat=True)))
    for some in in_chunks(going):
        answers.filter(pair__in=some).delete()
    returning = ReferenceAnswer.objects.bulk_create(
        ReferenceAnswer(reference_id=model.reference_id, pair_id=pair, label=label)
        for pair, label in given.filter(~Exists(of_pair)).values_list("pair", "label")
        if pair not in outdated
    )
    if going or returning:
        revise(model.project_id, Subject.REFERENCES)


def _on_former_texts(model: AskedModel) -> QuerySet[AskedPair]:
    return model.pairs.filter(text_version__lt=F("pair__speech__version"))
