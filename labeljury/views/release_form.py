from typing import Any

from django import forms

from annotation import world
from annotation.models import Audience
from annotation.people.access import Access
from labeljury.exports import ExportRequest, releases
from labeljury.exports.publication import REQUIRED
from labeljury.models import FORMAT_CAPTIONS, RELEASE_NAME

DETAILS = ("creators", "organisations", "licence", "licence_url", "url", "published")
KEPT_IN_A_WORKING_COPY = ("licence", "licence_url")


class Names(forms.CharField):
    """A list, typed one to a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class ReleaseForm(forms.Form):
    name = forms.CharField(max_length=50, validators=[RELEASE_NAME], help_text="Such as v1.0.")
    file_format = forms.ChoiceField(label="Format", choices=FORMAT_CAPTIONS)
    batch = forms.ChoiceField(required=False)
    audience = forms.ChoiceField(choices=[("", "Everyone"), *Audience.choices], required=False)
    splits = forms.BooleanField(label="Train, dev and test splits", required=False)
    audio = forms.BooleanField(label="Include the audio", required=False)
    pay = forms.BooleanField(
        label="Report total pay and the hourly wage in the card",
        required=False,
        help_text="Only admins can then open the release.",
    )
    creators = Names(help_text="People, one to a line.")
    organisations = Names(help_text="Beside people or instead of them.")
    licence = forms.CharField(
        required=False,
        widget=forms.TextInput({"list": "licences"}),
        help_text="Such as cc-by-4.0, or the name of your own.",
    )
    licence_url = forms.CharField(
        label="URL of the licence",
        required=False,
        widget=forms.URLInput,
        help_text="Common licences need none.",
    )
    url = forms.CharField(
        label="URL of the dataset",
        required=False,
        widget=forms.URLInput,
        help_text="The page where people will find it.",
    )
    published = forms.DateField(
        label="Date of publication", required=False, widget=forms.DateInput({"type": "date"})
    )
    is_working_copy = forms.BooleanField(
        label="This is a working copy, not for publishing",
        required=False,
        help_text="It then needs none of these, and keeps only the licence.",
    )

    def __init__(self, access: Access, data: Any) -> None:
        project = access.project
        initial = {**releases.last_details(project), "published": world.now().date()}
        super().__init__(data, initial=initial)
        names = project.batches.order_by("pk").values_list("name", flat=True)
        choices = [("", "All batches"), *((name, name) for name in names)]
        self.fields["batch"] = forms.ChoiceField(choices=choices, required=False)
        if not access.manages:
            del self.fields["pay"]

    def contents(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in (*DETAILS, "is_working_copy")]

    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in DETAILS]

    def clean(self) -> None:
        if not self.cleaned_data["is_working_copy"]:
            for name in self.export_request().missing:
                if name not in self.errors:
                    self.add_error(name, f"Give {REQUIRED[name]}, or make this a working copy.")

    def export_request(self) -> ExportRequest:
        options = set(releases.OPTIONS)
        if self.cleaned_data["is_working_copy"]:
            options -= set(DETAILS) - set(KEPT_IN_A_WORKING_COPY)
        return ExportRequest(**{k: v for k, v in self.cleaned_data.items() if k in options})
