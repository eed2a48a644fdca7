"""Uploading a file: choose it, check its columns against a preview, and follow the load."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.errors import ConflictError
from annotation.loading import removing, uploads
from annotation.loading.layouts import DISPENSABLE, KEEPING, LAYOUTS, Layout
from annotation.models import Audience, Upload
from annotation.people.access import Access, Right, upload_kinds, visible_uploads
from annotation.tables.decoding import COMMON_ENCODINGS
from annotation.views.base import WITH_FORM, button, cleaned, page, paged, posted, refusals_on, show
from annotation.views.stale import refuse_stale

ENCODINGS = {"": "Guess it", **COMMON_ENCODINGS}
NOT_LOADED_YET = "Nothing is loaded yet. Check the preview in the new encoding, and load again."
HINTS = {
    ("speeches", "speech_id"): "Without one, it is derived from the text.",
    ("speeches", "context"): "A prompt or a source, which annotators see above the text.",
    ("speeches", "claims"): "A JSON list of the speech's claims.",
    ("claims", "claim_id"): "Without one, it is derived from the claim.",
    ("claims", "speech_id"): "Without a speech or a topic, the claims apply to every speech.",
    **{(kind, "note"): "A definition, which annotators can open." for kind in ("claims", "tests")},
    **{
        (kind, "text"): "The speech's text, in place of its id."
        for kind in ("claims", "tests", "votes", "reference")
    },
}
ID_PARTS = {"speech_id": "A speech's id", "claim_id": "A claim's id"}
WITHOUT_IDS = {
    "speeches": "No column holds ids: derive them from the texts",
    "claims": "No column names a speech: this is one list for every speech",
}


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What is in it?")
    file = forms.Field(
        label="Table file",
        required=False,
        widget=ManyFiles,
        help_text="CSV, TSV, JSON, JSON Lines, xlsx or Parquet. Speeches need no table if each is "
        "a WebVTT, SRT or audio file: choose them all, or a zip of them.",
    )
    encoding = forms.ChoiceField(
        label="Encoding",
        choices=ENCODINGS.items(),
        required=False,
        help_text="Of a CSV, TSV, JSON or transcript file. Choose one if the guess fails.",
    )
    audio = forms.Field(
        label="Audio files",
        required=False,
        widget=ManyFiles,
        help_text="With their WebVTT or SRT transcripts, if any. Each is named after its speech's "
        "id, or as in the speeches file's audio or transcript column.",
    )

    def __init__(self, access: Access, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        choices = [(kind.value, kind.label) for kind in upload_kinds(access)]
        self.fields["kind"] = forms.ChoiceField(label="What is in it?", choices=choices)
        if Upload.Kind.AUDIO not in upload_kinds(access):
            del self.fields["audio"]


class EncodingForm(forms.Form):
    def __init__(self, upload: Upload, data: Any) -> None:
        super().__init__(data, initial={"encoding": upload.encoding})
        # The API takes more encodings than the page lists.
        choices = ENCODINGS | {upload.encoding: ENCODINGS.get(upload.encoding, upload.encoding)}
        self.fields["encoding"] = forms.ChoiceField(choices=choices.items(), required=False)


def layout_of(upload: Upload) -> Layout:
    return LAYOUTS[upload.kind].offered_under(upload.project.task) if upload.name else Layout(())


class ColumnsForm(forms.Form):
    """A choice among the file's columns for each of ours, and of those to keep."""

    def __init__(self, upload: Upload, data: Any) -> None:
        self.upload, self.layout = upload, layout_of(upload)
        self.ids = [name for name in ID_PARTS if name in self.layout.columns]
        theirs = [*upload.header, *(upload.inner_columns or [])]
        initial = {"audience": upload.audience, "keep": upload.keep}
        initial["without_ids"] = upload.columns.get("speech_id") == ""
        for ours, name in upload.columns.items():
            initial[ours if name in theirs else f"{ours}_parts"] = name
        super().__init__(data, initial=initial)
        choices = [(name, name) for name in theirs]
        for ours in self.layout.columns:
            is_fixed = ours in upload.header and ours not in DISPENSABLE
            none = (
                [] if is_fixed else [("", "Leave it out" if ours in theirs else "Not in this file")]
            )
            self.fields[ours] = forms.ChoiceField(
                label=ours,
                choices=[*none, *choices],
                required=False,
                help_text=HINTS.get((upload.kind, ours), ""),
            )
        for ours in self.ids:
            self.fields[f"{ours}_parts"] = forms.CharField(label=ID_PARTS[ours], required=False)
        if upload.name and upload.kind in KEEPING:
            self.fields["keep"] = forms.MultipleChoiceField(choices=choices, required=False)
        # Only a refusal can have asked for it.
        is_refused = upload.state == Upload.State.REFUSED
        if is_refused and "keep" in self.fields and "speech_id" not in upload.header:
            label = WITHOUT_IDS[upload.kind]
            self.fields["without_ids"] = forms.BooleanField(label=label, required=False)
        if upload.kind == Upload.Kind.VOTES:
            self.fields["audience"] = forms.ChoiceField(label="Who voted", choices=Audience.choices)

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.layout.columns, "audience") if name in self.fields]

    def id_fields(self) -> list[forms.BoundField]:
        return [self[f"{ours}_parts"] for ours in self.ids]

    def columns(self) -> dict[str, str | None]:
        """As `start_loading` takes them."""
        given = self.cleaned_data
        columns = {
            ours: given.get(f"{ours}_parts") or given.get(ours) or None
            for ours in self.layout.columns
        }
        left_out = [ours for ours in DISPENSABLE if ours in columns and ours in self.upload.header]
        left_out += ["speech_id"] if given.get("without_ids") else []
        return columns | {ours: columns[ours] or "" for ours in left_out}

    def clean(self) -> None:
        chosen = [ours for ours, theirs in self.columns().items() if theirs]
        if self.upload.recordings and "speech_id" in chosen:
            chosen.append("audio")
        if missing := self.layout.missing_from(chosen):
            raise forms.ValidationError(f"Choose the file's column for {' and '.join(missing)}.")


@page(Right.READ, WITH_FORM)
def upload_list(request: HttpRequest, access: Access) -> HttpResponse:
    initial = {"kind": request.GET.get("kind")}
    form = UploadForm(access, posted(request), request.FILES or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            upload = uploads.receive(
                project=access.project, author=access.account, **form.cleaned_data
            )
            return redirect("upload", access.project.slug, upload.pk)
    rows = paged(request, visible_uploads(access).order_by("-pk").defer("first_rows", "faults"))
    kinds = (kind for kind in upload_kinds(access) if kind in LAYOUTS)
    layouts = [(kind.label, LAYOUTS[kind].offered_under(access.project.task)) for kind in kinds]
    return show(request, access, "annotation/uploads.html", form=form, rows=rows, layouts=layouts)


@page(Right.READ, WITH_FORM)
def upload(request: HttpRequest, access: Access, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(visible_uploads(access), pk=upload_id)
    previewed_in = request.POST.get("previewed_in")
    has_chosen_another = request.POST.get("encoding", previewed_in) != previewed_in
    wants_preview = "preview" in request.POST or has_chosen_another
    encoding_form = EncodingForm(upload, request.POST if wants_preview else None)
    if encoding_form.is_valid():
        with refusals_on(encoding_form):
            uploads.preview_again(upload=upload, **encoding_form.cleaned_data)
            if "preview" not in request.POST:
                messages.warning(request, NOT_LOADED_YET)
            return redirect(request.path)
    form = ColumnsForm(upload, None if wants_preview else posted(request))
    if form.is_valid():
        with refusals_on(form):
            uploads.start_loading(
                upload=upload,
                columns=form.columns(),
                keep=form.cleaned_data.get("keep"),
                audience=form.cleaned_data.get("audience", ""),
                previewed_in=previewed_in,
            )
            return redirect(request.path)
    return show(
        request,
        access,
        "annotation/upload.html",
        upload=upload,
        form=form,
        encoding_form=encoding_form,
        job=uploads.job_of(upload),
    )


@button(Right.MANAGE)
def replace_texts(request: HttpRequest, access: Access, upload_id: int) -> str:
    upload = get_object_or_404(visible_uploads(access), pk=upload_id)
    if not upload.awaits_decision:
        raise ConflictError("This upload awaits no choice any more, so nothing was done.")
    refuse_stale(request, "The list of changes", upload.corrections["version"])
    answers_stand = "answers_stand" in request.POST
    uploads.start_loading(
        upload=upload, audience=upload.audience, replace=True, answers_stand=answers_stand
    )
    return "The answers will stand." if answers_stand else "The pairs will be judged again."


class ReferenceForm(forms.Form):
    reference = forms.IntegerField()


@button(Right.MANAGE)
def remove_reference(request: HttpRequest, access: Access) -> str:
    chosen = cleaned(ReferenceForm(request.POST))["reference"]
    reference = get_object_or_404(access.project.references, pk=chosen)
    removing.remove_reference(reference=reference, actor=access.account)
    return f"The answers of {reference} are removed. Levels follow in a moment."
