from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import reverse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from annotation.api.base import Resource, parse
from annotation.models import Audience
from annotation.people.access import Right, access_project
from annotation.tables import FORMATS
from labeljury.exports import ExportRequest, releases
from labeljury.models import Release

ZIP = "application/zip"


class ReleaseFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="In bytes.")
    sha256 = serializers.CharField()
    rows = serializers.IntegerField(allow_null=True, help_text="Of a table.")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    format = serializers.ChoiceField(FORMATS, source="file_format")
    files = ReleaseFileSerializer(many=True, help_text="All but the audio.")
    progress = serializers.SerializerMethodField(help_text="While it is freezing.")
    download_url = serializers.SerializerMethodField(help_text="Once it is ready.")
    creators = serializers.ListField(child=serializers.CharField(), help_text="People's names.")
    organisations = serializers.ListField(child=serializers.CharField())
    missing = serializers.SerializerMethodField(
        help_text="The fields that Croissant requires and this release lacks."
    )

    class Meta:
        model = Release
        exclude = ("project", "author", "key", "file_format")

    def get_progress(self, release: Release) -> str:
        return releases.progress_of(release)

    def get_missing(self, release: Release) -> list[str]:
        return releases.request_of(release).missing

    def get_download_url(self, release: Release) -> str | None:
        if release.state != Release.State.READY:
            return None
        return reverse("api-releases-download", args=[release.project.slug, release.pk])


class NewReleaseSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    format = serializers.ChoiceField(FORMATS, source="file_format", default="csv")
    batch = serializers.CharField(default="", allow_blank=True, help_text="A batch's name.")
    audience = serializers.ChoiceField(Audience.choices, default="", allow_blank=True)
    audio = serializers.BooleanField(default=False)
    splits = serializers.BooleanField(
        default=False, help_text="Train, dev and test, by topic or speech."
    )
    pay = serializers.BooleanField(
        default=False,
        help_text="The card reports pay, and the release is for admins alone.",
    )
    licence = serializers.CharField(default="", allow_blank=True, help_text="Such as cc-by-4.0.")
    licence_url = serializers.CharField(
        default="", allow_blank=True, help_text="Of its text, unless it is a well-known licence."
    )
    creators = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="People's names."
    )
    organisations = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Those among its creators."
    )
    url = serializers.CharField(default="", allow_blank=True, help_text="The dataset's own page.")
    published = serializers.DateField(default=None, allow_null=True)


class Releases(ListModelMixin, RetrieveModelMixin, Resource):
    """Named exports that never change. They hold pseudonyms only."""

    model = Release
    rights = (Right.READ, Right.READ)
    serializer_class = ReleaseSerializer
    filterset_fields = ("name", "state")

    def rows(self) -> QuerySet[Release]:
        return releases.visible_releases(self.access).order_by("pk")

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may accept nothing but a zip file, and errors are still JSON.
        return super().perform_content_negotiation(request, force or self.action == "download")

    @extend_schema(request=NewReleaseSerializer, responses={202: ReleaseSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Start freezing. Read the release until its state is `ready` or `failed`.

        With `creators`, `organisations`, `url` or `published`, it is for publishing, and needs a
        licence, a creator, a URL and a date. All but the date default to those of the last such
        release. Without any of the four it is a working copy, and `missing` says what it lacks.
        """
        options = parse(request, NewReleaseSerializer)
        release = releases.start_release(
            project=self.access.project,
            name=options.pop("name"),
            request=ExportRequest(**options),
            actor=self.access.account,
        )
        return self.reply(release, 202)

    @extend_schema(responses={(200, ZIP): bytes})
    @action(detail=True)
    def download(self, request: Request, **route: Any) -> HttpResponseBase:
        """The archive. `Range` resumes a download."""
        release = self.get_object()
        headers = [
            ("Content-Type", ZIP),
            ("Content-Disposition", content_disposition_header(True, release.download_name)),
            ("Accept-Ranges", "bytes"),
            ("Cache-Control", "private, no-cache"),
        ]
        file = StaticFile(str(releases.archive_of(release)), headers)
        response: HttpResponseBase = WhiteNoiseMiddleware.serve(file, request)
        return response

    def destroy(self, request: Request, slug: str, **route: Any) -> Response:
        """For admins."""
        access = access_project(self.access.account, slug, Right.MANAGE)
        releases.delete_release(release=self.get_object(), actor=access.account)
        return Response(status=204)
