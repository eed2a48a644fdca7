from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import parse
from annotation.errors import InputError
from annotation.people.access import account_of
from annotation.people.accounts import lenders_of_token
from annotation.people.public_links import link_to
from labeljury.mail import mailboxes


class MailboxSerializer(serializers.Serializer[Any]):
    address = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=254,
        help_text="A new one is sent a link to confirm it. An empty one stops all mail.",
    )
    confirmed_at = serializers.DateTimeField(read_only=True, allow_null=True)
    digest = serializers.BooleanField(
        required=False, help_text="What needs you, in the projects that you run."
    )
    replies = serializers.BooleanField(required=False, help_text="When an admin replies to you.")
    new_work = serializers.BooleanField(required=False, help_text="When there is new work for you.")


@extend_schema(request=MailboxSerializer, responses=MailboxSerializer, tags=["mail"])
@api_view(["GET", "PATCH"])
def mailbox(request: Request) -> Response:
    """Your own address, and what you are told by mail."""
    account = account_of(request)
    # That admin could read the address, or put their own in its place for good.
    if lenders_of_token(request.auth):
        raise InputError("A token that an admin made for you cannot reach your mail. Sign in.")
    if request.method == "PATCH":
        changes = parse(request, MailboxSerializer, partial=True)
        mailboxes.save_mailbox(account=account, site=link_to(request, "/"), **changes)
    return Response(MailboxSerializer(mailboxes.mailbox_of(account)).data)
