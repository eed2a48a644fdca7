"""The speech-level labels beside the sentence-level ones."""

from django.http import HttpRequest, HttpResponse

from aggregation.labels.comparison import compare_schemes, differing_pairs
from annotation.people.access import Access, Right
from annotation.task.display import NO_SENTENCE_SCHEME
from annotation.views.base import page, paged, show


@page(Right.READ)
def schemes(request: HttpRequest, access: Access) -> HttpResponse:
    if access.project.task.absent_key is None:
        return show(request, access, "labeljury/schemes.html", refusal=NO_SENTENCE_SCHEME)
    comparison = compare_schemes(access.project)
    return show(
        request,
        access,
        "labeljury/schemes.html",
        comparison=comparison,
        by_label=[(key, n, comparison.negative[key]) for key, n in comparison.positive.items()],
        rows=paged(request, differing_pairs(access.project)),
    )
