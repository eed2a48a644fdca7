"""Turns a file of votes into the work that the statistics take."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from aggregation.vote_files import Gold, VoteFile
from aggregation.vote_files.answers import accepted_answers
from aggregation.vote_files.model_labels import answers_to, nothing_fits
from aggregation.vote_files.sources import listed
from annotation.people.addresses import IPNetwork, parse_address
from annotation.wording import plural
from quality.stats.coded_answers import CodedAnswers, code_answers
from quality.stats.scales import Scale, as_numbers
from quality.stats.shared_addresses import address_sharers
from quality.stats.work import GroupWork, no_rows


@dataclass(frozen=True)
class Campaign:
    file: VoteFile
    positive: list[str] | None
    scale: Scale
    rows: pd.DataFrame
    """For each row of the file: `annotator`, `item` and `label` as codes, `is_test`, `failed`."""
    work: GroupWork
    """With `positive`, its labels are the two classes."""
    model_answers: pd.DataFrame
    """`annotator` and `item` as codes, and `label` as text, which may be one that nobody chose."""
    names: dict[int, str]
    """Annotators by their codes, and references by negative ones."""
    warnings: list[str]

    @property
    def answers(self) -> pd.DataFrame:
        """The rows that are not tests, with the labels as they were given."""
        return self.rows[~self.rows["is_test"]]

    @cached_property
    def as_given(self) -> CodedAnswers:
        return self.coded(self.answers) if self.positive else self.work.coded

    def coded(self, answers: pd.DataFrame) -> CodedAnswers:
        """Some of `answers`, in the form that the statistics take."""
        return code_answers(answers, answers[:0], len(self.file.compact["label"].cat.categories))


def campaign_of(
    file: VoteFile,
    *,
    positive: list[str] | None,
    scale: Scale,
    references: Mapping[str, Gold],
    exempt: Sequence[IPNetwork],
) -> Campaign:
    votes = file.compact
    labels = votes["label"].cat.categories
    codes = {name: votes[name].cat.codes.astype(np.intp) for name in ("annotator", "item", "label")}
    rows = pd.DataFrame(codes).assign(
        is_test=votes.get("is_test", False), failed=_failures(votes, positive)
    )
    measured = rows
    if positive:
        measured = rows.assign(label=votes["label"].isin(positive).astype(np.intp))
    names = dict(enumerate(votes["annotator"].cat.categories))
    warnings = list(file.warnings)

    by_models = [no_rows("annotator", "item", "label").astype({"label": "str"})]
    for number, (name, reference) in enumerate(references.items(), start=1):
        names[-number] = name
        warnings += [warning for warning in reference.warnings if warning not in warnings]
        by_models.append(
            _model_answers(name, reference, votes, positive, scale, warnings).assign(
                annotator=-number
            )
        )
    model_answers = pd.concat(by_models, ignore_index=True)
    work = GroupWork(
        judgments=_pages(votes, rows["annotator"]),
        answers=measured[~rows["is_test"]],
        tests=measured[rows["is_test"]],
        sharers=address_sharers(_addresses(file, rows["annotator"], warnings), exempt=exempt),
        references=_to_copy_from(model_answers, labels, positive),
        n_labels=2 if positive else len(labels),
        has_positive=bool(positive),
    )
    return Campaign(file, positive, scale, rows, work, model_answers, names, warnings)


def _failures(votes: pd.DataFrame, positive: list[str] | None) -> pd.Series:
    """With two classes, an answer in the class of a right one passes, as on the server."""
    if "failed" not in votes:
        return pd.Series(False, index=votes.index)
    if not positive or "gold" not in votes:
        return votes["failed"]
    passing = [
        (gold, answer in positive)
        for gold in votes["gold"].cat.categories
        for answer in accepted_answers(gold)
    ]
    given = pd.MultiIndex.from_arrays([votes["gold"], votes["label"].isin(positive)])
    return votes["failed"] & ~given.isin(passing)


def _pages(votes: pd.DataFrame, annotator: pd.Series) -> pd.DataFrame:
    """A row for each unit. In a file that names no pages, each answer is one."""
    units = pd.DataFrame({"annotator": annotator, "seconds": votes.get("seconds", np.nan)})
    return units.groupby(votes["page"]).max() if "page" in votes else units


def _addresses(
    file: VoteFile, annotator: pd.Series, warnings: list[str]
) -> Iterator[tuple[int, str]]:
    if "ip" not in file.compact:
        return iter(())
    addresses = file.compact["ip"]
    if unread := [text for text in addresses.cat.categories if not parse_address(text)]:
        warnings.append(
            f"{file.name}: left out {plural(len(unread), 'IP address', 'IP addresses')} "
            f"as unreadable: {listed(unread, 3)}"
        )
    uses = pd.DataFrame({"annotator": annotator, "ip": addresses}).dropna().drop_duplicates()
    return zip(uses["annotator"].tolist(), uses["ip"].tolist(), strict=True)


def _model_answers(
    name: str,
    reference: Gold,
    votes: pd.DataFrame,
    positive: list[str] | None,
    scale: Scale,
    warnings: list[str],
) -> pd.DataFrame:
    items, labels = (votes[column].cat.categories for column in ("item", "label"))
    source = name if name == reference.name else f"{reference.name}, model {name}"
    given = answers_to(items, labels, reference).reset_index(drop=True).dropna()
    strange = given[~given.isin([*labels, *(positive or ())])]
    if scale.is_ordered:  # Any number has a distance from the people's.
        strange = strange[np.isnan(as_numbers(pd.Index(strange)))]
    if len(strange) == len(given):
        raise nothing_fits(source, items, labels)
    if len(unvoted := reference.labels.index.difference(items)):
        warnings.append(
            f"{source}: left out {plural(len(unvoted), 'answer')} whose item is not among the "
            f"votes: {listed(unvoted, 3)}"
        )
    if len(strange):
        warnings.append(
            f"{source}: took {plural(len(strange), 'answer')} as wrong for a label that no person "
            f'chose, such as "{strange.iloc[0]}" for "{items[strange.index[0]]}"'
        )
    return pd.DataFrame({"item": given.index, "label": given.array})


def _to_copy_from(
    model_answers: pd.DataFrame, labels: "pd.Index[str]", positive: list[str] | None
) -> pd.DataFrame:
    """The copy test knows only the people's labels."""
    usable = model_answers[model_answers["label"].isin([*labels, *(positive or ())])]
    given = pd.Index(usable["label"])
    label = given.isin(positive) if positive else labels.get_indexer(given)
    return usable.assign(label=np.asarray(label, np.intp))
