"""Uploading a file: choose it, check its columns against a preview, and follow the load."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.errors import ConflictError
from annotation.loading import removing, uploads
from annotation.loading.layouts import LAYOUTS, Layout
from annotation.models import Audience, Upload
from annotation.people.access import Access, Right, upload_kinds, visible_uploads
from annotation.tables.decoding import COMMON_ENCODINGS
from annotation.views.base import WITH_FORM, button, cleaned, page, paged, posted, refusals_on, show
from annotation.views.stale import refuse_stale

ENCODINGS = {"": "Guess it", **COMMON_ENCODINGS}
NOT_LOADED_YET = "Nothing is loaded yet. Check the preview in the new encoding, and load again."


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What is in it?")
    file = forms.FileField(
        label="Table file", required=False, help_text="CSV, TSV, JSON, JSON Lines, xlsx or Parquet."
    )
    encoding = forms.ChoiceField(
        label="Encoding",
        choices=ENCODINGS.items(),
        required=False,
        help_text="Of a CSV, TSV or JSON file. Choose one if the guess fails.",
    )
    audio = forms.Field(
        label="Audio files",
        required=False,
        widget=ManyFiles,
        help_text="Each named after its speech's id, or as in the speeches file's audio column.",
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
    """A choice among the file's columns for each of ours."""

    def __init__(self, upload: Upload, data: Any) -> None:
        super().__init__(data, initial={**upload.columns, "audience": upload.audience})
        self.layout = layout_of(upload)
        for ours in self.layout.columns:
            none = [] if ours in upload.header else [("", "Not in this file")]
            choices = [*none, *((name, name) for name in upload.header)]
            self.fields[ours] = forms.ChoiceField(label=ours, choices=choices, required=False)
        if upload.kind == Upload.Kind.VOTES:
            self.fields["audience"] = forms.ChoiceField(label="Who voted", choices=Audience.choices)

    def clean(self) -> None:
        chosen = [name for name, theirs in self.cleaned_data.items() if theirs]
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
            audience = form.cleaned_data.pop("audience", "")
            uploads.start_loading(
                upload=upload,
                columns=form.cleaned_data,
                audience=audience,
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
