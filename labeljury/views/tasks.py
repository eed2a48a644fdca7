"""The task editor: of a new project, and as a project's Task page."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from annotation.languages import speaking
from annotation.models import Project
from annotation.people.access import Access, Right
from annotation.serving.served_unit import Line
from annotation.task.default_texts import default_guidelines
from annotation.task.definition import Task
from annotation.task.display import about_sides
from annotation.task.files import as_toml
from annotation.task.guides import GUIDES
from annotation.task.language_codes import about_translation
from annotation.task.translating import origins_of, shipped_name_of
from annotation.texts import guidelines_of
from annotation.views.base import WITH_FORM, page, refusals_on, show
from annotation.views.desk import sample_desk
from annotation.views.repeats import note_nothing_done
from labeljury.projects.following_texts import has_default_guidelines
from labeljury.projects.task_changes import Locks, change_task, locks_of
from labeljury.views.task_form import EDIT, TaskForm, edited, start_to_confirm

STARTS = {
    "claims": ("Claims", "Which claims does a speech make, outright or by implication?"),
    "fact-check": ("Fact check", "Does an article support or contradict each statement?"),
    "codebook": ("Codebook", "Which codes of a list apply to each interview?"),
    "rubric": ("Rubric", "How well does an essay meet each criterion, from 1 to 5?"),
}
# Its sample names nothing that belongs to one kind of task.
PLAINEST = "fact-check"
WITHOUT_EXAMPLES = (
    "The guidelines are made from your words. They leave out the worked examples of the task as it "
    "ships, which might no longer fit, so add some of your own."
)


@page(Right.MANAGE, WITH_FORM)
def task(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = task_form(request, project.task, is_stored=True, locks=locks_of(project))
    if form.is_valid() and form.task and EDIT not in request.POST:
        with refusals_on(form):
            notes = change_task(project=project, task=form.task, actor=access.account)
            messages.success(request, " ".join(["The task is saved.", *notes]))
            return redirect(request.path)
    return show(request, access, "labeljury/task.html", **editor_context(form, project))


@page(Right.MANAGE)
def task_file(request: HttpRequest, access: Access) -> HttpResponse:
    disposition = content_disposition_header(True, f"{access.project.slug}-task.toml")
    return HttpResponse(
        as_toml(access.project.task),
        content_type="application/toml; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def task_form(request: HttpRequest, shown: Task, *, is_stored: bool, locks: Locks) -> TaskForm:
    """A POST without a task's fields leaves the form unbound, with the task that is `shown`."""
    data: QueryDict | None = request.POST if "question" in request.POST else None
    if EDIT in request.POST:
        note_nothing_done(request)
        data = edited(request.POST, shown)
    form = TaskForm(data, shown=shown, is_stored=is_stored, locks=locks)
    form.start_to_confirm = start_to_confirm(request.POST, shown)
    return form


def editor_context(form: TaskForm, project: Project | None = None) -> dict[str, Any]:
    """For parts/task_editor.html, once the form has been checked."""
    context = {"form": form, "starts": STARTS}
    if form.task is None:
        return context
    origin = next((name for name, _ in origins_of(form.task)), None)
    notes = about_translation(form.task.language)
    if project and not has_default_guidelines(project):
        guidelines = guidelines_of(project).markdown
    else:
        guidelines = default_guidelines(form.task)
        if origin and not shipped_name_of(form.task):
            notes.append(WITHOUT_EXAMPLES)
    return context | {
        "origin": origin,
        "preview": _preview(form.task, origin or PLAINEST, guidelines),
        "notes": notes,
        "sides": about_sides(form.task),
    }


def _preview(task: Task, sample: str, guidelines: str) -> str:
    with speaking(task.language):
        worked = GUIDES[sample]().worked
    assert worked
    lines = [Line(str(place), example.claim) for place, example in enumerate(worked.examples)]
    return sample_desk(task, text=worked.text, lines=lines, guidelines=guidelines)
