from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.api.parsers import CarefulJSONParser
from annotation.errors import InputError
from annotation.loading import uploads
from annotation.models import Audience, Upload
from annotation.people.access import Right, upload_kinds, visible_uploads


class TextDifferenceSerializer(serializers.Serializer[Any]):
    of = serializers.CharField(help_text="Which text, in words.")
    start = serializers.CharField(help_text="The words that lead up to the change.")
    before = serializers.CharField()
    after = serializers.CharField()
    end = serializers.CharField(help_text="The words that follow it.")


class UploadCorrectionsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    texts = TextDifferenceSerializer(many=True, help_text=f"The first {uploads.FAULTS_KEPT}.")
    if_judged_again = serializers.ListField(child=serializers.CharField())
    if_answers_stand = serializers.ListField(child=serializers.CharField())


class UploadSerializer(serializers.ModelSerializer[Upload]):
    header = serializers.ListField(child=serializers.CharField())
    first_rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    columns = serializers.DictField(child=serializers.CharField(), help_text="Ours -> the file's.")
    inner_columns = serializers.ListField(
        child=serializers.CharField(),
        allow_null=True,
        help_text="Those that can be read from inside its JSON, such as `meta.id`.",
    )
    keep = serializers.ListField(child=serializers.CharField(), allow_null=True)
    faults = serializers.ListField(child=serializers.CharField())
    warnings = serializers.ListField(child=serializers.CharField())
    corrections = UploadCorrectionsSerializer(
        allow_null=True,
        help_text="What `replace` would do, if the load was refused only for lack of it.",
    )
    progress = serializers.SerializerMethodField(help_text="While it is loading.")

    class Meta:
        model = Upload
        exclude = ("project", "author", "key")

    def get_progress(self, upload: Upload) -> str:
        job = uploads.job_of(upload) if upload.state == Upload.State.LOADING else None
        return job.progress if job else ""


class EncodingSerializer(serializers.Serializer[Any]):
    encoding = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="Of a text table, such as `cp1251`. Without it, it is guessed.",
    )


class FilesSerializer(EncodingSerializer):
    kind = serializers.ChoiceField(Upload.Kind.choices)
    file = serializers.FileField(
        required=False,
        help_text="The table. Or, for speeches, each of their WebVTT, SRT, audio or zip files.",
    )
    audio = serializers.ListField(
        child=serializers.FileField(),
        required=False,
        help_text="Recordings, and their transcripts.",
    )


class LoadSerializer(serializers.Serializer[Any]):
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Ours -> the file's, where they were not recognised. `meta.id` reaches into "
        "JSON, `A+B` joins columns, and an empty name says that the file has no such column.",
    )
    keep = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The file's own columns, for exports. Annotators see only those in `columns`.",
    )
    audience = serializers.ChoiceField(Audience.choices, required=False, help_text="Of votes.")
    replace = serializers.BooleanField(
        required=False, help_text="Correct texts that annotators have seen, and judge them again."
    )
    answers_stand = serializers.BooleanField(
        required=False, help_text="With `replace`: keep their answers, as after a typo."
    )


class Uploads(ListModelMixin, RetrieveModelMixin, Resource):
    """Files on their way into the project. A researcher may load only a model's answers."""

    model = Upload
    rights = (Right.READ, Right.READ)
    serializer_class = UploadSerializer
    filterset_fields = ("kind", "state")
    parser_classes = (MultiPartParser,)

    def rows(self) -> QuerySet[Upload]:
        return visible_uploads(self.access).order_by("pk")

    @extend_schema(request=FilesSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Send files, and get a preview. Nothing is loaded yet."""
        files = parse(request, FilesSerializer)
        files["file"] = request.FILES.getlist("file")
        if files["kind"] not in upload_kinds(self.access):
            raise InputError(f"Only an admin can upload {files['kind']}.")
        upload = uploads.receive(project=self.access.project, author=self.access.account, **files)
        return self.reply(upload, 201)

    @extend_schema(request=EncodingSerializer)
    @action(methods=["POST"], detail=True, parser_classes=[CarefulJSONParser])
    def preview(self, request: Request, **route: Any) -> Response:
        """Read the table again in another encoding, which the load will then use."""
        upload = self.get_object()
        uploads.preview_again(upload=upload, **parse(request, EncodingSerializer))
        return self.reply(upload)

    @extend_schema(request=LoadSerializer, responses={202: UploadSerializer})
    @action(methods=["POST"], detail=True, parser_classes=[CarefulJSONParser])
    def load(self, request: Request, **route: Any) -> Response:
        """Start loading. Read the upload until its state is `loaded` or `refused`."""
        upload = self.get_object()
        uploads.start_loading(upload=upload, **parse(request, LoadSerializer))
        return self.reply(upload, 202)
