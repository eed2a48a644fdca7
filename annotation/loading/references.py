"""Plans a language model's answers. Loading another answer to a pair replaces the first."""

from annotation.loading.answers import AnswerRow, checked_answers
from annotation.loading.draft import Draft
from annotation.loading.report import Report
from annotation.models import Reference, ReferenceAnswer
from annotation.tables import Table


def plan_reference(draft: Draft, table: Table, report: Report) -> None:
    rows: dict[tuple[str, int], AnswerRow] = {}
    for row in checked_answers(draft, table, "model", report):
        if (earlier := rows.setdefault((row.name, row.pair), row)).label != row.label:
            report.fault(
                row.place,
                f"row {earlier.place.row} has another answer by {row.name} to this pair. "
                "Keep one, or give each run a model name of its own.",
            )
    for name in draft.project.references.filter(is_asked=True).values_list("name", flat=True):
        if first := next((row for row in rows.values() if row.name == name), None):
            report.fault(
                first.place,
                f"{name} has been asked in this project, and its answers cannot be mixed with a "
                "file's. Give the model another name in the file.",
            )
    names = sorted({name for name, _ in rows} - draft.references.keys())
    new = [Reference(project=draft.project, name=name) for name in names]
    draft.rows.create(new)
    models = draft.references | {model.name: model.pk for model in new}
    stored = draft.reference_answers
    differing = [row for key, row in rows.items() if stored.get(key) != row.label]
    # In the order of the pairs, in which both indexes grow quickest.
    differing.sort(key=lambda row: abs(row.pair))
    columns: dict[str, list[object]] = {
        "reference_id": [models[row.name] for row in differing],
        "pair_id": [row.pair for row in differing],
        "label": [row.label for row in differing],
    }
    draft.rows.add(ReferenceAnswer, columns, replacing=["reference_id", "pair_id"])
    changed = sum((row.name, row.pair) in stored for row in differing)
    report.changed["reference answers"] += changed
    report.added["reference answers"] += len(differing) - changed
