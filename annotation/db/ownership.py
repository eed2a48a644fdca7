"""Finds the rows that belong to a project by the models' relations, so that no table is missed.

Django's own cascade would load every row into memory, and stops at the protected relations that
keep work and pay from being deleted piecemeal.
"""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Model, Q, QuerySet

from annotation.models import Project

Links = list["models.ForeignKey[Any, Any]"]


@cache
def _links_to_project() -> dict[type[Model], Links]:
    """Each model that leads to a project, with the foreign keys to follow. Owners come first."""
    everything = apps.get_models(include_auto_created=True)
    owned: list[type[Model]] = [Project]
    for owner in owned:  # It grows meanwhile, so the models end up by their distance.
        owned += [one for one in everything if one not in owned and _links(one, [owner])]
    chosen: dict[type[Model], Links] = {Project: []}
    for model in owned[1:]:
        links = _links(model, [other for other in owned if other is not model])
        # One key that no row lacks finds them all.
        chosen[model] = [link for link in links if not link.null][:1] or links
    owners = {model: [link.remote_field.model for link in of] for model, of in chosen.items()}
    return {model: chosen[model] for model in TopologicalSorter(owners).static_order()}


def _links(model: type[Model], owners: list[type[Model]]) -> Links:
    """A key that would only be emptied cites a row, and does not make it the owner."""
    keys = [field for field in model._meta.fields if isinstance(field, models.ForeignKey)]
    keys = [key for key in keys if key.remote_field.on_delete is not models.SET_NULL]
    return [key for owner in owners for key in keys if key.related_model is owner]


def rows_of(project: Project, model: type[Model]) -> QuerySet[Any]:
    if model is Project:
        return Project.objects.filter(pk=project.pk)
    belongs = Q()
    for link in _links_to_project()[model]:
        belongs |= Q(**{f"{link.name}__in": rows_of(project, link.remote_field.model)})
    return model._base_manager.filter(belongs)


def delete_rows_of(project: Project) -> None:
    """One statement for each table. Call it in a transaction, whose end checks the foreign keys."""
    for model in reversed(_links_to_project()):
        rows = rows_of(project, model)
        rows._raw_delete(rows.db)
