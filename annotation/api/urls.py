from django.urls import path

from annotation.api import (
    feedback,
    invitations,
    known_answers,
    log,
    members,
    recordings,
    references,
    studies,
    texts,
    tokens,
    uploads,
    work,
)
from annotation.api.base import PROJECT, new_router

router = new_router()
router.register("tokens", tokens.Tokens, "api-tokens")
router.register(f"{PROJECT}/members", members.Members, "api-members")
router.register(f"{PROJECT}/invitations", invitations.Invitations, "api-invitations")
router.register(f"{PROJECT}/uploads", uploads.Uploads, "api-uploads")
router.register(f"{PROJECT}/references", references.References, "api-references")
router.register(f"{PROJECT}/tests", known_answers.KnownAnswers, "api-tests")
router.register(f"{PROJECT}/guidelines", texts.GuidelinesVersions, "api-guidelines")
router.register(f"{PROJECT}/consent", texts.ConsentVersions, "api-consent")
router.register(f"{PROJECT}/log", log.Log, "api-log")
router.register(f"{PROJECT}/feedback", feedback.OwnFeedback, "api-feedback")
router.register(f"{PROJECT}/announcements", feedback.Announcements, "api-announcements")
router.register(f"{PROJECT}/studies", studies.Studies, "api-studies")

urlpatterns = [
    path(f"{PROJECT}/next/", work.next_unit, name="api-next"),
    path("assignments/<uuid:id>/submit/", work.submit, name="api-submit"),
    path("assignments/<uuid:id>/amend/", work.amend, name="api-amend"),
    path("assignments/<uuid:id>/draft/", work.draft, name="api-draft"),
    path("assignments/<uuid:id>/skip/", work.skip, name="api-skip"),
    path("assignments/<uuid:id>/report/", work.report, name="api-report"),
    path("assignments/<uuid:id>/guidelines/", work.guidelines, name="api-guidelines"),
    path(f"{PROJECT}/consent/accept/", work.accept, name="api-accept-consent"),
    path(f"{PROJECT}/recordings/<slug:digest>/", recordings.recording, name="api-recording"),
    *router.urls,
]
