"""Which languages there are, by the Unicode CLDR, and which of them pages are translated into."""

from babel import Locale
from babel.core import get_global, get_locale_identifier, parse_locale
from django.conf import settings

from annotation.errors import InputError
from annotation.languages import ENGLISH, page_language

# They stand for "several", "undetermined" and "no language".
NO_LANGUAGES = ("mul", "und", "zxx")


def language_names() -> dict[str, str]:
    """Code -> name, of the languages that have one in English."""
    names = Locale("en").languages.items()
    return {code.replace("_", "-"): name for code, name in names if code not in NO_LANGUAGES}


def language_name(code: str) -> str:
    names = language_names()
    return names.get(code) or names.get(code.partition("-")[0], code)


def language_code(given: str) -> str:
    """As browsers spell it: pt_br is pt-BR, and deu is de."""
    if code := _usual_spelling(given):
        return code
    named = (code for code, name in language_names().items() if name.lower() == given.lower())
    hint = f'Write "{code}".' if (code := next(named, "")) else 'Give one such as "de" or "pt-BR".'
    raise InputError(f'No language has the code "{given}". {hint}')


def _usual_spelling(given: str) -> str:
    english = Locale("en")
    try:
        language, territory, script = parse_locale(given.replace("-", "_"))[:3]
    except ValueError:
        return ""
    if language not in english.languages:
        language = get_global("language_aliases").get(language, language).partition("_")[0]
    is_real = (
        (language in english.languages or language in get_global("likely_subtags"))
        and language not in NO_LANGUAGES
        and (not territory or territory in english.territories)
        and (not script or script in english.scripts)
    )
    return get_locale_identifier((language, territory, script), sep="-") if is_real else ""


def is_translated(code: str) -> bool:
    return page_language(code) == code.partition("-")[0]


def about_translation(code: str) -> list[str]:
    """What whoever chooses this language should know."""
    name = language_name(code)
    if not is_translated(code):
        shipped = ", ".join(name for _, name in settings.LANGUAGES)
        return [
            f"No translation into {name} ships (there are {shipped}), so annotators' pages and "
            "the default guidelines are in English. Your own words are shown as you wrote them."
        ]
    if page_language(code) != ENGLISH:
        return [f"The {name} of the pages is model-written, and no native speaker has checked it."]
    return []
