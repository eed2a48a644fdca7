"""Sends every form of the URL table twice, and from a stale page."""

import pytest

from tests.forms.table import FORMS
from tests.forms.trials import (
    ADDS,
    ENDS,
    KEEPS_NOTHING,
    Form,
    routes_with_forms,
    send_from_stale_page,
    send_twice,
    undone,
)

pytestmark = pytest.mark.sqlite_is_enough

LISTED = {form.route for form in FORMS}


def failures(trial, forms, scenes):
    found = []
    for form in forms:
        with undone():
            try:
                trial(form, scenes())
            except AssertionError as error:
                found.append(f"{form}: {error}")
    return found


def test_every_route_that_takes_a_form_is_in_the_table(scenes):
    assert routes_with_forms(scenes()) == LISTED


@pytest.mark.parametrize("trial", [send_twice, send_from_stale_page])
def test_every_form_is_protected(scenes, trial):
    found = failures(trial, FORMS, scenes)
    assert not found, "\n".join(found)


@pytest.mark.urls("tests.forms.careless_urls")
def test_a_new_form_that_lacks_the_protection_is_caught(scenes):
    assert routes_with_forms(scenes()) - LISTED == {"rename", "announce", "announce-twice"}

    # A view that does nothing about repeats is protected. One that opts out wrongly is not.
    adding = [Form(route, "Save", ADDS) for route in ("announce", "announce-twice")]
    assert failures(send_twice, adding, scenes) == ["announce-twice (Save): It acted twice."]

    # An edit that ignores staleness fails, whatever its line in the table claims.
    claims = [{"title": "Theirs"}, ADDS, ENDS, KEEPS_NOTHING]
    editing = [Form("rename", "Save", claim, {"title": "Mine"}) for claim in claims]
    assert failures(send_from_stale_page, editing, scenes) == [
        "rename (Save): It acted from a stale page.",
        "rename (Save): It does more than add.",
        "rename (Save): It offers stored values to edit, so it can go stale.",
        "rename (Save): It does more than add.",
    ]
