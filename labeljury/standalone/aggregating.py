"""Turns any file or DataFrame of votes into labels."""

from collections.abc import Callable, Mapping

import pandas as pd

from aggregation.rules import (
    DEFAULT_METHOD,
    DEFAULT_TOLERANCE,
    METHODS,
    NeedsKnownAnswersError,
    decide,
    rule_named,
)
from aggregation.rules.advice import Report, Worth, ignore
from aggregation.rules.registry import LEARN_FROM_KNOWN_ANSWERS
from aggregation.rules.votes import UNKNOWN
from aggregation.vote_files import (
    CodedVotes,
    Gold,
    References,
    Source,
    code_votes,
    method_for,
    read_gold,
    read_references,
    read_votes,
)
from aggregation.vote_files.answers import matches
from aggregation.vote_files.sources import listed
from annotation.errors import InputError
from annotation.wording import plural
from labeljury.standalone.advising import advice_in_words, with_advisers
from labeljury.standalone.telling import print_note, warn_the_caller

ALL = "all"


def aggregate(
    votes: Source,
    method: str = DEFAULT_METHOD,
    *,
    tolerance: int = DEFAULT_TOLERANCE,
    gold: Source | None = None,
    references: References | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    warn: Callable[[str], None] = warn_the_caller,
    note: Callable[[str], None] = print_note,
) -> pd.DataFrame:
    """Return `item`, `label`, `confidence` and `tie`, with a row for each item.

    `votes` is a DataFrame or a path: `item, annotator, label`, or another shape of votes. `columns`
    maps our names to its own. `tolerance` is that of `greedy-consensus`.

    `references` are language models' answers (`item, model, label`), which are taken as advice.
    The result then also has `people_label`, which the votes alone give.

    `attrs` has the `method` that was used. `gold` (`item, label`) only scores the result, in its
    `right`, `scored` and `accuracy`, and with references `people_accuracy`.

    With `method="all"` there is a row for each rule instead: `method`, `accuracy` if there is gold,
    the number of labels `changed` against people's majority, and of `ties`.

    `encoding` is that of every text file given, and is guessed for each if left out. `note` is told
    what was understood. Bad input raises a `ValueError` that says what to mend.
    """
    rule_named(DEFAULT_METHOD if method == ALL else method, tolerance=tolerance)
    file = read_votes(votes, columns=columns, encoding=encoding)
    coded, method = code_votes(file), method_for(file, method)
    note(file.understood)
    for message in file.warnings:
        warn(message)
    answers = None
    if gold is not None:
        known = read_gold(gold, columns=columns, encoding=encoding)
        answers = _answers_to_score(known, coded)
        for message in (*known.warnings, *_caveats(known, answers, coded, method)):
            warn(message)
    models = read_references(references, columns=columns, encoding=encoding)
    with_models = with_advisers(coded, models, warn) if models else coded

    if method == ALL:
        return _compare(with_models, _label(coded, "majority", tolerance), tolerance, answers, warn)
    worths: list[Worth] = []
    result = _label(with_models, method, tolerance, worths.append)
    if models:
        result["people_label"] = _label(coded, method, tolerance)["label"]
        note(advice_in_words(result, worths[0], list(models)))
    if answers is not None:
        right = _count_right(result["label"], answers)
        result.attrs.update(right=right, scored=len(answers), accuracy=right / len(answers))
    if answers is not None and models:
        unadvised = _count_right(result["people_label"], answers)
        result.attrs["people_accuracy"] = unadvised / len(answers)
    result.attrs["method"] = method
    result["item"] = file.as_given("item", result["item"])
    for column in result.columns.intersection(["label", "people_label"]):
        result[column] = file.as_given("label", result[column])
    return result


def _label(
    coded: CodedVotes,
    method: str,
    tolerance: int,
    report: Report = ignore,
) -> pd.DataFrame:
    result = decide(
        coded.votes, method, tolerance=tolerance, two_steps=coded.two_steps, report=report
    )
    result["label"] = coded.labels.take(result["label"].to_numpy())
    result.insert(0, "item", coded.votes.item_ids)
    return result


def _compare(
    coded: CodedVotes,
    majority: pd.DataFrame,
    tolerance: int,
    answers: pd.Series | None,
    warn: Callable[[str], None],
) -> pd.DataFrame:
    results = {}
    for method in METHODS:
        try:
            results[method] = _label(coded, method, tolerance)
        except NeedsKnownAnswersError:
            warn(f"left out {method}, which needs tests among the votes")
    labels = [result["label"] for result in results.values()]
    table = pd.DataFrame({"method": list(results)})
    if answers is not None:
        table["accuracy"] = [_count_right(one, answers) / len(answers) for one in labels]
    table["changed"] = [int((one != majority["label"]).sum()) for one in labels]
    table["ties"] = [int(one["tie"].sum()) for one in results.values()]
    return table


def _answers_to_score(gold: Gold, coded: CodedVotes) -> pd.Series:
    """The gold of the items that have votes, indexed by the items' codes."""
    items = coded.votes.item_ids
    answers = gold.labels.reindex(items).reset_index(drop=True).dropna()
    if answers.empty:
        raise InputError(
            f"{gold.name}: none of its items has votes. It has {listed(gold.labels.index, 3)}, "
            f"and the votes have {listed(items, 3)}. Give both the same ids."
        )
    return answers


def _caveats(gold: Gold, answers: pd.Series, coded: CodedVotes, method: str) -> list[str]:
    """What would make the score mean less than it seems to."""
    caveats = []
    unvoted = gold.labels.index.difference(coded.votes.item_ids)
    if len(unvoted):
        caveats.append(
            f"left {plural(len(unvoted), 'item')} with no votes out of the score: "
            f"{listed(unvoted, 3)}"
        )
    strange = [
        answer
        for answer in answers.unique()
        if not any(matches(label, answer) for label in coded.labels)
    ]
    if strange:
        caveats.append(f"has labels that nobody chose, which count as missed: {listed(strange)}")
    tests = int((coded.votes.known[answers.index] != UNKNOWN).sum())
    if tests and method in (ALL, *LEARN_FROM_KNOWN_ANSWERS):
        caveats.append(
            f"scores {plural(tests, 'item')} whose answer the votes already give as a test, "
            "which flatters the rules that learn from tests"
        )
    return [f"{gold.name}: {caveat}" for caveat in caveats]


def _count_right(labels: pd.Series, answers: pd.Series) -> int:
    pairs = pd.DataFrame({"label": labels, "gold": answers}).value_counts().reset_index()
    return sum(count for label, gold, count in pairs.itertuples(False) if matches(label, gold))
