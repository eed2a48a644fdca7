from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource
from quality.models import Separation
from quality.scoring.separations import evidence_of, lift


class SeparationSerializer(serializers.ModelSerializer[Separation]):
    one = serializers.CharField(source="one.pseudonym")
    other = serializers.CharField(source="other.pseudonym")
    evidence = serializers.SerializerMethodField(help_text="As it stood at that time.")

    class Meta:
        model = Separation
        fields = ("id", "one", "other", "evidence", "created_at", "lifted_at")

    def get_evidence(self, separation: Separation) -> str:
        return evidence_of(separation)


class Separations(ListModelMixin, Resource):
    """Annotators, in twos, who were kept from each other's units for signs of copying."""

    model = Separation
    serializer_class = SeparationSerializer

    def rows(self) -> QuerySet[Separation]:
        rows = Separation.objects.filter(one__project=self.access.project)
        return rows.select_related("one", "other").order_by("pk")

    @extend_schema(request=None)
    @action(methods=["POST"], detail=True)
    def lift(self, request: Request, **route: Any) -> Response:
        """Let the two be given the same units again."""
        separation = self.get_object()
        lift(separation=separation, actor=self.access.account)
        return self.reply(separation)
