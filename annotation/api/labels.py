"""Labels in the API: strings that the project's task checks."""

from typing import Any, ClassVar

import django_filters
from django.db.models import QuerySet
from rest_framework import serializers

from annotation.task.definition import Task

HELP = "The key of one of the task's labels."


class LabelField(serializers.CharField):
    """It needs the `access` of a resource's serializer context."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"help_text": HELP, **options})

    def to_internal_value(self, data: Any) -> str:
        key, task = super().to_internal_value(data), self.context["access"].project.task
        if key not in task.answer_keys:
            raise serializers.ValidationError(_refusal(key, task))
        return key


class LabelFilter(django_filters.CharFilter):  # type: ignore[misc]
    def __init__(self, field_name: str) -> None:
        super().__init__(field_name, help_text=HELP)

    def filter(self, rows: QuerySet[Any], key: str) -> Any:
        task = self.parent.request.parser_context["view"].access.project.task
        if key and key not in task.answer_keys:
            name = next(name for name, of in self.parent.filters.items() if of is self)
            raise serializers.ValidationError({name: [_refusal(key, task)]})
        return super().filter(rows, key)


class WithPapersNames(serializers.Serializer[Any]):
    """The fields in `papers_names` are released names that only the paper's labels have."""

    papers_names: ClassVar[tuple[str, ...]]

    def to_representation(self, row: Any) -> dict[str, Any]:
        fields = super().to_representation(row)
        if self.context["access"].project.task.has_papers_labels:
            return fields
        return {name: value for name, value in fields.items() if name not in self.papers_names}


def _refusal(key: str, task: Task) -> str:
    return f'"{key}" is not a label of this project. Use {", ".join(task.answer_keys)}.'
