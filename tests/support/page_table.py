"""Every page that an admin can open, from the URL table, so that a new page is tested at once."""

from django.urls import URLPattern, get_resolver, reverse

from aggregation.models import Ruling
from annotation.models import KnownAnswer, Unit
from quality.models import Score

# Each of these needs a secret or another person, and has tests of its own.
NOT_FOR_AN_ADMIN = {
    *("enter", "join", "sign-up", "confirm-mail", "stop-mail"),
    *("assignment", "amend", "amend-last", "corrections", "skip"),
    *("study-link", "study-end", "study-exit"),
}
NOT_PAGES = {"audio", "health", "home", "payout-file", "task-file"}
ONLY_OF_BUTTONS = [
    *("announcement_id", "spot_check_id", "feedback_id"),
    *("invitation_id", "token_id", "separation_id"),
]


def examples_in(project):
    """A value for each argument of a route. A route with a new argument needs one here."""
    unit = Unit.objects.filter(batch__project=project, batch__audience="crowd").earliest("pk")
    scores = Score.objects.filter(member__project=project, audience="crowd")
    busiest = scores.order_by("-units", "member").values("member__pseudonym")[0]
    return {
        "slug": project.slug,
        "audience": "crowd",
        "batch_id": unit.batch_id,
        "unit_id": unit.pk,
        "speech_id": unit.speech_id,
        "pseudonym": busiest["member__pseudonym"],
        "test_id": KnownAnswer.objects.filter(speech__project=project).earliest("pk").pk,
        "upload_id": project.uploads.latest("pk").pk,
        "release_id": project.releases.earliest("pk").pk,
        "ask_id": project.asked_models.get().asks.earliest("pk").pk,
        "pair_id": Ruling.objects.filter(pair__speech__project=project).earliest("pk").pair_id,
        "sampled_id": project.spot_checks.get().sample.earliest("pk").pk,
        "correction_id": project.text_corrections.earliest("pk").pk,
        "round_id": project.bonus_rounds.get().pk,
        "payout_id": project.payouts.earliest("pk").pk,
        "study_id": project.studies.earliest("pk").pk,
        **dict.fromkeys(ONLY_OF_BUTTONS, 0),
    }


def routes(patterns=None, inherited=()):
    """The name of each route outside the API, with the names of its arguments."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLPattern):
            if str(entry.pattern) != "api/v1/":
                yield from routes(entry.url_patterns, arguments)
        elif entry.name not in NOT_FOR_AN_ADMIN | NOT_PAGES:
            yield entry.name, arguments


def pages_of(project, client):
    """Route -> path. Without a batch, only the pages that need no object of the project.

    `client` is signed in as the admin. It tells pages from buttons, which refuse a GET.
    """
    is_empty = not project.batches.exists()
    examples = {"slug": project.slug} if is_empty else examples_in(project)
    pages = {"api-docs": reverse("api-docs")}
    for name, arguments in routes():
        missing = set(arguments) - set(examples)
        assert is_empty or not missing, f"{name} needs an example of {missing} in {__file__}"
        if not missing:
            path = reverse(name, kwargs={argument: examples[argument] for argument in arguments})
            status = client.get(path).status_code
            assert status in (200, 405), f"{path} answers {status}"
            if status == 200:
                pages[name] = path
    return pages
