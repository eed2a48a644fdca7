"""The language that we speak to annotators, and how it writes numbers and dates.

Everything is in English until `speak` is called, which lasts to the end of the request.
"""

from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from babel.dates import format_date
from babel.numbers import format_decimal, format_percent
from django.conf import settings
from django.utils import translation

ENGLISH = "en"


@lru_cache(maxsize=256)
def page_language(language: str) -> str:
    """The translation that serves a task's language: `de` for `de-AT`, or else English."""
    base = language.replace("_", "-").partition("-")[0].lower()
    return base if base in dict(settings.LANGUAGES) else ENGLISH


def speak(language: str) -> None:
    """Only within a request, whose middleware goes back to English."""
    translation.activate(page_language(language))


def speaking(language: str) -> translation.override:
    """For a mail, or for an admin's look at an annotator's page."""
    return translation.override(page_language(language))


def written_amount(amount: Decimal) -> str:
    """With exactly the decimals that it has."""
    decimals = f"{amount:f}".partition(".")[2]
    pattern = f"#,##0.{'0' * len(decimals)}".removesuffix(".")
    return format_decimal(amount or abs(amount), pattern, locale=_locale())


def written_share(share: float | Decimal) -> str:
    return format_percent(Decimal(f"{share:.0%}"[:-1]) / 100, locale=_locale())


def written_day(time: datetime) -> str:
    pattern = "d MMMM y" if _locale() == ENGLISH else "long"
    return format_date(time, pattern, locale=_locale())


def written_moment(time: datetime) -> str:
    pattern = "y-MM-dd" if _locale() == ENGLISH else "medium"
    return f"{format_date(time, pattern, locale=_locale())} {time:%H:%M}"


def _locale() -> str:
    return translation.to_locale(translation.get_language() or ENGLISH)
