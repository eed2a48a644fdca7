"""Sends every form to an archived project. A new one is refused unless it is named here."""

import pytest

from tests.forms.table import FORMS
from tests.forms.trials import acts_once_archived, undone

STILL_WORK = {
    "Accounts": "enter tokens revoke-token confirm-mail stop-mail",
    "Projects": "new-project copy-project restore-project delete-project",
    "A unit in hand": "assignment skip accept-consent study-end",
    "Messages": "own-messages answer-feedback announcements withdraw-announcement",
    "Access": "member erase-member revoke-invitation",
    "Pay": "earnings decide-pay correct-pay make-payout cancel-payout",
    "Bonuses": "bonus-rounds bonus-round discard-bonuses",
    "Prolific": "study prolific-token prolific-group",
    "Exports": "releases delete-release",
}


@pytest.mark.sqlite_is_enough
def test_only_the_listed_forms_act_on_an_archived_project(scenes):
    acted = set()
    for form in FORMS:
        with undone():
            if acts_once_archived(form, scenes()):
                acted.add(form.route)
    assert acted == {route for routes in STILL_WORK.values() for route in routes.split()}
