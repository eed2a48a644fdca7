"""A batch opens only after its cost has been shown."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.db.transactions import consistent_read
from annotation.errors import InputError
from annotation.people.access import Access, Right
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batch_plans import plan_batch
from annotation.planning.batches import CostChangedError, open_batch
from annotation.views.base import WITH_FORM, page, posted, refusals_on, show
from annotation.views.batch_forms import OpenForm
from annotation.views.repeats import note_nothing_done
from labeljury.projects.batch_requests import with_current_labels
from labeljury.runtime.waiting import await_refresh_briefly


@page(Right.MANAGE, WITH_FORM)
def new_batch(request: HttpRequest, access: Access) -> HttpResponse:
    project, plan = access.project, None
    form = OpenForm(
        project,
        posted(request),
        audience=request.GET.get("audience"),
        speeches=request.GET.getlist("speech"),
    )
    if form.is_valid():
        with refusals_on(form):
            wanted = with_current_labels(project, form.request(), catch_up=await_refresh_briefly)
            # The button carries the request whose cost was shown; after an edit it is shown again.
            confirmed = request.POST.get("confirmed")
            if confirmed == wanted.fingerprint:
                with suppress(CostChangedError):
                    return _open(request, access, wanted)
            note_nothing_done(request)
            with consistent_read():
                plan = plan_batch(project=project, request=wanted)
            if confirmed:
                messages.warning(request, "The batch has changed since its cost was shown.")
    shown = wanted.fingerprint if plan else ""
    return show(request, access, "labeljury/new_batch.html", form=form, plan=plan, shown=shown)


def _open(request: HttpRequest, access: Access, wanted: BatchRequest) -> HttpResponse:
    project, seen_cost = access.project, request.POST.get("seen_cost", "")
    try:
        batch = open_batch(
            project=project, request=wanted, seen_cost=seen_cost, actor=access.account
        ).batch
        messages.success(request, f"{batch} is open to the {batch.audience}.")
    except InputError:
        # If another tab has opened it, the advice to choose another name would buy the work twice.
        same = project.batches.filter(name=wanted.name).first()
        if same is None:
            raise
        batch = same
        messages.warning(request, f"{batch} had been opened already. No other batch was opened.")
    return redirect("batch", project.slug, batch.pk)
