"""Taking back mistakes in speeches and claims. With `dry_run`, each only says what it would do."""

from collections.abc import Callable
from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.corrections import texts, withdrawing
from annotation.models import TextCorrection
from annotation.people.access import Right
from annotation.planning.effects import Effect
from annotation.serving.feedback import MAX_CHARACTERS
from labeljury.projects.unseen import delete_unseen


class TrialSerializer(serializers.Serializer[Any]):
    dry_run = serializers.BooleanField(default=False, help_text="Only say what would change.")


class TargetSerializer(TrialSerializer):
    speech_id = serializers.CharField()
    claim_id = serializers.CharField(required=False, help_text="Left out for the whole speech.")


class WithdrawalSerializer(TargetSerializer):
    speech_id = serializers.CharField(
        required=False, help_text="Left out for a claim of the list for every speech."
    )
    reason = serializers.CharField(
        default="", allow_blank=True, max_length=MAX_CHARACTERS, help_text="For the log."
    )


class VerdictOnAnswersSerializer(TrialSerializer):
    answers_stand = serializers.BooleanField(
        help_text="True for a typo. False has the pairs judged again."
    )


class NewTextSerializer(VerdictOnAnswersSerializer, TargetSerializer):
    text = serializers.CharField()


class EffectSerializer(serializers.Serializer[Any]):
    effect = serializers.ListField(
        source="lines", child=serializers.CharField(), help_text="What changes, in sentences."
    )


class TextCorrectionSerializer(serializers.ModelSerializer[TextCorrection]):
    speech_id = serializers.CharField(source="speech.key")
    claim_id = serializers.CharField(source="pair.claim_key", allow_null=True)

    class Meta:
        model = TextCorrection
        fields = (
            "id",
            "speech_id",
            "claim_id",
            "version",
            "part",
            "former_text",
            "text",
            "answers_stand",
            "created_at",
        )


class TextCorrectionFilters(django_filters.FilterSet):  # type: ignore[misc]
    speech_id = django_filters.CharFilter("speech__key")


class Corrections(ListModelMixin, Resource):
    """The corrections of speeches' and claims' texts, oldest first."""

    model = TextCorrection
    rights = (Right.READ, Right.MANAGE)
    serializer_class = TextCorrectionSerializer
    filterset_class = TextCorrectionFilters

    def rows(self) -> QuerySet[TextCorrection]:
        corrections = self.access.project.text_corrections.select_related("speech", "pair")
        return corrections.defer("speech__text", "speech__cues").order_by("pk")

    @extend_schema(request=NewTextSerializer, responses={200: EffectSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Correct a speech or a claim. Going back to a former text restores its answers."""
        return act_on_target(self, texts.correct_text, NewTextSerializer)

    @extend_schema(request=VerdictOnAnswersSerializer, responses=EffectSerializer)
    @action(methods=["POST"], detail=True)
    def reconsider(self, request: Request, **route: Any) -> Response:
        """Say otherwise than at the time whether the answers to the former text stand."""
        correction, asked = self.get_object(), parse(request, VerdictOnAnswersSerializer)
        effect = texts.reconsider(correction=correction, actor=self.access.account, **asked)
        return Response(EffectSerializer(effect).data)


class Withdrawing(Resource):
    """The actions that `Speeches` has on a speech, on one of its pairs, or on a list's claim."""

    @extend_schema(request=WithdrawalSerializer, responses=EffectSerializer)
    @action(methods=["POST"], detail=False)
    def withdraw(self, request: Request, slug: str) -> Response:
        """Take a speech or a claim out of the work and the results. Work and pay stay."""
        return act_on_target(self, withdrawing.withdraw, WithdrawalSerializer)

    @extend_schema(request=WithdrawalSerializer, responses=EffectSerializer)
    @action(methods=["POST"], detail=False)
    def restore(self, request: Request, slug: str) -> Response:
        """Put a withdrawn speech or claim back."""
        return act_on_target(self, withdrawing.restore, WithdrawalSerializer)

    @extend_schema(request=WithdrawalSerializer, responses=EffectSerializer)
    @action(methods=["POST"], detail=False, url_path="delete", url_name="delete")
    def delete_unseen(self, request: Request, slug: str) -> Response:
        """Delete a speech or a claim that nobody has seen."""
        return act_on_target(self, delete_unseen, WithdrawalSerializer)


def act_on_target(
    resource: Resource, act: Callable[..., Effect], serializer: type[TargetSerializer]
) -> Response:
    access, asked = resource.access, parse(resource.request, serializer)
    target = withdrawing.find_removable(
        project=access.project,
        speech_id=asked.pop("speech_id", None),
        claim_id=asked.pop("claim_id", None),
    )
    return Response(EffectSerializer(act(target=target, actor=access.account, **asked)).data)
