from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.api.work_serializers import ProspectSerializer
from annotation.errors import ConflictError
from annotation.models import Member, Role
from annotation.models.projects import IN_CHANNEL
from annotation.people import members
from annotation.people.accounts import refuse_lent_token
from annotation.people.public_links import link_to
from annotation.serving import leasing, pace, skips


class MemberSerializer(serializers.ModelSerializer[Member]):
    class Meta:
        model = Member
        fields = (
            "pseudonym",
            "name",
            "role",
            "origin",
            "is_active",
            "awaits_link",
            "in_channel",
            "is_suspended",
            "is_paused",
            "consent_version",
            "joined_at",
            "erased_at",
        )
        read_only_fields = fields


class NewMemberSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    role = serializers.ChoiceField(Role.choices, default=None)
    existing = serializers.BooleanField(
        default=False, help_text="You mean the account that already has this name."
    )


class MemberChangeSerializer(serializers.Serializer[Any]):
    role = serializers.ChoiceField(Role.choices, required=False)
    is_active = serializers.BooleanField(required=False)
    keep_passwords = serializers.BooleanField(
        required=False,
        help_text="Trust a departing admin with the passwords that were chosen at their links.",
    )


class ReturnedSkipsSerializer(serializers.Serializer[Any]):
    returned = serializers.IntegerField()


class PasswordLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It works once, and is not shown again.")


class MemberTokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="It is not shown again.")


class MemberFilters(django_filters.FilterSet):  # type: ignore[misc]
    in_channel = django_filters.BooleanFilter(method="by_channel")

    class Meta:
        model = Member
        fields = ("name", "role", "is_active", "awaits_link", "is_suspended")

    def by_channel(self, rows: QuerySet[Member], name: str, is_in: bool) -> QuerySet[Member]:
        return rows.filter(IN_CHANNEL if is_in else ~IN_CHANNEL)


class Members(ListModelMixin, RetrieveModelMixin, Resource):
    """The project's members, each addressed by pseudonym."""

    model = Member
    serializer_class = MemberSerializer
    filterset_class = MemberFilters
    lookup_field = "pseudonym"
    lookup_value_converter = "slug"

    def rows(self) -> QuerySet[Member]:
        return self.access.project.members.order_by("pk")

    @extend_schema(request=NewMemberSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Add a member with a new account, or with `existing` the account of that name."""
        asked = parse(request, NewMemberSerializer)
        try:
            [member] = members.add_members(
                project=self.access.project,
                names=[asked.pop("name")],
                actor=self.access.account,
                **asked,
            )
        except members.ExistingAccountError as error:
            raise ConflictError(f'{error} If you mean that one, send "existing": true.') from None
        return self.reply(member, 201)

    @extend_schema(request=MemberChangeSerializer)
    def partial_update(self, request: Request, **route: Any) -> Response:
        """Change the role, or remove or restore the member. Their work stays."""
        member, changes = self.get_object(), parse(request, MemberChangeSerializer)
        members.change_member(member=member, actor=self.access.account, **changes)
        return self.reply(member)

    @extend_schema(responses=ProspectSerializer)
    @action(detail=True)
    def work(self, request: Request, **route: Any) -> Response:
        """Whether there is work for the member, and if not, what they are told."""
        prospect = leasing.look_for_work(self.get_object())
        reply: dict[str, str] = {"state": prospect.state}
        if prospect.reason:
            reply |= {"reason": prospect.reason, "message": prospect.reason.message}
        return Response(reply)

    @extend_schema(request=None)
    @action(methods=["POST"], detail=True)
    def resume(self, request: Request, **route: Any) -> Response:
        """End the pause of someone who submitted units too fast."""
        member = self.get_object()
        pace.resume(member=member, actor=self.access.account)
        return self.reply(member)

    @extend_schema(request=None, responses=ReturnedSkipsSerializer)
    @action(methods=["POST"], detail=True, url_path="return-skips")
    def return_skips(self, request: Request, **route: Any) -> Response:
        """Give back every skip that the member has used."""
        returned = skips.return_skips(member=self.get_object(), actor=self.access.account)
        return Response({"returned": returned})

    @extend_schema(request=None, responses={201: PasswordLinkSerializer})
    @action(methods=["POST"], detail=True, url_path="password-link")
    def password_link(self, request: Request, **route: Any) -> Response:
        """Make a link at which the member chooses a password."""
        refuse_lent_token(request.auth)
        path = members.password_link(member=self.get_object(), actor=self.access.account)
        return Response({"url": link_to(request, path)}, 201)

    @extend_schema(request=None, responses={201: MemberTokenSerializer})
    @action(methods=["POST"], detail=True)
    def token(self, request: Request, **route: Any) -> Response:
        """Make an API token for the member's account."""
        refuse_lent_token(request.auth)
        token = members.member_token(member=self.get_object(), actor=self.access.account)
        return Response({"token": token}, 201)
