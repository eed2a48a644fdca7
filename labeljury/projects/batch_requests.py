"""Completes a request for a batch with what the labels say."""

from collections.abc import Callable
from dataclasses import replace

from aggregation.labels.stored_labels import positive_pairs
from annotation.models import Project, SentenceChoice
from annotation.planning.batch_options import BatchRequest
from labeljury.refresh.freshness import is_stale


def with_current_labels(
    project: Project, request: BatchRequest, *, catch_up: Callable[[Project], None]
) -> BatchRequest:
    """`catch_up` runs a refresh or waits for one, if the batch goes by labels that are behind."""
    if request.sentences != SentenceChoice.MENTIONED:
        return request
    if is_stale(project):
        catch_up(project)
    return replace(request, positive_pairs=positive_pairs(project))
