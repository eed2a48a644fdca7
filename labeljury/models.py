import uuid
from pathlib import Path

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import OuterRef, Q

from annotation import world
from annotation.limits import NAME_CHARACTERS
from annotation.models import Account, Audience, Pair, Project, Reference

FORMAT_CAPTIONS = {"csv": "CSV", "jsonl": "JSON Lines", "parquet": "Parquet"}
RELEASE_NAME = RegexValidator(
    r"^[A-Za-z0-9][A-Za-z0-9._-]*\Z",
    "Use letters, digits, dots, hyphens and underscores, as in v1.0.",
)


class StageRun(models.Model):
    """The last time that a stage of a project's refresh published, and what it had read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="stage_runs", db_index=False)
    stage = models.CharField(max_length=20)
    number = models.PositiveBigIntegerField(help_text="How often it has published.")
    inputs = models.JSONField(help_text="The version of each input, by name.")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "stage"], name="stage_run_once")]

    def __str__(self) -> str:
        return f"{self.stage} of {self.finished_at:%Y-%m-%d %H:%M:%S}"


class StoredSummary(models.Model):
    """The figures of a project's overview. Derived: it can be rebuilt."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    figures = models.JSONField(help_text="A `summary.Summary`.")
    finished_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"summary of {self.finished_at:%Y-%m-%d %H:%M:%S}"


class StoredModelFigures(models.Model):
    """How a project's language models compare with its people. Derived: it can be rebuilt."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    figures = models.JSONField(help_text="A `model_reports.ModelFigures`.")

    def __str__(self) -> str:
        return f"figures of the models of {self.project}"


class FreedPairs(models.Model):
    """How many pairs a project's ended batches have left unfinished. Derived: it can be rebuilt."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    version = models.JSONField(help_text="Of all that the count depends on.")
    pairs = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.pairs} freed pairs"


class TableBlock(models.Model):
    """Some rows of a table that the last refresh worked out. Derived: it can be rebuilt."""

    class Table(models.TextChoices):
        LABELS = "labels"
        SENTENCES = "sentences"
        ADVICE = "advice"

    project = models.ForeignKey(Project, models.CASCADE, related_name="table_blocks")
    table = models.CharField(max_length=20, choices=Table)
    rows = models.BinaryField(help_text="An Arrow stream.")

    def __str__(self) -> str:
        return f"block of {self.table}"


class LastSweep(models.Model):
    """One row, which says when a worker last looked for work."""

    ran_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"sweep of {self.ran_at:%Y-%m-%d %H:%M:%S}"


class Release(models.Model):
    """An export, kept under a name as one archive. Once it is ready, nothing changes it."""

    class State(models.TextChoices):
        FREEZING = "freezing"
        READY = "ready"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    name = models.CharField(max_length=50, validators=[RELEASE_NAME])
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Names its folder.")
    state = models.CharField(max_length=10, choices=State, default=State.FREEZING)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=world.now)

    file_format = models.CharField("format", max_length=10, choices=FORMAT_CAPTIONS)
    batch = models.CharField(max_length=100, blank=True, help_text="Its name, if limited to one.")
    audience = models.CharField(max_length=10, choices=Audience, blank=True)
    audio = models.BooleanField(default=False)
    splits = models.BooleanField(default=False)
    pay = models.BooleanField(default=False, help_text="Its card reports pay, so it is for admins.")
    licence = models.TextField(blank=True)
    licence_url = models.TextField(blank=True)
    creators = models.JSONField(default=list, help_text="People's names.")
    organisations = models.JSONField(default=list, help_text="Their names.")
    url = models.TextField(blank=True, help_text="Where the dataset is published.")
    published = models.DateField(null=True)

    frozen_at = models.DateTimeField(null=True)
    files = models.JSONField(default=list, help_text="Each `exports.files.File` but the audio.")
    size = models.PositiveBigIntegerField(null=True, help_text="Of the archive, in bytes.")
    sha256 = models.CharField(max_length=64, blank=True, help_text="Of the archive.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="release_name_once")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def folder(self) -> Path:
        return Path(settings.RELEASE_DIR) / self.key.hex

    @property
    def archive(self) -> Path:
        return self.folder / f"{self.sha256}.zip"

    @property
    def download_name(self) -> str:
        return f"{self.project.slug}-{self.name}.zip"


class Dismissal(models.Model):
    """Something that an admin has seen on the list of what needs them, and taken off it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    mark = models.TextField(help_text="The kind of line, and one of its subjects.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "mark"], name="dismissal_once")]

    def __str__(self) -> str:
        return self.mark


class MailboxQuerySet(models.QuerySet["Mailbox"]):
    def outlived(self) -> "MailboxQuerySet":
        """Those given under a password that an admin may have known, and that has changed."""
        return self.filter(lent_password__lt=models.F("account__passwords_set"))

    def in_project(self, project: int | OuterRef) -> "MailboxQuerySet":
        """Of those who can open it now."""
        belongs = Q(
            account__memberships__project=project,
            account__memberships__is_active=True,
            account__memberships__awaits_link=False,
        )
        running = Q(account__is_site_admin=True)
        theirs = self.exclude(pk__in=self.outlived().values("pk"))
        return theirs.filter(belongs | running, account__is_active=True).distinct()


class Mailbox(models.Model):
    """Where an account's mail goes, and what it is told. Only its owner ever sees the address."""

    account = models.OneToOneField(Account, models.CASCADE, related_name="+")
    address = models.EmailField()
    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="New for each address.")
    site = models.TextField(help_text="The origin at which the address was given.")
    lent_password = models.PositiveIntegerField(
        null=True,
        help_text="The account's `passwords_set`, if an admin may have given the address.",
    )
    asked_at = models.DateTimeField(help_text="When its owner last asked for a link to confirm it.")
    awaits_link = models.BooleanField(default=True, help_text="That link has yet to be sent.")
    confirmed_at = models.DateTimeField(null=True)
    refused_at = models.DateTimeField(null=True, help_text="By the mail server, at the last try.")
    digest = models.BooleanField(default=True)
    replies = models.BooleanField(default=True)
    new_work = models.BooleanField(default=True)

    objects = MailboxQuerySet.as_manager()

    def __str__(self) -> str:
        return f"mailbox of {self.account}"


class Told(models.Model):
    """What a mailbox has been told of a project, and is still true."""

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="+", db_index=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    marks = models.JSONField(default=list)
    mailed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mailbox", "project"], name="told_once")]

    def __str__(self) -> str:
        return f"news for {self.mailbox}"


class Outcome(models.TextChoices):
    """What came of asking a model about a pair."""

    ANSWERED = "answered", "answered"
    REFUSED = "refused", "refused"
    CUT_SHORT = "cut_short", "cut short"
    NOT_A_LABEL = "not_a_label", "not a label"
    TOO_LONG = "too_long", "too long for the model"
    FAILED = "failed", "failed at the server"


class AskedModel(models.Model):
    """A language model under one version of a project's prompt."""

    project = models.ForeignKey(
        Project, models.CASCADE, related_name="asked_models", db_index=False
    )
    name = models.CharField(max_length=NAME_CHARACTERS, help_text="As its server knows it.")
    prompt_version = models.CharField(max_length=16)
    instructions = models.TextField(help_text="The prompt, apart from the speech and its claims.")
    reference = models.OneToOneField(
        Reference,
        models.CASCADE,
        null=True,
        related_name="asked",
        help_text="Once it has answered.",
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name", "prompt_version"], name="asked_model_once"
            )
        ]

    def __str__(self) -> str:
        return self.name


class AskedPair(models.Model):
    """The last time that a model was asked about a pair."""

    # The model had its chance at these, so they are asked again only on request.
    NO_ANSWER = (Outcome.REFUSED, Outcome.CUT_SHORT, Outcome.NOT_A_LABEL, Outcome.TOO_LONG)

    model = models.ForeignKey(AskedModel, models.CASCADE, related_name="pairs", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="+")
    outcome = models.CharField(max_length=12, choices=Outcome)
    text_version = models.PositiveIntegerField(help_text="The speech's, at the time.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "pair"], name="asked_pair_once")]

    def __str__(self) -> str:
        return self.outcome


class Ask(models.Model):
    """One run of requests to a model. To resume is to start another, which asks what is left."""

    class State(models.TextChoices):
        RUNNING = "running"
        STOPPING = "stopping"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    model = models.ForeignKey(AskedModel, models.CASCADE, related_name="asks")
    host = models.TextField(default="", help_text="That to which an admin agreed to send texts.")
    sample = models.PositiveIntegerField(null=True, help_text="In pairs. Empty for all of them.")
    retry = models.BooleanField(default=False, help_text="It also asks what got no answer before.")
    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    error = models.TextField(blank=True)
    runs = models.PositiveIntegerField(default=0, help_text="Tells one claim from the next.")
    lease_expires_at = models.DateTimeField()
    created_at = models.DateTimeField(default=world.now)
    finished_at = models.DateTimeField(null=True)

    requests = models.PositiveIntegerField()
    requests_done = models.PositiveIntegerField(default=0)
    outcomes = models.JSONField(default=dict, help_text="The number of pairs with each outcome.")
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    completion_tokens = models.PositiveBigIntegerField(default=0)
    served_by = models.TextField(blank=True, help_text="The model that the server says it used.")

    def __str__(self) -> str:
        return f"ask {self.pk}"

    @property
    def answered(self) -> int:
        return int(self.outcomes.get(Outcome.ANSWERED, 0))

    @property
    def unanswered(self) -> dict[str, int]:
        """The number of pairs for each reason, in words."""
        reasons = (one for one in Outcome if one != Outcome.ANSWERED and one in self.outcomes)
        return {reason.label: self.outcomes[reason] for reason in reasons}
