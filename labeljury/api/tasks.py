"""A project's task, by the name of a shipped one or by value."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import InputError
from annotation.languages import ENGLISH
from annotation.people.access import Right, access_project, account_of
from annotation.task.checks import checked_task
from annotation.task.definition import NOMINAL, ORDINAL, Task
from annotation.task.files import task_named
from annotation.task.shipped import SHIPPED
from labeljury.projects.task_changes import change_task


# These three describe the schema. What is sent is checked as a task file is, by `checked_task`.
class TaskLabelSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(required=False, help_text="Made from the caption if missing.")
    caption = serializers.CharField(required=False, help_text="The key if missing.")
    help = serializers.CharField(required=False, allow_blank=True)
    positive = serializers.BooleanField(required=False)


class TaskSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="The heading above the claims.")
    labels = TaskLabelSerializer(many=True, help_text="From 2 to 9.")
    text_name = serializers.CharField(required=False, help_text="Annotators' word for a speech.")
    claim_name = serializers.CharField(required=False, help_text="Annotators' word for a claim.")
    language = serializers.CharField(required=False, help_text="A code, such as de or pt-BR.")
    shuffle = serializers.BooleanField(required=False, help_text="Off keeps the claims' order.")
    scale = serializers.ChoiceField([NOMINAL, ORDINAL], required=False)


class ChangedTaskSerializer(TaskSerializer):
    notes = serializers.ListField(child=serializers.CharField(), help_text="What else changed.")


class TaskNameSerializer(serializers.Serializer[Any]):
    name = serializers.ChoiceField(list(SHIPPED), help_text="It comes in the project's language.")


NAME_OR_VALUE = PolymorphicProxySerializer(
    "TaskOrName", [TaskSerializer, TaskNameSerializer], resource_type_field_name=None
)


@extend_schema_field(
    {"oneOf": [{"enum": list(SHIPPED)}, {"$ref": "#/components/schemas/TaskRequest"}]}
)
class TaskField(serializers.JSONField):
    """Its value is for `task_from`."""


def task_from(given: object, *, language: str = ENGLISH) -> Task:
    """`language` is the project's, which a name does not change."""
    if isinstance(given, Mapping) and given.keys() == {"name"}:
        given = given["name"]
    if isinstance(given, str):
        return task_named(given, language=language)
    if not isinstance(given, Mapping):
        raise InputError(f"A task is a JSON object, or one of the names {', '.join(SHIPPED)}.")
    # So that a reply can be edited and sent back.
    values = {key: value for key, value in given.items() if key != "notes"}
    return checked_task(values, former_language=language)


@extend_schema(methods=["GET"], responses=TaskSerializer, tags=["task"])
@extend_schema(
    methods=["PUT"], request=NAME_OR_VALUE, responses=ChangedTaskSerializer, tags=["task"]
)
@api_view(["GET", "PUT"])
def task(request: Request, slug: str) -> Response:
    """What annotators are asked. A change that would alter what stored answers mean is a 409."""
    right = Right.MANAGE if request.method == "PUT" else Right.VISIT
    access = access_project(account_of(request), slug, right)
    project = access.project
    if request.method != "PUT":
        return Response(asdict(project.task))
    wanted = task_from(request.data, language=project.task.language)
    notes = change_task(project=project, task=wanted, actor=access.account)
    return Response(asdict(project.task) | {"notes": notes})
