"""Works out which shape a table has, and which of its columns is which."""

from dataclasses import replace

from aggregation.vote_files import guessing, label_studio, names, own_answers
from aggregation.vote_files.header_rows import without_qualtrics_headers
from aggregation.vote_files.platforms import (
    LABEL_STUDIO_TABLE,
    OWN_ANSWERS,
    PLAIN,
    PRODIGY,
    REQUIRED,
    ZOONIVERSE,
    recognise,
)
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError, choices_of
from aggregation.vote_files.shapes import keyed, tools
from aggregation.vote_files.shapes.cells import has_objects, structures
from aggregation.vote_files.shapes.lists import split_lists
from aggregation.vote_files.shapes.nested import places_in_cells
from aggregation.vote_files.shapes.raters import rater_places
from aggregation.vote_files.shapes.rows import by_rows
from aggregation.vote_files.shapes.shape import (
    ANNOTATOR,
    Fit,
    Place,
    Shape,
    columns_of,
    several_questions,
    with_chosen,
    with_columns,
)
from aggregation.vote_files.shapes.slots import with_entries_as_items
from aggregation.vote_files.sources import first_present, refuse
from annotation.tables import Table

PLACES_SHOWN = 3
NOBODY = "none"


def find_shape(table: Table, chosen: Chosen, *, with_set_aside: bool) -> Shape:
    """The user's choice of a column comes first."""
    platform = recognise(table.frame.columns)
    if label_studio.is_json_export(table):
        shape = label_studio.from_json(table, chosen)
    elif platform is OWN_ANSWERS:
        shape = own_answers.votes_in(table, chosen, with_set_aside=with_set_aside)
    elif platform is PLAIN:
        shape = _plain(*without_qualtrics_headers(table, chosen))
    else:
        annotator = first_present(table, *platform.usual_names["annotator"])
        assert annotator
        if platform is PRODIGY:
            shape = tools.from_prodigy(table, chosen, annotator)
        elif platform is ZOONIVERSE:
            shape = tools.from_zooniverse(table, chosen, annotator)
        else:
            shape = by_rows(table, platform, chosen, annotator)
        if platform is LABEL_STUDIO_TABLE:
            shape = label_studio.with_cells_read(shape)
    if len({shape.columns[ours] for ours in REQUIRED}) < len(REQUIRED):
        refuse(table, "item, annotator and label need a column each. Check --column.")
    shape = with_entries_as_items(shape)
    question = shape.columns["label"]
    if gold := shape.platform.gold_column(shape.table.frame.columns, question):
        return replace(shape, columns={"gold": gold} | shape.columns)
    return shape


def _plain(table: Table, chosen: Chosen) -> Shape:
    if keyed.is_keyed(table):
        table = keyed.unkeyed(table)
        if keyed.INNER_KEY in table.frame:
            table, chosen = keyed.with_sides_named(table, chosen)
            shape = by_rows(table, PLAIN, chosen, chosen["annotator"])
            return replace(shape, name="an object of objects")
    if chosen.get("annotator") == NOBODY and NOBODY not in table.frame:
        return _anonymous_rows(table, chosen)
    table, annotator = _own_annotator(table, chosen)
    if annotator and first_present(table, chosen.get("label", "label")):
        return by_rows(table, PLAIN, chosen, annotator)

    places = places_in_cells(table, chosen, annotator)
    if not annotator:
        places += rater_places(table, chosen)
    if place := _best(places, chosen):
        return _unfolded(place, chosen)
    if annotator := annotator or _likely_annotator(table, chosen):
        return by_rows(table, PLAIN, chosen, annotator)
    with_chosen(table, chosen)  # A misspelled name is the likelier cause.
    conditions = list(dict.fromkeys(place.condition for place in places if place.condition))
    remedies = [
        Remedy(
            f"If {condition}, add",
            choices_of("label", [place.label for place in places if place.condition == condition]),
        )
        for condition in conditions[:PLACES_SHOWN]
    ]
    raise UnclearError(
        "has no column for annotator.",
        *remedies,
        *_remedies_by_rows(table, chosen),
        otherwise=(
            f"Say which it is with --column annotator=NAME, or annotator={NOBODY} if a row is one "
            "vote and nobody is named. If each annotator has a column, list those, as in "
            f"label=NAME,NAME. {columns_of(table)}"
        ),
    )


def _remedies_by_rows(table: Table, chosen: Chosen) -> list[Remedy]:
    """Nearly any column can be read as the annotators, so one is offered only with a reason."""
    frame = table.frame
    item = first_present(table, chosen.get("item", "item")) or guessing.repeated_id(frame)
    spare = [name for name in frame.columns if name not in (item, *chosen.values())]
    people = guessing.annotator_columns(frame, spare)
    if item:
        items = guessing.codes_of(frame[item])
        people = [name for name in people if guessing.answer_once(items, frame[name])]
        if not people:
            lead = "If a row is one vote and nobody is named, add"
            return [Remedy(lead, [{"annotator": NOBODY}])]
    lead = "If this names the annotators, add"
    has_label = "label" in chosen or any(map(names.names_only_answer, spare))
    if item and has_label and len(people) == 1:
        return [Remedy(lead, choices_of("annotator", people))]
    if len(frame.columns) > len(REQUIRED):
        people = [name for name in people if names.names_annotator(name)]
    return [Remedy(lead, choices_of("annotator", people), needs_agreement=True)]


def _anonymous_rows(table: Table, chosen: Chosen) -> Shape:
    item = chosen.get("item") or guessing.repeated_id(table.frame)
    if not item:
        advice = f"Say which it is with --column item=NAME. {columns_of(table)}"
        raise UnclearError("has no column for item.", otherwise=advice)
    table, found = with_chosen(table, {"item": item})
    items = guessing.codes_of(table.frame[found["item"]])
    table = with_columns(table, {ANNOTATOR: table.frame.groupby(items).cumcount().to_numpy() + 1})
    shape = by_rows(table, PLAIN, {**chosen, **found, "annotator": ANNOTATOR}, ANNOTATOR)
    origins = {**shape.origins, ANNOTATOR: "each vote's place among its item's"}
    return replace(shape, origins=origins, is_anonymous=True)


def _own_annotator(table: Table, chosen: Chosen) -> tuple[Table, str | None]:
    """The column that names one annotator for each row, if there is one."""
    if "annotator" in chosen:
        try:
            table_with_it, found = with_chosen(table, {"annotator": chosen["annotator"]})
        except UnclearError:  # It may be inside a cell, or the name of numbered columns.
            return table, None
        name = found["annotator"]
        return (table, None) if _holds_several(table_with_it, name) else (table_with_it, name)
    spare = [name for name in table.frame.columns if name not in chosen.values()]
    named = [name for name in PLAIN.usual_names["annotator"] if name in spare] or [
        name
        for name in spare
        if names.names_annotator(name, names.ANNOTATORS)
        and set(names.words(name)) <= names.ANNOTATORS | names.IDS
        and not any(map(str.isdigit, name))
    ]
    named.sort(key=lambda name: name not in ("annotator", "worker") and not names.names_id(name))
    return table, next((name for name in named if not _holds_several(table, name)), None)


def _holds_several(table: Table, name: str) -> bool:
    column = table.frame[name]
    if values := structures(column):
        return names.is_plural(name) or not has_objects(values)
    return names.is_plural(name) and split_lists(column) is not None


def _likely_annotator(table: Table, chosen: Chosen) -> str | None:
    """Such as `user` or `first_rater`, which count only where the votes are nowhere else."""
    if "annotator" in chosen:
        return None
    spare = [name for name in table.frame.columns if name not in chosen.values()]
    people = [name for name in spare if names.names_annotator(name)]
    people = [name for name in people if not _holds_several(table, name)]
    people = [name for name in people if not any(map(str.isdigit, name))]
    if len(set(map(names.subject, people))) != 1:
        return None
    return max(people, key=lambda name: "id" in names.words(name))


def _best(places: list[Place], chosen: Chosen) -> Place | None:
    if "label" in chosen:
        wanted = names.called(chosen["label"], [place.label for place in places])
        # Naming a list of responses leaves the question open.
        inside = [place for place in places if place.label.startswith(f"{chosen['label']}.")]
        places = [place for place in places if place.label in wanted] or inside
        best = max((place.fit for place in places), default=Fit.POSSIBLE)
    else:
        best = max([Fit.LIKELY, *(place.fit for place in places)])
    fitting = {place.label: place for place in places if place.fit == best}
    if len(fitting) > 1:
        raise several_questions(list(fitting))
    return next(iter(fitting.values()), None)


def _unfolded(place: Place, chosen: Chosen) -> Shape:
    shape = place.unfold()
    others = {ours: theirs for ours, theirs in chosen.items() if ours != "label"}
    gold = {"gold": "gold"} if "gold" in shape.table.frame else {}
    return shape.taking(gold | others)
