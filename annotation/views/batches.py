"""The admin's pages for batches. A batch opens only after its cost has been shown."""

from functools import partial

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.errors import InputError
from annotation.languages import speaking
from annotation.models import Batch, Unit
from annotation.people.access import Access, Right
from annotation.planning.batches import change_batch
from annotation.planning.known_answers import make_tests_from_experts
from annotation.planning.progress import progress_of
from annotation.planning.savings import savings_of
from annotation.serving.served_unit import sample_unit
from annotation.views.base import WITH_FORM, button, cleaned, page, paged, posted, refusals_on, show
from annotation.views.batch_forms import ChangeForm, StateForm
from annotation.views.desk import desk_context
from annotation.views.previews import Preview
from annotation.views.repeats import note_nothing_done
from annotation.views.stale import refuse_stale
from annotation.wording import plural


@page(Right.MANAGE)
def batch_list(request: HttpRequest, access: Access) -> HttpResponse:
    rows = paged(request, access.project.batches.order_by("-pk"))
    return show(
        request, access, "annotation/batches.html", rows=rows, batches=progress_of(list(rows))
    )


@page(Right.MANAGE, WITH_FORM)
def batch(request: HttpRequest, access: Access, batch_id: int) -> HttpResponse:
    batch = _batch(access, batch_id)
    form = ChangeForm(batch, posted(request))
    preview = Preview(request)
    if form.is_valid():
        with refusals_on(form):
            changes = form.changes()
            changes["lift_budget"] = "budget" in changes and changes["budget"] is None
            act = partial(change_batch, batch=batch, actor=access.account)
            if effect := preview.confirm(act, **changes) if "price" in changes else act(**changes):
                messages.success(request, f"Saved. {effect}")
                return redirect(request.path)
    rows = paged(request, batch.units.order_by("pk").values_list("pk", flat=True))
    units = Unit.objects.filter(pk__in=list(rows)).order_by("pk")
    return show(
        request,
        access,
        "annotation/batch.html",
        batch=batch,
        progress=progress_of([batch])[0],
        saving=savings_of([batch]).get(batch.pk),
        quiz_pool=batch.units.filter(kind=Unit.Kind.TEST).count(),
        form=form,
        preview=preview,
        rows=rows,
        units=units.values(
            "pk",
            "kind",
            "round",
            "counted",
            "quota",
            "held",
            "is_withdrawn",
            "asks_again",
            "speech__key",
            "speech__topic",
        ).annotate(claims=Count("questions"), tests=Count("questions__test")),
    )


@page(Right.MANAGE, ("POST",))
def review_state(request: HttpRequest, access: Access, batch_id: int) -> HttpResponse:
    """What closing, voiding or reopening would change. It takes locks, so no link leads here."""
    batch = _batch(access, batch_id)
    note_nothing_done(request)
    try:
        state = cleaned(StateForm(request.POST))["state"]
        effect = change_batch(batch=batch, state=state, actor=access.account, dry_run=True)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("batch", access.project.slug, batch.pk)
    return show(
        request, access, "annotation/batch_state.html", batch=batch, state=state, effect=effect
    )


@button(Right.MANAGE)
def set_state(request: HttpRequest, access: Access, batch_id: int) -> str:
    batch = _batch(access, batch_id)
    refuse_stale(request, "The batch's state", batch.state)
    effect = change_batch(batch=batch, actor=access.account, **cleaned(StateForm(request.POST)))
    [progress] = progress_of([batch])
    if batch.state == Batch.State.OPEN and not progress.is_under_way:
        effect.lines.append(progress.status.meaning)
    return str(effect) or f"{batch} is {batch.state} already."


@button(Right.MANAGE)
def make_tests(request: HttpRequest, access: Access, batch_id: int) -> str:
    made = make_tests_from_experts(batch=_batch(access, batch_id), actor=access.account)
    if not made:
        return "No new tests: a pair needs its full quota of two or more experts, who all agree."
    return f"Made {plural(made, 'test')}. Batches that you open from now on use them."


@page(Right.MANAGE)
def preview_unit(request: HttpRequest, access: Access, batch_id: int, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(_batch(access, batch_id).units, pk=unit_id)
    with speaking(access.project.task.language):
        context = desk_context(access.project, unit, sample_unit(unit))
        return render(request, "annotation/preview.html", {**context, "unit": unit})


def _batch(access: Access, batch_id: int) -> Batch:
    return get_object_or_404(access.project.batches, pk=batch_id)
