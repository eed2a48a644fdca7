"""Works out whether each language model may replace the people."""

from annotation.models import Subject
from labeljury.models import StoredModelFigures
from labeljury.refresh import news
from labeljury.refresh.stage import Publishing, Stage
from labeljury.refresh.state import IN_SNAPSHOT, State
from quality.scoring.model_reports import ModelFigures, compare_models


class Models(Stage[ModelFigures]):
    name, caption = "models", "Comparing models with people"
    subjects = (*IN_SNAPSHOT, Subject.REFERENCES)
    settings = ("task_meaning",)
    news = (news.judgments, news.counted_judgments)
    takes_older_work = True

    def applies(self, state: State) -> bool:
        return state.project.references.exists()

    def prepare(self, state: State) -> ModelFigures:
        return compare_models(state.project, state.snapshot)

    def publish(self, draft: ModelFigures, now: Publishing) -> None:
        StoredModelFigures(project=now.state.project, figures=draft).save()
