from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import parse
from annotation.models import Project
from annotation.people.access import Right, access_project, account_of
from labeljury.console.needs import listing
from labeljury.console.needs.need import Survey, Urgency


class NeedSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="It changes when the line has something new to say.")
    kind = serializers.CharField(help_text="Such as `budget_spent` or `appeals`.")
    urgency = serializers.ChoiceField(Urgency.choices)
    text = serializers.CharField()
    remedy = serializers.CharField(help_text="What to do at `url`.")
    url = serializers.CharField(help_text="The path of a page of the console.")
    may_be_dismissed = serializers.BooleanField()


class NeedsSerializer(serializers.Serializer[Any]):
    results = NeedSerializer(many=True)


class DismissalSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()


def _reply(project: Project) -> Response:
    return Response(NeedsSerializer({"results": listing.needs_of(Survey(project))}).data)


@extend_schema(responses=NeedsSerializer)
@api_view(["GET"])
def needs(request: Request, slug: str) -> Response:
    """What needs an admin, the most urgent first."""
    return _reply(access_project(account_of(request), slug, Right.MANAGE).project)


@extend_schema(request=DismissalSerializer, responses=NeedsSerializer)
@api_view(["POST"])
def dismiss(request: Request, slug: str) -> Response:
    """Take a line off the list until it has something new to say."""
    access = access_project(account_of(request), slug, Right.MANAGE)
    need_id = parse(request, DismissalSerializer)["id"]
    listing.dismiss(project=access.project, need_id=need_id, actor=access.account)
    return _reply(access.project)
