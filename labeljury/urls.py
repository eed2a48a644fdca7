from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView

from labeljury.views import (
    api_docs,
    asks,
    corrections,
    erasure,
    errors,
    health,
    language_models,
    lifecycle,
    mail,
    new_batch,
    overview,
    projects,
    releases,
    schemes,
    speeches,
    status,
    tasks,
)

handler404 = errors.not_found
handler500 = errors.server_error

of_project = [
    path("", overview.overview, name="project"),
    path("needs/dismiss/", overview.dismiss, name="dismiss-need"),
    path("batches/new/", new_batch.new_batch, name="new-batch"),
    path("hard-cases/", overview.hard_cases, name="hard-cases"),
    path("models/", language_models.models, name="models"),
    path("models/refer/", language_models.refer, name="refer-pairs"),
    path("models/recall/", language_models.recall, name="recall-pair"),
    path("schemes/", schemes.schemes, name="schemes"),
    path("speeches/", speeches.speech_list, name="speeches"),
    path("speeches/<int:speech_id>/", speeches.speech, name="speech"),
    path("speeches/<int:speech_id>/withdraw/", corrections.withdraw, name="withdraw-speech"),
    path("speeches/<int:speech_id>/restore/", corrections.restore, name="restore-speech"),
    path("speeches/<int:speech_id>/delete/", corrections.delete, name="delete-speech"),
    path("speeches/<int:speech_id>/correct/", corrections.correct, name="correct-speech"),
    path("speeches/corrections/<int:correction_id>/", corrections.reconsider, name="reconsider"),
    path("models/ask/", asks.ask, name="ask"),
    path("models/ask/start/", asks.start, name="start-ask"),
    path("models/ask/<int:ask_id>/", asks.progress, name="ask-progress"),
    path("models/ask/<int:ask_id>/stop/", asks.stop, name="stop-ask"),
    path("releases/", releases.release_list, name="releases"),
    path("releases/<int:release_id>/", releases.release, name="release"),
    path("releases/<int:release_id>/delete/", releases.delete, name="delete-release"),
    path("members/<slug:pseudonym>/erase/", erasure.erase, name="erase-member"),
    path("task/", tasks.task, name="task"),
    path("task/task.toml", tasks.task_file, name="task-file"),
    path("settings/", projects.settings, name="settings"),
    path("settings/copy/", lifecycle.copy, name="copy-project"),
    path("settings/archive/", lifecycle.archive, name="project-archive"),
    path("settings/archive/on/", lifecycle.set_archive, {"archived": True}, name="archive-project"),
    path(
        "settings/archive/off/", lifecycle.set_archive, {"archived": False}, name="restore-project"
    ),
    path("settings/delete/", lifecycle.delete, name="delete-project"),
    path("status/", status.status, name="status"),
]

api: list[URLPattern | URLResolver] = [
    path("", include("annotation.api.urls")),
    path("", include("aggregation.api.urls")),
    path("", include("quality.api.urls")),
    path("", include("labeljury.api.urls")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", api_docs.api_docs, name="api-docs"),
]

urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("annotation.urls")),
    path("", include("aggregation.urls")),
    path("", include("quality.urls")),
    path("", projects.home, name="home"),
    path("healthz", health.health, name="health"),
    path("account/mail/", mail.mail, name="mail"),
    path("account/mail/again/", mail.send_link_again, name="mail-link-again"),
    path("mail/confirm/<str:secret>/", mail.confirm, name="confirm-mail"),
    path("mail/stop/<str:secret>/", mail.stop, name="stop-mail"),
    path("projects/", projects.project_list, name="projects"),
    path("new-project/", projects.new_project, name="new-project"),
    path("projects/<slug:slug>/", include(of_project)),
]
