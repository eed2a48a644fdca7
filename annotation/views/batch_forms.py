"""A batch's options as forms."""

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
    def __init__(self, project: Project, data: Any, *, audience: str | None) -> None:
        price = default_price(project.currency)
        super().__init__(data, initial={"audience": audience, "price": price})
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
        topics = project.speeches.order_by("topic").values_list("topic", flat=True).distinct()
        field = self.fields["topics"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(topic, topic) for topic in topics]

    def request(self) -> BatchRequest:
        scheme = Scheme.SENTENCE if self.cleaned_data["sentences"] else Scheme.SPEECH
        return BatchRequest.of({**self.cleaned_data, "scheme": scheme})


class ChangeForm(forms.Form):
    quota = _field(CHANGING_OPTIONS["quota"], required=True)
    budget = _field(CHANGING_OPTIONS["budget"])
    # What the page showed, so that saving never undoes a change that was made since.
    seen_quota = forms.IntegerField(widget=forms.HiddenInput, required=False)
    seen_budget = forms.DecimalField(widget=forms.HiddenInput, required=False)

    def __init__(self, batch: Batch, data: Any) -> None:
        currency = batch.project.currency
        budget = None if batch.budget is None else exactly(batch.budget, currency)
        shown = {"quota": batch.quota, "budget": budget}
        super().__init__(data, initial=shown | {f"seen_{name}": shown[name] for name in shown})
        self.fields["budget"].help_text += f" In {currency}, or empty for no limit."

    def seen(self) -> dict[str, Any]:
        return {name: self.cleaned_data[f"seen_{name}"] for name in ("quota", "budget")}

    def changes(self) -> dict[str, Any]:
        typed = self.cleaned_data
        return {name: typed[name] for name, seen in self.seen().items() if typed[name] != seen}


class StateForm(forms.Form):
    state = _field(CHANGING_OPTIONS["state"], required=True)
