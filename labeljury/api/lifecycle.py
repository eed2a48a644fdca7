"""Copying, archiving and deleting a project. With `dry_run`, each only says what it would do."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import parse
from annotation.people.access import Right, access_project, account_of
from labeljury.api.projects import NewProjectSerializer
from labeljury.api.tasks import task_from
from labeljury.projects.archiving import set_archived, what_it_changes
from labeljury.projects.copying import copy_project
from labeljury.projects.deletion import delete_project, plan_deletion


class TrialSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(
        required=False, help_text="Say what would change, and change nothing."
    )


class CopySerializer(TrialSerializer, NewProjectSerializer):
    class Meta(NewProjectSerializer.Meta):
        fields: Any = (*NewProjectSerializer.Meta.fields, "dry_run")


class ArchiveSerializer(TrialSerializer):
    undo = serializers.BooleanField(required=False, help_text="Restore it instead.")


class DeleteSerializer(TrialSerializer):
    confirmation = serializers.CharField(
        required=False, help_text="The project's slug again. A dry run needs none."
    )


class ProjectChangeSerializer(serializers.Serializer[Any]):
    lines = serializers.ListField(child=serializers.CharField(), help_text="What changes.")


class DeletionSerializer(ProjectChangeSerializer):
    debts = serializers.ListField(
        child=serializers.CharField(), help_text="What must be settled before it can be deleted."
    )


@extend_schema(
    request=CopySerializer,
    responses={200: ProjectChangeSerializer, 201: ProjectChangeSerializer},
    tags=["projects"],
)
@api_view(["POST"])
def copy(request: Request, slug: str) -> Response:
    """Create a project with this one's texts, task and settings, except for what you give."""
    access = access_project(account_of(request), slug, Right.MANAGE)
    settings = parse(request, CopySerializer)
    new_slug, dry_run = settings.pop("slug"), settings.pop("dry_run", False)
    task = access.project.task
    if "task" in settings:
        task = task_from(settings.pop("task"), language=task.language)
    lines = copy_project(
        source=access.project,
        slug=new_slug,
        task=task,
        settings=settings,
        dry_run=dry_run,
        actor=access.account,
    )
    return Response({"lines": lines}, 200 if dry_run else 201)


@extend_schema(request=ArchiveSerializer, responses=ProjectChangeSerializer, tags=["projects"])
@api_view(["POST"])
def archive(request: Request, slug: str) -> Response:
    """Archive the project. It then hands out no work, and a change to its work is a 409."""
    access = access_project(account_of(request), slug, Right.MANAGE)
    options = parse(request, ArchiveSerializer)
    archived = not options.get("undo")
    lines = what_it_changes(access.project, archived=archived)
    if not options.get("dry_run"):
        set_archived(project=access.project, archived=archived, actor=access.account)
    return Response({"lines": lines})


@extend_schema(request=DeleteSerializer, responses=DeletionSerializer, tags=["projects"])
@api_view(["POST"])
def delete(request: Request, slug: str) -> Response:
    """Delete the project and its files for good. While money is owed, this is a 409."""
    access = access_project(account_of(request), slug, Right.MANAGE)
    options = parse(request, DeleteSerializer)
    deletion = plan_deletion(access.project, actor=access.account)
    if not options.get("dry_run"):
        confirmation = options.get("confirmation", "")
        delete_project(project=access.project, confirmation=confirmation, actor=access.account)
    return Response(DeletionSerializer(deletion).data)
