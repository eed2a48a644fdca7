from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.errors import InputError
from annotation.models import Batch, Project, Speech
from annotation.planning.batches import find_batch
from labeljury.exports.publication import Publication
from labeljury.exports.splits import check_speeches


@dataclass(frozen=True, kw_only=True)
class ExportRequest(Publication):
    file_format: str = "csv"
    batch: str = ""
    audience: str = ""
    audio: bool = False
    splits: bool = False
    pay: bool = False
    identify: bool = False

    @property
    def is_limited(self) -> bool:
        return bool(self.batch or self.audience)

    def batches(self, project: Project) -> QuerySet[Batch]:
        batches = project.batches.order_by("pk")
        if self.batch:
            batches = batches.filter(name=self.batch)
        return batches.filter(audience=self.audience) if self.audience else batches

    def speeches(self, project: Project) -> QuerySet[Speech]:
        speeches = project.speeches.filter(withdrawn_at=None).order_by("pk")
        if self.is_limited:
            return speeches.filter(pk__in=self.batches(project).values("units__speech"))
        return speeches

    def check(self, project: Project) -> None:
        if self.batch:
            find_batch(project=project, name=self.batch)
        if self.audience and not self.batches(project).exists():
            named = f' named "{self.batch}"' if self.batch else ""
            raise InputError(f"{project} has no batch{named} for the {self.audience}.")
        self.check_publication()
        if self.splits:
            check_speeches(self.speeches(project))
