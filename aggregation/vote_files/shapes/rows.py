"""Tables in which a row is one annotator's work: plain files and most platforms' exports."""

from dataclasses import replace

import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.labels import read_labels
from aggregation.vote_files.platforms import (
    FIGURE_EIGHT,
    PLAIN,
    POTATO,
    TOLOKA,
    ZOONIVERSE,
    Platform,
)
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError, choices_of
from aggregation.vote_files.shapes.cells import (
    as_lists,
    fields_of,
    has_objects,
    structures,
    with_fields,
)
from aggregation.vote_files.shapes.items import toloka_item, with_item
from aggregation.vote_files.shapes.options import as_one_question, with_options_folded
from aggregation.vote_files.shapes.shape import (
    LABEL,
    Shape,
    columns_of,
    several_questions,
    with_columns,
)
from aggregation.vote_files.shapes.side_by_side import families, named_columns
from aggregation.vote_files.shapes.slots import by_slots, ids_of_slots
from aggregation.vote_files.sources import first_present, listed
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table

TASK_ANSWERS = "answer.taskanswers"


def by_rows(table: Table, platform: Platform, chosen: Chosen, annotator: str) -> Shape:
    columns = {"annotator": annotator}
    for ours, usual in platform.usual_names.items():
        spare = [name for name in usual if name not in (annotator, *chosen.values())]
        if ours not in chosen and (theirs := first_present(table, *spare)):
            columns.setdefault(ours, theirs)
    shape = Shape(platform.shape, table, columns, platform=platform)
    if platform is TOLOKA and "item" not in columns and (inputs := toloka_item(table)):
        shape = shape.taking({"item": inputs})
    prefix = platform.answer_prefix.casefold()
    if not any(name.casefold().startswith(prefix) for name in table.frame.columns):
        shape = replace(shape, platform=replace(platform, answer_prefix=""))  # They were renamed.
    shape, answers = _with_answers_opened(shape, chosen)

    others = {ours: theirs for ours, theirs in chosen.items() if ours != "label"}
    if "label" not in chosen:
        shape = with_item(shape.taking(others))
        return shape if "label" in shape.columns else _with_only_question(shape, answers, chosen)
    wanted, present = chosen["label"], shape.table.frame.columns
    if not names.called(wanted, present) and (family := named_columns(wanted, present)):
        boxes = list(family.values())
        # Numbered columns of ones and zeros are answers to items, not options.
        labels = as_one_question(shape.table.frame, boxes, is_sure=boxes[0] in family)
        if labels is None or ids_of_slots(shape, family):
            return by_slots(shape, family, chosen)
        return with_item(_with_boxes(shape, labels, boxes).taking(others), besides=boxes)
    # `tone` means `Answer.tone` even beside `Input.tone`.
    among_answers = [wanted] if wanted in present else names.called(wanted, answers)
    label = among_answers[0] if len(among_answers) == 1 else wanted
    shape = shape.taking({**others, "label": label})
    if inside := [name for name in answers if name.startswith(f"{shape.columns['label']}.")]:
        if len(inside) > 1:
            raise several_questions(inside)
        shape = shape.taking({"label": inside[0]})
    return with_item(shape)


def _with_answers_opened(shape: Shape, chosen: Chosen) -> tuple[Shape, list[str]]:
    """The columns that may hold answers, once JSON is spread out and options are folded."""
    table, prefix = shape.table, shape.platform.answer_prefix
    label = shape.columns.get("label") or first_present(table, chosen.get("label", ""))
    spare = [name for name in shape.spare if name.casefold().startswith(prefix.casefold())]
    answers = []
    for name in [label] if label else spare:
        may_hold_answers = prefix or label or names.has_word(name, names.ANSWERS)
        is_opened = may_hold_answers and not shape.platform.has_own_cells
        if not is_opened or not (objects := _objects_in(table.frame[name])):
            answers.append(name)
            continue
        outer = prefix if name.casefold() == TASK_ANSWERS else f"{name}."
        fields = fields_of(outer, objects, table.frame.index)
        table = with_fields(table, fields)
        answers += [field for field in fields if not has_objects(fields[field])]
    table, answers = with_options_folded(table, answers, chosen, prefix)
    columns = dict(shape.columns)
    if label not in answers:  # It held objects, whose fields are the questions.
        columns.pop("label", None)
    return replace(shape, table=table, columns=columns), answers


def _objects_in(column: pd.Series) -> list[object]:
    """Each cell's object, which may be alone in a list. Nothing if they hold anything else."""
    lists = as_lists(structures(column) or ())
    objects = [each[0] if each else None for each in lists]
    return objects if has_objects(objects) and max(map(len, lists)) == 1 else []


def _with_only_question(shape: Shape, answers: list[str], chosen: Chosen) -> Shape:
    frame, prefix = shape.table.frame, shape.platform.answer_prefix
    questions = _questions(shape, [name for name in answers if name not in shape.columns.values()])
    if not questions:
        looks = "" if shape.platform is PLAIN else f"looks like {shape.name}, but "
        raise UnclearError(
            f"{looks}no column holds answers to choose from.",
            otherwise=f"If one does, name it with --column label=NAME. {columns_of(shape.table)}",
        )
    if len(questions) == 1:
        return shape.taking({"label": questions[0]})
    if (labels := as_one_question(frame, questions, is_sure=False)) is not None:
        return _with_boxes(shape, labels, questions)
    slots = families(questions)
    for family in slots.values():
        if len(family) == len(questions) and ids_of_slots(shape, family):
            return by_slots(shape, family, chosen)
    named = [name for name in questions if names.names_only_answer(name)]
    if len(named) == 1 and shape.platform is PLAIN and not slots:
        return shape.taking({"label": named[0]})
    stems = choices_of("label", [stem[len(prefix) :] or stem for stem in slots])
    lead = "If numbered columns ask one question about several items, add"
    together = Remedy(lead, [] if named or shape.platform is ZOONIVERSE else stems)
    # A comment, which most people leave out, is the least likely to be meant.
    filled = {name: as_categories(frame[name]).count() for name in questions}
    fullest = sorted(questions, key=lambda name: -filled[name])
    raise several_questions(fullest, together, prefix=prefix)


def _questions(shape: Shape, answers: list[str]) -> list[str]:
    frame = shape.table.frame
    filled = [name for name in answers if as_categories(frame[name]).notna().any()]
    if shape.platform.answer_prefix:
        return filled
    if shape.platform is FIGURE_EIGHT:
        return _figure_eight_questions(shape, filled)
    item, annotator = shape.columns["item"], shape.columns["annotator"]
    if disputed := guessing.questions(frame, filled, item, annotator):
        return disputed
    possible = [
        name
        for name in filled
        if guessing.may_be_question(name) and guessing.could_be_labels(frame[name])
    ]
    named = [name for name in possible if names.has_word(name, names.ANSWERS)]
    return named or (possible if shape.platform.has_own_cells or shape.platform is POTATO else [])


def _figure_eight_questions(shape: Shape, filled: list[str]) -> list[str]:
    """The job names its answers and its input alike; only an answer differs within an item."""
    frame = shape.table.frame
    own = [name for name in filled if not name.startswith("_") and name.casefold() != "id"]
    own = [name for name in own if not name.casefold().endswith("_gold")]
    graded = [name for name in own if FIGURE_EIGHT.gold_column(frame.columns, name)]
    items = guessing.codes_of(frame[shape.columns["item"]])

    def is_question(name: str) -> bool:
        if name not in graded and not guessing.could_be_labels(frame[name]):
            return False
        values = guessing.codes_of(read_labels(frame[name]))
        if guessing.varies_within(items, values):
            return True
        # A hidden field hands back the item's input, and gets a gold column like any question.
        return name in graded and values.max() != items.max()

    return list(filter(is_question, own)) or graded or own


def _with_boxes(shape: Shape, labels: pd.Series, boxes: list[str]) -> Shape:
    return replace(
        shape,
        table=with_columns(shape.table, {LABEL: labels}),
        columns=shape.columns | {"label": LABEL},
        origins={LABEL: f"the ticks in {listed(boxes)}"},
    )
