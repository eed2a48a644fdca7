from django.urls import path

from annotation.api.base import PROJECT, new_router
from labeljury.api import (
    asks,
    batches,
    corrections,
    erasure,
    language_models,
    lifecycle,
    mail,
    needs,
    projects,
    releases,
    schemes,
    speeches,
    status,
    tasks,
)

router = new_router()
router.register("projects", projects.Projects, "api-projects")
router.register(f"{PROJECT}/speeches", speeches.Speeches, "api-speeches")
router.register(f"{PROJECT}/pairs", speeches.Pairs, "api-pairs")
router.register(f"{PROJECT}/corrections", corrections.Corrections, "api-text-corrections")
router.register(f"{PROJECT}/batches", batches.Batches, "api-batches")
router.register(f"{PROJECT}/asks", asks.Asks, "api-asks")
router.register(f"{PROJECT}/models", language_models.Models, "api-models")
router.register(f"{PROJECT}/releases", releases.Releases, "api-releases")
router.register(f"{PROJECT}/schemes", schemes.Schemes, "api-schemes")

urlpatterns = [
    path(f"{PROJECT}/members/<slug:pseudonym>/erase/", erasure.erase, name="api-members-erase"),
    path(f"{PROJECT}/status/", status.status, name="api-status"),
    path(f"{PROJECT}/task/", tasks.task, name="api-task"),
    path(f"{PROJECT}/copy/", lifecycle.copy, name="api-copy-project"),
    path(f"{PROJECT}/archive/", lifecycle.archive, name="api-archive-project"),
    path(f"{PROJECT}/delete/", lifecycle.delete, name="api-delete-project"),
    path(f"{PROJECT}/needs/", needs.needs, name="api-needs"),
    path(f"{PROJECT}/needs/dismiss/", needs.dismiss, name="api-needs-dismiss"),
    path("mail/", mail.mailbox, name="api-mail"),
    *router.urls,
]
