"""Who can sign in, and with what. Secrets are stored only as digests."""

import unicodedata
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy

from annotation import world
from annotation.limits import NAME_CHARACTERS


def fold_name(name: str) -> str:
    """The same for all spellings of a name that differ only in case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def known_to_field() -> "models.JSONField":
    return models.JSONField(default=list, help_text="The ids of the admins who may know it.")


class AccountManager(BaseUserManager["Account"]):
    def namesakes(self, name: str) -> "models.QuerySet[Account]":
        return self.filter(folded_name=fold_name(name))

    def named(self, name: str) -> "Account | None":
        """In any spelling. Of accounts that differ only in that, each answers to its own."""
        found = list(self.namesakes(name))
        if len(found) > 1:
            found = [one for one in found if one.username == Account.normalize_username(name)]
        return found[0] if found else None

    def get_by_natural_key(self, username: str | None) -> "Account":
        if account := self.named(username or ""):
            return account
        raise Account.DoesNotExist


class Account(AbstractBaseUser):
    username = models.CharField(
        gettext_lazy("name"),
        max_length=NAME_CHARACTERS,
        unique=True,
        validators=[
            UnicodeUsernameValidator(
                message=gettext_lazy("A name has only letters, digits and @ . + - _")
            )
        ],
    )
    folded_name = models.TextField(default="", editable=False)
    namesake = models.PositiveIntegerField(
        default=0, help_text="Numbers the accounts that release 0.1.0 let share a folded name."
    )
    known_to = known_to_field()
    has_lent_password = models.BooleanField(
        default=False, help_text="The password is still the one chosen at an admin's link."
    )
    lent_passwords = models.JSONField(
        default=list, help_text="The hashes of earlier passwords that were chosen at such a link."
    )
    passwords_set = models.PositiveIntegerField(
        default=0, help_text="Unlike the hash, it changes only with the password."
    )
    is_active = models.BooleanField(default=True)
    is_site_admin = models.BooleanField(default=False, help_text="An admin of every project.")
    created_at = models.DateTimeField(default=world.now)

    objects = AccountManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["folded_name", "namesake"], name="account_name_once")
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold_name(self.username)
        super().save(*args, **kwargs)


class Token(models.Model):
    """A bearer token for the API."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens")
    known_to = known_to_field()
    name = models.CharField(max_length=100, blank=True, help_text="What it is for.")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"token of {self.account}"


class AccessLink(models.Model):
    """A secret address that lets its holder in."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first_admin"
        PASSWORD = "password"
        DEMO = "demo"

    purpose = models.CharField(max_length=20, choices=Purpose)
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="links")
    known_to = known_to_field()
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.purpose} link"


class Attempt(models.Model):
    """A recent try at getting in, counted against a keyed hash of who tried or of the name."""

    digest = models.CharField(max_length=32)
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["digest", "created_at"], name="attempt_by_digest")]

    def __str__(self) -> str:
        return f"attempt {self.pk}"
