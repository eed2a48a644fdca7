"""The catalogs are whole and up to date. `make messages` mends those that are stale."""

import re
import shutil
import subprocess
import sys
from gettext import c2py
from pathlib import Path

import pytest
from babel import Locale
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po
from django.conf import settings
from django.utils.encoding import force_str
from django.utils.translation import to_locale

from tests.support.programs import ROOT, require_program

SOURCES = ("annotation", "aggregation", "quality", "labeljury", "templates")
LOCALES = [to_locale(code) for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
FOLDERS = [Path(folder).resolve().relative_to(ROOT) for folder in settings.LOCALE_PATHS]
PLACEHOLDER = re.compile(r"%\(\w+\)[a-z]|%[a-z]|\{\w*\}|(?<!\\)</?\w[^>]*>")
COUNT = {"%(count)s"}

each_catalog = pytest.mark.parametrize(
    ("folder", "locale"), [(folder, locale) for folder in FOLDERS for locale in LOCALES], ids=str
)


def catalog_at(path):
    with path.open("rb") as file:
        return read_mo(file) if path.suffix == ".mo" else read_po(file, abort_invalid=True)


def path_of(folder, locale, suffix="po"):
    return ROOT / folder / locale / "LC_MESSAGES" / f"django.{suffix}"


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def translations(catalog):
    return {
        # Babel leaves the contexts of a compiled catalog undecoded.
        (force_str(one.context or ""), forms(one.id)): forms(one.string)
        for one in catalog
        if one.id
    }


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """A copy of the sources, with catalogs that were made from nothing."""
    require_program("xgettext")
    copy = tmp_path_factory.mktemp("sources")
    left_out = shutil.ignore_patterns("__pycache__", "*.ogg", "LC_MESSAGES")
    for name in SOURCES:
        shutil.copytree(ROOT / name, copy / name, ignore=left_out)
    command = [sys.executable, "-m", "django", "makemessages", "--all"]
    subprocess.run([*command, "--settings", "labeljury.settings"], cwd=copy, check=True)
    return copy


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_each_language_of_the_settings_has_a_catalog_and_no_other_has(folder):
    assert sorted(path.name for path in (ROOT / folder).iterdir()) == sorted(LOCALES)


@each_catalog
def test_catalog_has_exactly_the_messages_of_the_sources(extracted, folder, locale):
    wanted = translations(catalog_at(extracted / folder / locale / "LC_MESSAGES" / "django.po"))
    catalog = catalog_at(path_of(folder, locale))
    assert translations(catalog).keys() == wanted.keys()
    assert not catalog.obsolete


@each_catalog
def test_every_message_is_translated(folder, locale):
    catalog = catalog_at(path_of(folder, locale))
    assert not catalog.fuzzy
    assert [one.id for one in catalog if one.fuzzy or not all(forms(one.string))] == []


@each_catalog
def test_translations_keep_their_placeholders_and_markup(folder, locale):
    for (_, sources), translated in translations(catalog_at(path_of(folder, locale))).items():
        wanted = set(PLACEHOLDER.findall(sources[-1]))
        for form in translated:
            found = set(PLACEHOLDER.findall(form))
            # A language may say "one" or "two" with the noun alone.
            may_lack = COUNT if len(sources) > 1 and form != translated[-1] else set()
            assert wanted - may_lack <= found <= wanted, sources[0]
            # A translation is trusted as markup, and may stand in an attribute.
            assert form.count('"') <= sources[-1].count('"'), sources[0]
            if any(placeholder.startswith("%") for placeholder in wanted):
                assert "%" not in PLACEHOLDER.sub("", form).replace("%%", ""), sources[0]


@each_catalog
def test_plural_messages_have_all_the_forms_of_their_language(folder, locale):
    # Babel drops the forms that a catalog has too many of, so they are counted in its text.
    entries = path_of(folder, locale).read_text(encoding="utf-8").split("\n\n")
    catalog = catalog_at(path_of(folder, locale))
    wanted, choose = catalog.num_plurals, c2py(catalog.plural_expr)
    needed = {Locale.parse(locale).plural_form(number) for number in range(1000)}
    assert len(needed) == len({choose(number) for number in range(1000)}) <= wanted
    for entry in entries:
        assert "\nmsgid_plural" not in entry or entry.count("\nmsgstr[") == wanted, entry


@each_catalog
def test_compiled_catalog_is_that_of_its_source(folder, locale):
    compiled, source = (catalog_at(path_of(folder, locale, suffix)) for suffix in ("mo", "po"))
    assert translations(compiled) == translations(source)


@pytest.mark.parametrize("locale", LOCALES)
def test_message_of_both_catalogs_has_one_translation(locale):
    one, other = (translations(catalog_at(path_of(folder, locale))) for folder in FOLDERS)
    assert [key for key in one.keys() & other.keys() if one[key] != other[key]] == []
