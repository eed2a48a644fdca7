"""The form of a task. The server adds, moves and removes its labels, so it needs no script."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from itertools import count, takewhile
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict

from annotation.errors import InputError
from annotation.languages import ENGLISH
from annotation.task.checks import MOST_CHARACTERS, TaskError, checked_task
from annotation.task.definition import FEWEST_LABELS, MOST_LABELS, NOMINAL, ORDINAL, Task
from annotation.task.files import task_named
from annotation.task.language_codes import is_translated, language_name, language_names
from annotation.task.translating import shipped_name_of
from annotation.views.stale import EditForm
from labeljury.projects.task_changes import Locks
from labeljury.views.label_rows import Row, borrowed_from, keys_of, merged, rows_of, with_former_key

# The name of each button that changes the form and saves nothing.
EDIT = "edit"
# The language that the form's texts are in, which is the chosen one once they are translated.
SHOWN_IN = "shown_in"
WORDS = ("question", "text_name", "claim_name")
LABEL_TEXTS = ("caption", "key", "help")
LABEL_PARTS = tuple(part.name for part in fields(Row))


def _text(part: str, label: str, help_text: str = "") -> forms.CharField:
    # `checked_task` does the checking, as it does for a file.
    attributes = {"maxlength": MOST_CHARACTERS[part], "dir": "auto"}
    widget = (
        forms.Textarea(attributes | {"rows": 1}) if part == "help" else forms.TextInput(attributes)
    )
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


class TaskForm(EditForm):
    """Once it is valid, `task` is what it says. It shows `shown` until it is sent.

    `is_stored` says that `shown` is a project's task, which another tab may have changed.
    """

    question = _text("question", "Question", "The heading above the claims.")
    text_name = _text("text_name", "Word for a speech", "Such as “article”.")
    claim_name = _text("claim_name", "Word for a claim", "Such as “code”.")
    language = forms.CharField(
        required=False,
        widget=forms.Select,
        help_text="For their pages, and to split sentences.",
    )
    shown_in = forms.CharField(required=False, widget=forms.HiddenInput)
    scale = forms.ChoiceField(
        required=False,
        choices=[
            (NOMINAL, "Nominal: the labels have no order"),
            (ORDINAL, "Ordinal: they are steps"),
        ],
    )
    shuffle = forms.BooleanField(
        label="Shuffle the claims for each annotator",
        required=False,
        help_text="Otherwise they keep their file's order, as a codebook or a rubric should.",
    )

    # The shipped task that would replace what was typed, until the admin has agreed to that.
    start_to_confirm = ""

    def __init__(
        self, data: QueryDict | None, *, shown: Task, is_stored: bool, locks: Locks
    ) -> None:
        stored = asdict(shown) | {"labels": [asdict(row) for row in rows_of(shown)]}
        super().__init__(data, stored=stored if is_stored else {}, initial=_fields_of(shown))
        self.locks, self.task = locks, None if self.is_bound else shown
        self._shown = shown
        self._lay_out(rows_of(shown) if data is None else _rows_in(data))

    def _lay_out(self, rows: list[Row]) -> None:
        self._rows = [with_former_key(row) for row in rows] if self.locks.labels else rows
        self.n_rows = len(rows)
        if self.is_bound:
            self.data = data = self.data.copy()  # type: ignore[attr-defined]
            _put_rows(data, self._rows)
        else:
            self.initial.update(_fields_of_rows(self._rows))
        for place in range(self.n_rows):
            self._add_label_fields(place)

    def _add_label_fields(self, place: int) -> None:
        parts: dict[str, forms.Field] = {part: _text(part, part.title()) for part in LABEL_TEXTS}
        parts["positive"] = forms.BooleanField(label="Positive", required=False)
        parts["former_key"] = forms.CharField(required=False, widget=forms.HiddenInput)
        if self.locks.labels:
            parts["key"].widget.attrs["readonly"] = True
            parts["positive"].widget = forms.HiddenInput()
        self.fields.update({f"{part}-{place}": field for part, field in parts.items()})

    def merge_value(self, name: str, seen: Mapping[str, Any]) -> list[str]:
        if name != "labels":
            return super().merge_value(name, seen)
        before, now = ([Row(**row) for row in one[name]] for one in (seen, self.stored))
        rows, clashes = merged(before, self._rows, now)
        self.fields = {key: field for key, field in self.fields.items() if not _is_of_a_row(key)}
        self._lay_out(rows)
        return clashes

    def full_clean(self) -> None:
        """The list of languages and the keys that empty fields stand for follow the merge."""
        super().full_clean()
        self.fields["language"].widget.choices = _languages(self["language"].value())
        for place, key in enumerate(keys_of(self._rows, self["question"].value() or "")):
            self.fields[f"key-{place}"].widget.attrs["placeholder"] = key or "From the caption"

    def rows(self) -> list[dict[str, Any]]:
        return [
            {part: self[f"{part}-{n}"] for part in LABEL_PARTS}
            | {"is_positive": row.positive, "borrowed_from": borrowed_from(row, self._shown)}
            for n, row in enumerate(self._rows)
        ]

    def hidden_fields(self) -> list[forms.BoundField]:
        """A row draws its own, so that they move with it."""
        return [field for field in super().hidden_fields() if not _is_of_a_row(field.name)]

    def may_add(self) -> bool:
        return self.n_rows < MOST_LABELS

    def may_remove(self) -> bool:
        return self.n_rows > FEWEST_LABELS

    def clean(self) -> None:
        try:
            self.task = _task_in(self.data)
        except TaskError as error:
            places = _filled_places(self.data)
            for fault in error.faults:
                name = fault.key if fault.label is None else f"{fault.key}-{places[fault.label]}"
                if name in self.fields:
                    self.add_error(name, fault.message)
                else:
                    self.add_error(None, fault.message)

    def faults(self) -> list[str]:
        """Each with the name of its field, for a list that stands apart from them."""
        return [
            f"{self._name_of(name)}{message}"
            for name, messages in self.errors.items()
            for message in messages
        ]

    def _name_of(self, name: str) -> str:
        part, _, place = name.partition("-")
        if place:
            return f"Label {int(place) + 1}, {part}: "
        return f"{self[name].label}: " if name in self.fields else ""


def start_to_confirm(sent: QueryDict, shown: Task) -> str:
    """The shipped task whose card was pressed, if starting from it would discard typed work."""
    action, _, name = sent.get(EDIT, "").partition(":")
    if action != "start":
        return ""
    try:
        task = _task_in(sent)
    except TaskError:
        return name
    return "" if task == shown or shipped_name_of(task) else name


def edited(sent: QueryDict, shown: Task) -> QueryDict:
    """The form's data after the button that was pressed, and in the language that is chosen."""
    data, rows = sent.copy(), _rows_in(sent)
    action, _, subject = str(sent[EDIT]).partition(":")
    place = int(subject) if subject in map(str, range(len(rows))) else None
    if action in ("start", "replace") and not start_to_confirm(sent, shown):
        return _starting_from(subject, data)
    if action == "add":
        rows.append(Row())
    elif action == "remove" and place is not None:
        del rows[place]
    elif action in ("up", "down") and place is not None:
        rows.insert(max(place - 1, 0) if action == "up" else place + 1, rows.pop(place))
    _put_rows(data, rows)
    if data.get("language") != data.get(SHOWN_IN):
        _translate(data)
    return data


def _starting_from(name: str, data: QueryDict) -> QueryDict:
    try:
        task = task_named(name, language=data.get("language") or ENGLISH)
    except InputError as error:
        raise BadRequest(str(error)) from None
    _put_rows(data, [])
    for field, value in _fields_of(task).items():
        data[field] = str(value)
    return data


def _translate(data: QueryDict) -> None:
    try:
        task = _task_in(data)
    except TaskError:
        return  # The form says what is wrong, and its texts follow once that is mended.
    texts = {word: getattr(task, word) for word in WORDS}
    for place, label in zip(_filled_places(data), task.labels, strict=True):
        texts |= {f"caption-{place}": label.caption, f"help-{place}": label.help}
    for field, text in texts.items():
        if data.get(field):
            data[field] = text
    data[SHOWN_IN] = task.language


def _task_in(data: Any) -> Task:
    rows = _rows_in(data)
    labels = [
        {"key": key, "caption": row.caption, "help": row.help, "positive": row.positive}
        for row, key in zip(rows, keys_of(rows, data.get("question", "")), strict=True)
        if row.is_filled
    ]
    values = {name: data.get(name, "") for name in (*WORDS, "language", "scale")}
    values |= {"labels": labels, "shuffle": _is_on(data.get("shuffle"))}
    return checked_task(values, former_language=data.get(SHOWN_IN, ""))


def _fields_of(task: Task) -> dict[str, object]:
    values = {name: value for name, value in asdict(task).items() if name != "labels"}
    return values | {SHOWN_IN: task.language} | _fields_of_rows(rows_of(task))


def _fields_of_rows(rows: list[Row]) -> dict[str, object]:
    return {
        f"{part}-{place}": value
        for place, row in enumerate(rows)
        for part, value in asdict(row).items()
    }


def _is_of_a_row(name: str) -> bool:
    return name.partition("-")[0] in LABEL_PARTS


def _rows_in(data: Any) -> list[Row]:
    # One too many is read, so that it is refused rather than lost.
    places = takewhile(lambda n: f"caption-{n}" in data and n <= MOST_LABELS, count())
    return [_row_in(data, place) for place in places]


def _row_in(data: Any, place: int) -> Row:
    sent = {part: data.get(f"{part}-{place}", "") for part in LABEL_PARTS}
    return Row(positive=_is_on(sent.pop("positive")), **sent)


def _filled_places(data: Any) -> list[int]:
    return [place for place, row in enumerate(_rows_in(data)) if row.is_filled]


def _put_rows(data: QueryDict, rows: list[Row]) -> None:
    for name in list(filter(_is_of_a_row, data)):
        del data[name]
    for name, value in _fields_of_rows(rows).items():
        data[name] = str(value)


def _is_on(value: object) -> bool:
    return bool(forms.BooleanField().to_python(value))


def _languages(chosen: str | None) -> list[tuple[str, list[tuple[str, str]]]]:
    names = language_names()
    if chosen and chosen not in names:
        names[chosen] = f"{language_name(chosen)} ({chosen})"
    choices = sorted(names.items(), key=lambda choice: choice[1])
    return [
        ("With translated pages", [one for one in choices if is_translated(one[0])]),
        ("With English pages", [one for one in choices if not is_translated(one[0])]),
    ]
