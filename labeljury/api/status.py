from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Job
from annotation.people.access import Right, access_project, account_of
from labeljury.console.status import status_of


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["kind", "state", "progress", "error", "created_at", "finished_at"]


class OneAddressSerializer(serializers.Serializer[Any]):
    sharing = serializers.IntegerField()
    annotators = serializers.IntegerField()


class StatusSerializer(serializers.Serializer[Any]):
    workers_are_running = serializers.BooleanField()
    workers_ran_at = serializers.DateTimeField(allow_null=True)
    free_bytes = serializers.IntegerField(help_text="On the data folder's disk.")
    failed_jobs = JobSerializer(many=True)
    unfinished_jobs = JobSerializer(many=True)
    has_unknown_proxy = serializers.BooleanField(
        help_text="The public URL is https and no proxy is trusted, so no addresses are recorded."
    )
    one_address = OneAddressSerializer(
        allow_null=True, help_text="Set when most recent annotators seem to have one address."
    )
    pending_recordings = serializers.IntegerField(help_text="Still to be checked or converted.")
    damaged_recordings = serializers.IntegerField(help_text="Annotators get only their text.")
    sends_mail = serializers.BooleanField(help_text="`LABELJURY_EMAIL_URL` is set.")
    mail_error = serializers.CharField(help_text="Empty unless the last try to send mail failed.")
    refused_addresses = serializers.IntegerField(help_text="By the mail server, at the last try.")


@extend_schema(responses=StatusSerializer)
@api_view(["GET"])
def status(request: Request, slug: str) -> Response:
    """The workers, this project's jobs and the disk, for a monitor to watch."""
    project = access_project(account_of(request), slug, Right.MANAGE).project
    return Response(StatusSerializer(status_of(project)).data)
