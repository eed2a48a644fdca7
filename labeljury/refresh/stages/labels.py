"""Aggregates the counted votes, and stores the labels and the experts' queue."""

from dataclasses import dataclass

from aggregation.adjudication.queue import Place, rank_doubtful, replace_queue
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.labels.stored_labels import LabelChanges, label_changes, stored_labels
from annotation.db.staging import PendingRows
from annotation.models import Subject
from labeljury.models import TableBlock
from labeljury.refresh import news
from labeljury.refresh.stage import Publishing, Stage
from labeljury.refresh.state import IN_SNAPSHOT, State
from labeljury.refresh.stored_tables import (
    label_tables,
    labels_in_blocks,
    pack_tables,
    replace_tables,
)


@dataclass(frozen=True)
class Labelling:
    changes: LabelChanges
    queue: list[Place]
    blocks: list[TableBlock]


class Labels(Stage[Labelling]):
    name, caption = "labels", "Aggregating labels"
    subjects = (*IN_SNAPSHOT, Subject.RULINGS)
    settings = ("task_meaning", "method", "tolerance", "advice")
    news = (news.judgments, news.counted_judgments, news.models_answers)
    takes_older_work = True

    def prepare(self, state: State) -> Labelling:
        project = state.project
        tables = label_tables(state, standing_rulings(project))
        labels = tables.to_store[TableBlock.Table.LABELS].set_index("pair")
        # After a run that ended in order, the blocks equal the rows, and are far quicker to read.
        last_run = state.runs.get(self.name)
        stored = (
            labels_in_blocks(project) if last_run and last_run.inputs else stored_labels(project)
        )
        return Labelling(
            changes=label_changes(project, labels, stored),
            # Experts annotate too, so their queue shows nothing of the advice.
            queue=rank_doubtful(project, tables.by_people),
            blocks=pack_tables(project, tables.to_store),
        )

    def rows_of(self, draft: Labelling) -> PendingRows:
        return draft.changes.voted_rows()

    def publish(self, draft: Labelling, now: Publishing) -> None:
        now.write_rows()
        draft.changes.save_the_rest()
        replace_queue(project=now.state.project, queue=draft.queue)
        replace_tables(project=now.state.project, blocks=draft.blocks)
