"""Stores the figures of the overview."""

from django.utils import timezone

from annotation.models import Subject
from labeljury.models import StoredSummary
from labeljury.refresh import news
from labeljury.refresh.stage import Publishing, Stage
from labeljury.refresh.stages.labels import Labels
from labeljury.refresh.state import State
from labeljury.refresh.stored_tables import labels_in_blocks
from labeljury.refresh.summary import Summary, summary_of


class SummingUp(Stage[Summary]):
    name, caption = "summary", "Summing up"
    subjects = (Subject.CONTENT,)
    news = (news.judgments, news.counted_judgments)
    follows = (Labels,)
    takes_older_work = True

    def prepare(self, state: State) -> Summary:
        return summary_of(state.project, state.snapshot.judgments, labels_in_blocks(state.project))

    def publish(self, draft: Summary, now: Publishing) -> None:
        StoredSummary(project=now.state.project, figures=draft, finished_at=timezone.now()).save()
