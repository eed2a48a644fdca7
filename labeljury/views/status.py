from django.http import HttpRequest, HttpResponse

from annotation.people.access import Access, Right
from annotation.views.base import page, show
from labeljury.console.needs.listing import found_by
from labeljury.console.needs.machinery import OF_SERVER
from labeljury.console.needs.need import Survey


@page(Right.MANAGE)
def status(request: HttpRequest, access: Access) -> HttpResponse:
    survey = Survey(access.project)
    notices = found_by(OF_SERVER, survey)
    return show(request, access, "labeljury/status.html", status=survey.status, notices=notices)
