"""Sets up a project's studies, and its token for Prolific's API."""

from collections.abc import Mapping
from contextlib import nullcontext

from django.db.models import Count, Q, QuerySet
from django.urls import reverse

from annotation import log
from annotation.db.transactions import changing, despite_archive
from annotation.db.validation import check_fields
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import (
    Audience,
    Batch,
    ChannelGroup,
    Project,
    ProlificToken,
    Study,
    StudySession,
    Subject,
)
from annotation.prolific import connection
from annotation.prolific.client import Client, NotFoundError
from annotation.prolific.facts import fetch_facts, id_on_prolific
from annotation.prolific.rewards import is_in_another_currency
from annotation.prolific.tokens import store_token, token_of
from annotation.wording import plural

FIELDS = (
    "name",
    "units",
    "reward",
    "currency",
    "completed_code",
    "screened_out_code",
    "no_work_code",
    "no_consent_code",
    "prolific_id",
    "is_open",
    "allows_unverified",
)
# Prolific puts each participant's ids in place of the braces.
PARAMETERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def save_study(*, study: Study, values: Mapping[str, object], actor: Actor) -> None:
    """Make the study, or change it. Sessions under way keep their number of units."""
    project, is_new = study.project, study.pk is None
    changed = {name for name, value in values.items() if getattr(study, name) != value}
    for name, value in values.items():
        setattr(study, name, value)
    check_fields(study, FIELDS if is_new else values)
    # Before the lock, which must not wait on another server. Closing a study asks nothing.
    is_relinked = bool(changed & {"prolific_id", "currency"})
    facts = _try_study(study, values.get("currency")) if is_relinked else {}
    # An archived project may still need a study's currency for a payout.
    with nullcontext() if is_new else despite_archive(), changing(project, Subject.STUDIES):
        if not project.consent_version:
            raise InputError("Participants are asked for consent. Publish a consent text first.")
        if project.studies.filter(name=study.name).exclude(pk=study.pk).exists():
            raise InputError(f'There is already a study named "{study}". Choose another name.')
        if is_new and "allows_unverified" not in values:
            study.allows_unverified = not ProlificToken.objects.filter(project=project).exists()
        for name, value in facts.items():
            setattr(study, name, value)
        study.save(update_fields=None if is_new else {*values, *facts})
        if is_relinked:
            connection.check_soon(project.studies.filter(pk=study.pk))
        if is_new:
            log.record(project, actor, "Made a study", f"{study}: {plural(study.units, 'unit')}")
        elif values:
            log.record(project, actor, "Changed a study", f"{study}: {', '.join(values)}")


def _try_study(study: Study, typed_currency: object) -> dict[str, object]:
    """What Prolific says of it. If it cannot be asked yet, a later check asks."""
    token, _ = connection.token_state(study.project)
    if not token or not (prolific_id := id_on_prolific(study)):
        return {"workspace": ""}
    with connection.calling(study.project) as client:
        facts = fetch_facts(client, study, prolific_id, anew=True)
    if typed_currency and facts.get("currency", typed_currency) != typed_currency:
        raise InputError(
            f"On Prolific this study is in {facts['currency']}, not {typed_currency}. Choose that, "
            "or leave the currency empty."
        )
    return facts


def ask_for_check(study: Study) -> None:
    if not token_of(study.project):
        raise ConflictError("Checking needs Prolific's API. Enter a token first.")
    connection.check_soon(Study.objects.filter(pk=study.pk))


def path_of(study: Study) -> str:
    return reverse("study-link", args=[study.key])


def with_parameters(url: str) -> str:
    return f"{url}?{PARAMETERS}"


def studies_of(project: Project) -> QuerySet[Study]:
    """Newest first, with the numbers who `started` and who `completed`."""
    completed = Q(sessions__outcome=StudySession.Outcome.COMPLETED)
    return project.studies.order_by("-pk").annotate(
        started=Count("sessions"), completed=Count("sessions", filter=completed)
    )


def status_counts(study: Study) -> dict[str, int]:
    """How many of its submissions are in each state on Prolific, where any are."""
    counts = dict(study.sessions.values_list("status").annotate(Count("pk")))
    return {status: counts[status] for status in StudySession.Status.values if status in counts}


def warnings_about(study: Study) -> list[str]:
    found = (_about_links(study), _about_work(study), _about_currency(study), _about_codes(study))
    return [warning for warning in found if warning]


def _about_links(study: Study) -> str:
    token, why_lost = connection.token_state(study.project)
    if token or why_lost or not study.is_open:
        return why_lost
    if study.allows_unverified:
        return (
            "Links are not checked. Anyone who has this one can make up ids, and someone whose "
            "submission is returned or timed out can work on unpaid. A Prolific token stops both."
        )
    return "Nobody is let in until you enter a Prolific token, with which links are checked."


def _about_work(study: Study) -> str:
    batches = study.project.batches.filter(state=Batch.State.OPEN)
    quizzes = list(batches.filter(audience=Audience.CROWD).values_list("quiz_units", flat=True))
    if not quizzes and batches.filter(audience=Audience.CHANNEL).exists():
        return "Only the channel has an open batch, so other participants will find no work."
    if not quizzes:
        return "No batch is open to the crowd, so participants will find no work."
    if max(quizzes) >= study.units:
        return f"The entry quiz has {plural(max(quizzes), 'unit')}, which leaves none for work."
    return ""


def _about_currency(study: Study) -> str:
    if is_in_another_currency(study, study.project):
        return (
            f"This study is in {study.currency}, and the project in {study.project.currency}. "
            f"Prolific would read bonuses as {study.currency}, so no payout can be made for it, "
            "and its rewards are left out of the wage figures."
        )
    if not study.currency:
        return "The study's currency is not known. Choose it: Prolific reads bonuses in it."
    return ""


def _about_codes(study: Study) -> str:
    """A code is the same for everyone, and can be passed on."""
    waiting = study.sessions.filter(status=StudySession.Status.AWAITING_REVIEW)
    unfinished = waiting.filter(outcome="", member__units_left__gt=0).count()
    if not unfinished and not study.never_began:
        return ""
    return (
        f"Of the submissions that await review on Prolific, {unfinished:,} did not finish here, "
        f"and {study.never_began:,} declined or never began. Compare them with the participants "
        "here before you approve."
    )


@despite_archive()
def set_token(*, project: Project, secret: str, actor: Actor) -> None:
    """Store it once Prolific has accepted it. An empty secret removes the token."""
    secret = secret.strip()
    if len(secret) > 500 or not all("!" <= character <= "~" for character in secret):
        raise InputError("That is not an API token. Copy it from Prolific, without the word Token.")
    if secret:
        _try_token(project, Client(secret))
    with changing(project):
        store_token(project, secret)
        connection.check_soon(project.studies.all())
        connection.check_soon(ChannelGroup.objects.filter(project=project))
        log.record(
            project, actor, "Set the Prolific token" if secret else "Removed the Prolific token"
        )


def _try_token(project: Project, client: Client) -> None:
    client.try_token()
    for study in project.studies.filter(is_open=True).exclude(prolific_id="").order_by("pk"):
        try:
            client.study(study.prolific_id)
        except NotFoundError as error:
            raise InputError(
                f'{error} Use another token, or first correct or close the study "{study}".'
            ) from error
