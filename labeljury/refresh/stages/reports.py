"""Works out each audience's agreement."""

from annotation.models import Subject
from labeljury.refresh import news
from labeljury.refresh.stage import Publishing, Stage
from labeljury.refresh.stages.verdicts import Verdicts
from labeljury.refresh.state import State
from quality.models import GroupReport
from quality.scoring.group_reports import compute_reports, label_values, replace_reports
from quality.scoring.group_work import Surroundings, read_references


def values_of_labels(state: State) -> list[float]:
    """They may come from the captions, which the task's meaning leaves out."""
    return list(label_values(state.project.task))


class Reports(Stage[list[GroupReport]]):
    name, caption = "reports", "Measuring agreement"
    subjects = (Subject.OVERRIDES, Subject.STANDINGS, Subject.UNITS, Subject.REFERENCES)
    settings = ("task_meaning", "min_peers", "peer_overlap")
    news = (news.judgments, news.counted_judgments, values_of_labels)
    follows = (Verdicts,)
    takes_older_work = True

    def prepare(self, state: State) -> list[GroupReport]:
        return compute_reports(
            project=state.project,
            snapshot=state.snapshot,
            around=Surroundings(sharers={}, references=read_references(state.project)),
            verdicts=state.verdicts,
        )

    def publish(self, draft: list[GroupReport], now: Publishing) -> None:
        replace_reports(project=now.state.project, reports=draft)
