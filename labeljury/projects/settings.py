"""A project's settings, as the command line, the console and the API present and check them."""

import difflib
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from babel.numbers import is_currency
from django.db.models import BooleanField

from aggregation.rules import METHODS
from annotation.currencies import exactly
from annotation.db.validation import check_decimals, check_fields
from annotation.errors import InputError
from annotation.models import Project
from annotation.people.addresses import parse_networks
from annotation.task.definition import ALL_LABELS, Task
from quality.models import Policy

GROUPS = {
    "Project": {
        "title": "The name that members see.",
        "open_sign_up": "Anyone who knows the project's address may join as an annotator.",
    },
    "Units": {
        "labels": "three: annotators choose among all the labels. binary: only positive or not.",
        "max_claims": "Claims in a unit, hidden tests included.",
        "hidden_tests": "Hidden tests in a unit, from 0 to 2.",
        "evidence": "Annotators may mark the sentences that their answer rests on.",
        "lease_minutes": "How long an idle annotator keeps a unit.",
    },
    "Labels": {
        "method": "The rule that turns votes into labels.",
        "tolerance": "For greedy-consensus: how many locked pairs an annotator may disagree with.",
        "advice": "Weigh language models' answers beside the votes, as far as the votes show that "
        "they deserve it. Levels, tests and pay never depend on them.",
    },
    "Test questions": {
        "quiz_units": "Test questions in the entry quiz.",
        "test_unit_share": "After the quiz, the chance that a new speech is a test question.",
        "min_test_accuracy": "Under this share of right claims, an annotator loses access.",
    },
    "Levels": {
        "policy": "calibrated weighs the evidence, paper uses fixed thresholds, off only measures.",
        "min_units": "An annotator is pending until they have submitted this many.",
        "min_seconds": (
            "The least time in which a unit can be read and judged. Left empty, it "
            "follows the unit's length, or is 60 under the paper policy. 0 pauses nobody."
        ),
        "min_sentence_seconds": "The least time for each question of a sentence-level unit.",
        "min_accept_rate": "The least share of answers that are positive.",
        "max_accept_rate": "The greatest share of answers that are positive.",
        "min_kappa": "Agreement under this is low quality.",
        "max_kappa": "For the paper policy: agreement with one peer over this is copying.",
        "max_test_failure": "The greatest share of tests answered wrongly.",
        "min_peers": "Peers needed for a kappa.",
        "peer_overlap": "A peer shares more than this many answers.",
        "exempt_networks": "Networks whose addresses never count as shared, comma-separated.",
    },
    "Channel": {
        "auto_promote": "Promote the candidates who meet the next two, without asking.",
        "promote_min_units": "Units of crowd work needed for that.",
        "promote_min_kappa": "Kappa with the consensus needed for that.",
        "watch_tests": "How many of a member's latest hidden tests are watched; 0 for none.",
        "watch_failures": "Failing this many of them suspends the member.",
    },
    "Pay": {
        "currency": "Of every amount, such as USD or JPY. It is fixed once money is earned in it.",
        "min_hourly_wage": "The console warns when the median annotator earns less in an hour.",
    },
}
HELP = {key: text for group in GROUPS.values() for key, text in group.items()}
KEYS = tuple(HELP)
CHOICES = {"policy": tuple(Policy.values), "method": METHODS}
AUTOMATIC = "auto"
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def why_meaningless(key: str, task: Task) -> str:
    """Empty for a setting that has a meaning under the task."""
    if key == "labels" and not task.has_papers_labels:
        return "only the labels of the claims task can be merged. Change the task's labels instead"
    if key in ("min_accept_rate", "max_accept_rate") and not task.has_positive:
        return "it has no positive label, so there is no accept rate"
    if key == "min_sentence_seconds" and task.absent_key is None:
        return "sentence-level units need exactly one label that is not positive"
    return ""


def keys_under(task: Task) -> tuple[str, ...]:
    """The settings to offer."""
    return tuple(key for key in KEYS if not why_meaningless(key, task))


def limits_on_tests(task: Task) -> dict[str, float]:
    """The defaults. Each lies as far from the chance of a right guess as it does on two sides.

    A test with five answers is harder to pass for everyone, and a guesser passes one in five.
    """
    harder_by = Fraction(1, 2) - Fraction(1, task.n_sides)
    # Rounded down, since a `max_test_failure` above a guesser's share lets guessers pass.
    points = math.floor(100 * harder_by) / 100
    return {
        "min_test_accuracy": round(Project.min_test_accuracy.field.default - points, 2),
        "max_test_failure": round(Project.max_test_failure.field.default + points, 2),
        "watch_failures": Project.watch_failures.field.default
        + round(Project.watch_tests.field.default * harder_by),
    }


def adopt_task(project: Project, task: Task) -> None:
    """Unsaved. The limits on tests follow the task, unless an admin has chosen their own."""
    before, after = limits_on_tests(project.task), limits_on_tests(task)
    if project.watch_tests != Project.watch_tests.field.default:
        del after["watch_failures"]
    for key, value in after.items():
        if getattr(project, key) == before[key]:
            setattr(project, key, value)
    project.task = task
    # The label set is the one setting that would still act where it has no meaning.
    if why_meaningless("labels", task):
        project.labels = ALL_LABELS


def setting_of(project: Project, key: str) -> object:
    value = getattr(project, key, None)
    return exactly(value, project.currency) if isinstance(value, Decimal) else value


def spell(value: object) -> str:
    """A value as it is typed on the command line."""
    if value is None:
        return AUTOMATIC
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def apply_settings(project: Project, settings: Mapping[str, object]) -> None:
    """Convert the values onto the project, unsaved, or raise `InputError`."""
    currency, floor = project.currency, project.min_hourly_wage
    before = {key: getattr(project, key) for key in KEYS}
    for key, value in settings.items():
        if key not in KEYS:
            guess = difflib.get_close_matches(key, KEYS, n=1)
            hint = f"Did you mean {guess[0]}? " if guess else ""
            offered = ", ".join(keys_under(project.task))
            raise InputError(f'"{key}" is not a setting. {hint}Settings: {offered}.')
        field = Project._meta.get_field(key)
        if isinstance(field, BooleanField):
            value = BOOLEANS.get(str(value).lower(), value)
        elif field.null and str(value).lower() in ("", AUTOMATIC):
            value = None
        setattr(project, key, value)
    check_fields(project, settings)
    _refuse_meaningless(project, before)

    for key, given in settings.items():
        value = getattr(project, key)
        if key in CHOICES and value not in CHOICES[key]:
            raise InputError(f'{key}="{given}": Choose one of {", ".join(CHOICES[key])}.')
        if isinstance(value, float) and math.isnan(value):
            raise InputError(f'{key}="{given}": Give a number.')
    _check_together(project)
    # Only what changes, so that a stored code or fraction keeps no other setting from being saved.
    if project.currency != currency and not is_currency(project.currency):
        raise InputError(
            f'currency="{project.currency}": No currency has this code. '
            "Give one from ISO 4217, such as USD, EUR or JPY."
        )
    if (project.currency, project.min_hourly_wage) != (currency, floor):
        check_decimals(project.min_hourly_wage, project.currency, name="min_hourly_wage")


def _refuse_meaningless(project: Project, before: Mapping[str, object]) -> None:
    for key, former in before.items():
        if getattr(project, key) != former and (reason := why_meaningless(key, project.task)):
            raise InputError(f"{key} has no meaning under this project's task: {reason}.")


def _check_together(project: Project) -> None:
    try:
        parse_networks(project.exempt_networks)
    except ValueError as error:
        raise InputError(f"exempt_networks takes networks, comma-separated: {error}.") from None
    if project.max_claims <= project.hidden_tests:
        raise InputError("max_claims includes the hidden tests, so it must be above hidden_tests.")
    if project.min_accept_rate > project.max_accept_rate:
        raise InputError("min_accept_rate cannot be above max_accept_rate.")
    if 0 < project.watch_tests < project.watch_failures:
        raise InputError("watch_failures cannot be above watch_tests.")
