from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from annotation.api.base import Money, parse
from annotation.models import Project, Role
from annotation.people.access import (
    Access,
    Right,
    access_project,
    account_of,
    may_create_projects,
    visible_projects,
)
from annotation.task.language_codes import about_translation
from labeljury.api.overview import OverviewSerializer
from labeljury.api.tasks import TaskField, task_from
from labeljury.console.overview import Overview
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.projects.settings import HELP, KEYS, why_meaningless


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ("slug", "title", "created_at", "archived_at")


class CreatedProjectSerializer(ProjectSerializer):
    notes = serializers.SerializerMethodField(help_text="What to know about its language.")

    class Meta(ProjectSerializer.Meta):
        fields: Any = (*ProjectSerializer.Meta.fields, "notes")

    def get_notes(self, project: Project) -> list[str]:
        return about_translation(project.task.language)


class ProjectAccessSerializer(serializers.Serializer[Access]):
    slug = serializers.CharField(source="project.slug")
    title = serializers.CharField(source="project.title")
    archived_at = serializers.DateTimeField(source="project.archived_at", allow_null=True)
    role = serializers.ChoiceField(Role.choices, help_text="Yours.")


class SettingsSerializer(serializers.ModelSerializer[Project]):
    min_hourly_wage = Money(required=False, help_text=HELP["min_hourly_wage"])

    class Meta:
        model = Project
        fields = KEYS
        extra_kwargs = {key: {"help_text": HELP[key], "required": False} for key in KEYS}

    def to_representation(self, instance: Project) -> dict[str, Any]:
        values = super().to_representation(instance)
        return {key: values[key] for key in values if not why_meaningless(key, instance.task)}


class NewProjectSerializer(SettingsSerializer):
    slug = serializers.CharField()
    task = TaskField(required=False, help_text="A shipped task's name, or a task of your own.")

    class Meta(SettingsSerializer.Meta):
        fields = ("slug", "task", *KEYS)


class Projects(ListModelMixin, GenericViewSet[Project]):
    """The projects that you belong to."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer
    lookup_field = "slug"
    lookup_value_converter = "slug"

    def get_queryset(self) -> QuerySet[Project]:
        return visible_projects(account_of(self.request)).order_by("pk")

    def _access(self, right: Right) -> Access:
        return access_project(account_of(self.request), self.kwargs["slug"], right)

    @extend_schema(request=NewProjectSerializer, responses={201: CreatedProjectSerializer})
    def create(self, request: Request) -> Response:
        """Create a project with you as its admin. It takes an admin of some project."""
        account = account_of(request)
        if not may_create_projects(account):
            raise Http404
        settings = parse(request, NewProjectSerializer)
        slug, task = settings.pop("slug"), task_from(settings.pop("task", "claims"))
        project = create_project(slug=slug, task=task, settings=settings, actor=account)
        return Response(CreatedProjectSerializer(project).data, 201)

    @extend_schema(
        operation_id="projects_retrieve", responses=ProjectAccessSerializer, tags=["projects"]
    )
    def retrieve(self, request: Request, slug: str) -> Response:
        """A project, and your role in it."""
        return Response(ProjectAccessSerializer(self._access(Right.VISIT)).data)

    @extend_schema(responses=OverviewSerializer, tags=["overview"])
    @action(detail=True)
    def overview(self, request: Request, slug: str) -> Response:
        """Progress and pace, and what the last refresh found. Only admins get `money`."""
        access = self._access(Right.READ)
        overview = OverviewSerializer(Overview(access.project), context={"access": access})
        if not access.manages:
            del overview.fields["money"]
        return Response(overview.data)

    # DRF keeps its own configuration under the name `settings`.
    @extend_schema(responses=SettingsSerializer, tags=["settings"])
    @action(detail=True, url_path="settings", url_name="settings")
    def read_settings(self, request: Request, slug: str) -> Response:
        """The settings that have a meaning under its task. Only admins get `exempt_networks`."""
        access = self._access(Right.READ)
        shown = SettingsSerializer(access.project, context={"access": access})
        if not access.manages:
            del shown.fields["exempt_networks"]
        return Response(shown.data)

    @extend_schema(request=SettingsSerializer, responses=SettingsSerializer, tags=["settings"])
    @read_settings.mapping.patch
    def write_settings(self, request: Request, **route: Any) -> Response:
        """Change some settings. Open batches keep their units and label set."""
        access = self._access(Right.MANAGE)
        changes = parse(request, SettingsSerializer, partial=True)
        change_settings(project=access.project, settings=changes, actor=access.account)
        return Response(SettingsSerializer(access.project, context={"access": access}).data)
