"""Keeps a form from an older page from undoing a newer change.

The page sends back what it showed, in a field named `seen`. `base.page` runs the view of such a
POST under the project's lock, so what the view compares it with cannot change before it saves.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from os.path import commonprefix
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest, QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext, gettext_noop

from annotation.errors import ConflictError

SEEN = "seen"
FORM_REFUSED = gettext_noop(
    "Nothing was saved, because something has changed since this page was opened. What you "
    "entered is still here: send it again if it should stand."
)
BUTTON_REFUSED = "Nothing was done, because something has changed since that page was opened."
UNKNOWN = gettext_noop("The page did not say what it showed, so any of it may be out of date.")
QUOTED_CHARACTERS, LEAD_IN_CHARACTERS = 200, 40


class EditForm(forms.Form):
    """A form for something that exists already, and that another tab may have changed.

    `stored` has the values in force now, by field name, and they are also the initial ones. A
    field that was left alone takes its stored value, so two tabs can change different fields. One
    that both changed makes the form invalid, and `conflicts` says how. What was typed is kept,
    and sending it again goes through.

    A key of `stored` that is no field's name is the caption of a fact that the page states, such
    as `{"The cost": "12.00 USD"}`. Any change to a fact refuses the form.
    """

    # Set it where the fields make one decision, so that a change to any of them refuses the form.
    is_one_decision = False
    # Behind a `button`, a stale form is shown on a page of its own, under this heading.
    heading = "Look again before you send this"

    def __init__(
        self, data: QueryDict | None, *, stored: Mapping[str, Any], **options: Any
    ) -> None:
        options["initial"] = {**stored, **options.get("initial", {})}
        super().__init__(data, **options)
        self.stored = _plain(stored)
        self.conflicts: list[str] = []

    def changes(self) -> dict[str, Any]:
        """The cleaned values that differ from the stored ones, and those of the other fields."""
        return {
            name: value
            for name, value in self.cleaned_data.items()
            if name not in self.stored or not self._same(name, self[name].data, self.stored[name])
        }

    def full_clean(self) -> None:
        self.conflicts = self._merge() if _is_from_a_page(self.data) else []
        super().full_clean()
        if self.conflicts:
            self.add_error(None, gettext(FORM_REFUSED))

    def _merge(self) -> list[str]:
        """Bring the untouched fields up to date, and describe the changes that stand in the way."""
        if SEEN not in self.data:
            return [gettext(UNKNOWN)]
        seen = _unsigned(self.data[SEEN])
        self.data = self.data.copy()  # type: ignore[attr-defined]
        return [change for name in self.stored for change in self.merge_value(name, seen)]

    def merge_value(self, name: str, seen: Mapping[str, Any]) -> list[str]:
        """Override it for a stored value that is spread over several fields."""
        now = self.stored[name]
        if name not in self.fields:
            return [described_change(name, seen[name], now)] if seen.get(name, now) != now else []
        field = self[name]
        if name in seen and self._same(name, seen[name], now):
            return []
        is_untouched = name not in seen or self._same(name, field.data, seen[name])
        if is_untouched and not self.is_one_decision:
            values = now if isinstance(now, list) else [now]
            self.data.setlist(field.html_name, values)  # type: ignore[attr-defined]
        elif not self._same(name, field.data, now):
            captions = (self._caption(name, value) for value in (seen.get(name), now))
            return [described_change(str(field.label), *captions)]
        return []

    def _same(self, name: str, one: Any, other: Any) -> bool:
        return bool(self._read(name, one) == self._read(name, other))

    def _read(self, name: str, value: Any) -> Any:
        if isinstance(value, str):
            value = value.replace("\r\n", "\n")
        try:
            return self.fields[name].to_python(value)
        except forms.ValidationError:
            return value

    def _caption(self, name: str, value: Any) -> Any:
        field = self.fields[name]
        choices = {str(key): caption for key, caption in getattr(field, "choices", [])}
        return choices.get(str(value), self._read(name, value))


def refuse_stale(request: HttpRequest, caption: str, now: object, *, typed: str = "") -> None:
    """For a button. Raises `ConflictError` unless `now` is the `seen=` of its `post_button`.

    The refusal quotes `typed`, for text that has no form to go back to.
    """
    if not _is_from_a_page(request.POST):
        return
    if SEEN not in request.POST:
        change = UNKNOWN
    elif (seen := _unsigned(request.POST[SEEN])) != _plain(now):
        change = described_change(caption, seen, _plain(now))
    else:
        return
    kept = f" You had typed: “{typed}”" if typed else ""
    raise ConflictError(f"{BUTTON_REFUSED} {change}{kept}")


def _is_from_a_page(data: Mapping[str, Any]) -> bool:
    """A script sends its CSRF token in a header, and has no page that could be old."""
    return SEEN in data or "csrfmiddlewaretoken" in data


def signed(shown: object) -> str:
    """The value of a page's `seen` field."""
    return signing.Signer(salt=SEEN).sign_object(_plain(shown), compress=True)


def _unsigned(text: str) -> Any:
    try:
        return signing.Signer(salt=SEEN).unsign_object(text)
    except signing.BadSignature:
        raise BadRequest("The form did not come from one of this server's pages.") from None


def _plain(value: object) -> Any:
    """As it comes back from a page."""
    return json.loads(json.dumps(value, default=_as_text))


def _as_text(value: object) -> str:
    return f"{value:%Y-%m-%d %H:%M:%S} UTC" if isinstance(value, datetime) else str(value)


def described_change(caption: str, seen: Any, now: Any) -> str:
    if isinstance(seen, str) and isinstance(now, str):
        seen, now = _from_first_difference(seen, now)
    return gettext("%(field)s: the page showed %(then)s, and it is now %(now)s.") % {
        "field": caption,
        "then": _quoted(seen),
        "now": _quoted(now),
    }


def _from_first_difference(one: str, other: str) -> tuple[str, str]:
    start = len(commonprefix([one, other])) - LEAD_IN_CHARACTERS  # noqa: RUF071
    if start <= 0 or max(len(one), len(other)) <= QUOTED_CHARACTERS:
        return one, other
    return f"…{one[start:]}", f"…{other[start:]}"


def _quoted(value: Any) -> str:
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if value in (None, "", []):
        return gettext("nothing")
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"“{Truncator(' '.join(text.split())).chars(QUOTED_CHARACTERS)}”"
