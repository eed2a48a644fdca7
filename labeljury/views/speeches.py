"""The speeches, and each one's labels and votes."""

from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from aggregation.labels.pair_votes import marked_sentences, tally_of, votes_on
from annotation.corrections.withdrawing import list_of
from annotation.models import Audio, Pair, Speech
from annotation.people.access import Access, Right
from annotation.people.public_links import audio_path
from annotation.sentences.paragraphs import paragraphs
from annotation.views.base import ROWS_PER_PAGE, page, paged, search, show


@page(Right.READ)
def speech_list(request: HttpRequest, access: Access) -> HttpResponse:
    speeches = access.project.speeches.order_by("pk")
    if words := search(request):
        speeches = speeches.filter(Q(key__icontains=words) | Q(topic__icontains=words))
    if only_damaged := request.GET.get("audio") == Audio.State.DAMAGED:
        speeches = speeches.filter(audio__state=Audio.State.DAMAGED)
    if only_withdrawn := request.GET.get("show") == "withdrawn":
        pairs = Pair.objects.filter(speech__project=access.project, withdrawn_at__isnull=False)
        speeches = speeches.filter(Q(withdrawn_at__isnull=False) | Q(pk__in=pairs.values("speech")))
    rows = paged(request, speeches.values_list("pk", flat=True))
    is_negative = Q(pairs__label__label__in=access.project.task.negative_keys)
    counted = (
        Speech.objects.filter(pk__in=list(rows))
        .order_by("pk")
        .values("pk", "key", "topic", "stance", "audio__state", "audio__fault", "withdrawn_at")
        .annotate(
            claims=Count("pairs"),
            withdrawn=Count("pairs__withdrawn_at"),
            labelled=Count("pairs__label"),
            positive=Count("pairs__label", filter=~is_negative),
        )
    )
    return show(
        request,
        access,
        "labeljury/speeches.html",
        rows=rows,
        speeches=counted,
        has_topics=any(speech["topic"] for speech in counted),
        has_stances=any(speech["stance"] for speech in counted),
        only_damaged=only_damaged,
        only_withdrawn=only_withdrawn,
    )


@page(Right.READ)
def speech(request: HttpRequest, access: Access, speech_id: int) -> HttpResponse:
    speech = get_object_or_404(access.project.speeches.select_related("audio"), pk=speech_id)
    pairs = speech.pairs.select_related("label")
    by_agreement = request.GET.get("sort") == "agreement"
    order = [F("label__agreement").asc(nulls_last=True)] if by_agreement else []
    pairs = pairs.order_by(*order, "place", "pk")
    rows = paged(request, pairs)
    opened = request.GET.get("pair")
    if opened and "page" not in request.GET:
        ids = [str(pk) for pk in pairs.values_list("pk", flat=True)]
        rows = rows.paginator.page(ids.index(opened) // ROWS_PER_PAGE + 1 if opened in ids else 1)
    listed = dict(list_of(access.project).values_list("claim_key", "withdrawn_at"))
    votes = votes_on(access.project, list(rows), name_field=access.name_field)
    return show(
        request,
        access,
        "labeljury/speech.html",
        speech=speech,
        speech_context=speech.context,
        paragraphs=paragraphs(speech.text),
        recording=speech.audio,
        audio_url=audio_path(access.project.slug, speech),
        rows=rows,
        pairs=[
            (
                pair,
                votes[pair.pk],
                tally_of(access.project.task, votes[pair.pk]),
                marked_sentences(votes[pair.pk], speech.text),
            )
            for pair in rows
        ],
        listed=listed,
        withdrawn_from_list={key for key, since in listed.items() if since},
        by_agreement=by_agreement,
        opened=opened,
    )
