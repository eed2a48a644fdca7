"""Signs that a reading is wrong. The strong ones refuse it, and the others warn."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.answers import are_our_labels, single_answer
from aggregation.vote_files.labels import MAYBE_MISSING
from aggregation.vote_files.platforms import PLAIN, REQUIRED
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError, choices_of
from aggregation.vote_files.shapes.shape import MADE, Shape
from aggregation.vote_files.sources import listed
from annotation import limits
from annotation.tables.cells import lookalike_warnings
from annotation.tables.headers import JOIN
from annotation.wording import plural

# People who check each other this often disagree at least once.
SECOND_OPINIONS = 30
SUGGESTIONS = 4


def _other_questions(shape: Shape) -> list[str]:
    item, annotator = shape.columns["item"], shape.columns["annotator"]
    return guessing.questions(shape.table.frame, shape.spare, item, annotator)


def check_labels(shape: Shape, votes: pd.DataFrame, chosen: Chosen) -> None:
    labels, source = votes["label"].cat.categories, shape.origin_of("label")
    if len(labels) > limits.LABELS.value:
        problem = f"{source} has {len(labels):,} different values, more than {limits.LABELS}."
    elif guessing.nearly_all_differ(len(labels), len(votes)):
        problem = f"{source} has {len(labels):,} different values in {len(votes):,} votes."
    elif labels.str.match(r"""\{\s*["']""").any():
        problem = f"{source} holds objects, not labels."
    else:
        if "label" not in chosen and shape.platform is PLAIN:
            _check_for_opinions(shape, votes)
        return
    raise UnclearError(
        problem,
        Remedy("If the labels are elsewhere, add", choices_of("label", _other_questions(shape))),
        otherwise="If it is not the column of labels, name that with --column label=NAME.",
    )


def _check_for_opinions(shape: Shape, votes: pd.DataFrame) -> None:
    """A `label` beside people's own answers is often the item's final one."""
    items, labels = (votes[name].cat.codes.to_numpy() for name in ("item", "label"))
    if len(votes) - len(votes["item"].cat.categories) < SECOND_OPINIONS:
        return
    if not guessing.varies_within(items, labels) and (others := _other_questions(shape)):
        name = shape.columns["label"]
        raise UnclearError(
            f"{shape.origin_of('label')} never differs within an item, as a final label would "
            f"not, while {listed(others)} {'does' if len(others) == 1 else 'do'}.",
            Remedy("To read the annotators' own answers, add", choices_of("label", others)),
            Remedy("If the annotators really all agree, add", [{"label": name}]),
        )


def check_repeats(shape: Shape, votes: pd.DataFrame, repeated: np.ndarray, chosen: Chosen) -> None:
    """Many repeats mean that different items were taken for one. Tests do come round again."""
    is_real = ~votes["is_test"].to_numpy() if "is_test" in votes else np.ones_like(repeated)
    count = int((repeated & is_real).sum())
    if not guessing.are_many_repeats(count, int(is_real.sum())):
        return
    frame, item = shape.table.frame, shape.columns["item"]
    own = [] if item in MADE else [item]
    candidates = [*own, *(name for name in shape.spare if not names.names_answer(name))]
    fitting = guessing.item_columns(frame, candidates, shape.columns["annotator"])
    better = list(islice(fitting, SUGGESTIONS))
    if not better and ("item" in chosen or _say_the_same(votes)):
        return
    raise UnclearError(
        f"with {shape.origin_of('item')} as the item, {count:,} of {plural(len(votes), 'vote')} "
        "would be dropped, because their annotator answers the same item again.",
        Remedy("If this tells the items apart, add", choices_of("item", better)),
        Remedy(
            "To keep each annotator's last vote, add", choices_of("item", [] if better else own)
        ),
        otherwise="Give each item an id of its own, or remove the votes that were replaced.",
    )


def check_guessed_item(shape: Shape, chosen: Chosen) -> None:
    """Where different people judge each, items that were taken for one leave no repeats."""
    item, annotator = shape.columns["item"], shape.columns["annotator"]
    if "item" in chosen or shape.platform is not PLAIN or item in (*MADE, "item"):
        return
    if parts := guessing.parts_of_item(shape.table.frame, shape.spare, item, annotator):
        raise UnclearError(
            f'"{item}" may stand for several items, since its votes differ in {listed(parts)}.',
            Remedy("If those are different items, add", [{"item": JOIN.join([item, *parts])}]),
            Remedy("If they are one item, add", [{"item": item}]),
        )


def _say_the_same(votes: pd.DataFrame) -> bool:
    """Whether nobody's repeats differ, so that dropping them loses nothing."""
    item, annotator, label = (guessing.codes_of(votes[name]) for name in REQUIRED)
    return not guessing.varies_within(guessing.paired(item, annotator), label)


def doubts(shape: Shape, votes: pd.DataFrame) -> Iterator[str]:
    """What is read as it stands, but may well be a slip."""
    if shape.is_anonymous:
        yield (
            "does not say who gave each vote, so each item's votes are dealt to annotators at "
            "random. Labels go by majority, and nobody is rated"
        )
    for name in ("item", "annotator"):
        yield from lookalike_warnings(name, votes[name].cat.categories)
    n_items, n_people = (len(votes[name].cat.categories) for name in ("item", "annotator"))
    if n_items == len(votes) >= SECOND_OPINIONS and n_people > 1:
        yield f"has only one vote for each item. Check that {shape.origin_of('item')} is the item"
    labels = votes["label"].cat.categories
    plain = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
    if len(alike := labels[plain.duplicated(keep=False)]):
        yield (
            f"counts {listed(alike)} as different labels, though they differ only in case, "
            "Unicode form or a full stop"
        )
    if unsure := [each for each in labels if each.casefold() in MAYBE_MISSING and each != "none"]:
        yield f"counts {listed(unsure)} as a label. If it means no answer, empty those cells"
    if "gold" in votes:
        golds = votes["gold"].cat.categories
        answers = {single_answer(gold, two_steps=False) for gold in golds} - {None, *labels}
        if strange := sorted(gold for gold in answers if gold and not are_our_labels([gold])):
            yield f"has gold that nobody chose as a label: {listed(strange)}"
        n_golds = votes.groupby("item")["gold"].nunique()
        if len(torn := n_golds.index[n_golds > 1]):
            yield f"gives different gold for one item, so no rule learns from it: {listed(torn)}"
