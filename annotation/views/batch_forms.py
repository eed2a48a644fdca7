"""A batch's options as forms."""

from collections.abc import Sequence
from typing import Any

from django import forms

from annotation.currencies import exactly
from annotation.models import Batch, Project, Scheme, SentenceChoice
from annotation.planning.batch_options import (
    CHANGING_OPTIONS,
    OPENING_OPTIONS,
    BatchRequest,
    Kind,
    Option,
    default_price,
)
from annotation.views.stale import EditForm


def _field(option: Option, *, required: bool = False) -> forms.Field:
    shown: dict[str, Any] = {
        "label": option.caption,
        "help_text": option.help,
        "required": required,
    }
    match option.kind:
        case Kind.TEXT:
            return forms.CharField(**shown)
        case Kind.TEXTS:
            return forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple, **shown)
        case Kind.NUMBER:
            return forms.IntegerField(**shown)
        case Kind.MONEY:
            return forms.DecimalField(min_value=0, **shown)
        case Kind.CHOICE:
            return forms.ChoiceField(choices=option.choices, **shown)
        case Kind.FLAG:
            return forms.BooleanField(**shown)


class OpenForm(forms.Form):
    def __init__(
        self, project: Project, data: Any, *, audience: str | None, speeches: Sequence[str] = ()
    ) -> None:
        price = default_price(project.currency)
        initial = {"audience": audience, "price": price, "speeches": "\n".join(speeches)}
        super().__init__(data, initial=initial)
        self.fields = {
            name: _field(option, required=name in ("name", "audience", "price"))
            for name, option in OPENING_OPTIONS.items()
        }
        self.fields["price"].help_text = f"In {project.currency}."
        # One list chooses both the scheme and its sentences.
        del self.fields["scheme"]
        self.fields["sentences"] = forms.ChoiceField(
            label="Judge each claim against",
            choices=[("", "The whole speech"), ("One sentence at a time", SentenceChoice.choices)],
            required=False,
        )
        if project.task.absent_key is None:
            del self.fields["sentences"], self.fields["top"]
        self.fields["speeches"] = forms.CharField(
            label="Speeches",
            required=False,
            widget=forms.Textarea({"rows": 3}),
            help_text="One id on each line, or none for all. You can tick them under Speeches.",
        )
        in_use = project.speeches.filter(withdrawn_at=None).exclude(topic="")
        topics = in_use.order_by("topic").values_list("topic", flat=True).distinct()
        field = self.fields["topics"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(topic, topic) for topic in topics]

    def request(self) -> BatchRequest:
        scheme = Scheme.SENTENCE if self.cleaned_data.get("sentences") else Scheme.SPEECH
        lines = self.cleaned_data["speeches"].splitlines()
        speeches = [line.strip() for line in lines if line.strip()]
        return BatchRequest.of({**self.cleaned_data, "scheme": scheme, "speeches": speeches})


class ChangeForm(EditForm):
    quota = _field(CHANGING_OPTIONS["quota"], required=True)
    price = _field(CHANGING_OPTIONS["price"], required=True)
    budget = _field(CHANGING_OPTIONS["budget"])

    def __init__(self, batch: Batch, data: Any) -> None:
        currency = batch.project.currency
        budget = None if batch.budget is None else exactly(batch.budget, currency)
        stored = {"quota": batch.quota, "price": exactly(batch.price, currency), "budget": budget}
        super().__init__(data, stored=stored)
        self.fields["budget"].help_text += f" In {currency}, or empty for no limit."


class StateForm(forms.Form):
    state = _field(CHANGING_OPTIONS["state"], required=True)
