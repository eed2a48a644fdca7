"""Checks the annotators of a campaign that ran elsewhere."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from django.template import Context, Engine

from aggregation.rules import DEFAULT_METHOD, rule_named
from aggregation.rules.design import refuse_too_many_cells
from aggregation.vote_files import (
    References,
    Source,
    code_votes,
    method_for,
    read_references,
    read_votes,
)
from annotation.db.scratch import clear_unlocked_scratch, scratch_in
from annotation.defaults import PRIVATE_NETWORKS
from annotation.errors import InputError
from annotation.people.addresses import parse_networks
from annotation.tables import write_table
from labeljury.environment import templates_dir
from labeljury.standalone.telling import print_note, warn_the_caller
from quality.audit.campaign import Campaign, campaign_of
from quality.audit.judging import CALIBRATED, Verdicts, judge
from quality.audit.kappas import kappas_of
from quality.audit.labelling import label_items
from quality.audit.language_models import ModelFindings, check_epsilon, compare_models
from quality.audit.positive import positive_labels
from quality.audit.report import report_context
from quality.audit.scale import scale_of
from quality.audit.sentences import scale_note
from quality.audit.size import refuse_too_large
from quality.audit.summary import summarise
from quality.stats.alt_test import DEFAULT_EPSILON

REPORT, ANNOTATORS, LABELS, KAPPAS, SUMMARY = FILES = (
    "report.html",
    "annotators.csv",
    "labels.csv",
    "kappas.csv",
    "summary.json",
)
MODELS = "models.csv"  # It is written only where there are references.
# What shows that a file is an earlier audit's. People's votes often have one of these names too.
MARKS = {
    REPORT: b"Made by labeljury",
    ANNOTATORS: b",paper_reasons",
    LABELS: b",tie,source,counted",
    KAPPAS: b"annotator,other,items,agreed",
    SUMMARY: b'"paper_levels"',
    MODELS: b",counted_winning_rate",
}
DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Audit:
    """`annotators`, `labels`, `kappas`, `models` and `summary` hold what those files do."""

    annotators: pd.DataFrame
    labels: pd.DataFrame
    kappas: pd.DataFrame
    summary: dict[str, Any]
    _campaign: Campaign = field(repr=False)
    _verdicts: Verdicts = field(repr=False)
    _models: ModelFindings | None = field(repr=False)

    @cached_property
    def models(self) -> pd.DataFrame | None:
        """A row for each model. Without references there is no table."""
        return self._models.table if self._models else None

    @property
    def differences(self) -> pd.DataFrame | None:
        """The items on which the models and the people who count differ, the plainest first."""
        return self._models.differences if self._models else None

    @property
    def files(self) -> tuple[str, ...]:
        return (*FILES, MODELS) if self._models else FILES

    def report(self) -> str:
        """One HTML page that loads nothing else."""
        values = report_context(
            self._campaign,
            self._verdicts,
            self.summary,
            labels=self.labels,
            kappas=self.kappas,
            models=self._models,
        )
        template = Engine(dirs=[str(templates_dir())]).get_template("audit/report.html")
        # Localising a number or a time would need Django's settings.
        return template.render(Context(values, use_l10n=False, use_tz=False))

    def save(self, folder: Path | str) -> None:
        """Write the files. A failure leaves earlier ones as they were."""
        summary = json.dumps(self.summary, indent=2, ensure_ascii=False, allow_nan=False)
        tables = {ANNOTATORS: self.annotators, LABELS: self.labels, KAPPAS: self.kappas}
        if self.models is not None:
            tables[MODELS] = self.models
        try:
            refuse_to_replace(Path(folder), self.files)
            with scratch_in(Path(folder), "audit") as unfinished:
                clear_unlocked_scratch(Path(folder), FILES)
                for name, text in ((REPORT, self.report()), (SUMMARY, summary + "\n")):
                    Path(unfinished, name).write_bytes(text.encode(errors="replace"))
                for name, table in tables.items():
                    schema = pa.Schema.from_pandas(table, preserve_index=False).remove_metadata()
                    rows = [table.round(DECIMALS)]
                    write_table(rows, Path(unfinished, name), schema=schema, file_format="csv")
                if MODELS not in tables and _is_an_audits(Path(folder, MODELS)):
                    Path(folder, MODELS).unlink()
                for name in self.files:
                    Path(unfinished, name).replace(Path(folder, name))
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror or error}.") from None


def refuse_to_replace(folder: Path, names: Iterable[str]) -> None:
    """Only an earlier audit's files may be written over."""
    for path in (folder / name for name in names):
        if path.is_file() and not _is_an_audits(path):
            raise InputError(
                f"{path} is not from an audit, and would be lost. Give the audit another folder."
            )


def _is_an_audits(path: Path) -> bool:
    return path.is_file() and MARKS[path.name] in path.read_bytes()


def audit(
    votes: Source,
    *,
    policy: str = CALIBRATED,
    positive: object = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    min_seconds: float | None = None,
    method: str = DEFAULT_METHOD,
    references: References | None = None,
    scale: str | None = None,
    epsilon: float = DEFAULT_EPSILON,
    exempt_networks: str = PRIVATE_NETWORKS,
    warn: Callable[[str], None] = warn_the_caller,
    note: Callable[[str], None] = print_note,
) -> Audit:
    """Give every annotator a level with reasons, and label the items from the work that counts.

    `votes` is a DataFrame or a path: `item, annotator, label`, or a platform's export. `columns`
    maps our names to its own. `positive`, a label or a list of them, reduces answers to two
    classes. `min_seconds` is the least time for a page. `scale` is `nominal`, `ordinal` or
    `interval`; where the labels are numbers and it is left out, a warning gives alpha on each.

    `references` has language models' answers (`item, label`, and `model` for several): one source,
    a list, or a mapping from names. The copy test runs against them, and each takes the alternative
    annotator test with the margin `epsilon`. `note` is told what was understood of the votes,
    before the long work.

    `encoding` is that of every text file given, and is guessed for each if left out.
    Bad input raises a `ValueError` that says what to mend.
    """
    rule_named(method)
    check_epsilon(epsilon)
    try:
        exempt = parse_networks(exempt_networks)
    except ValueError as error:
        raise InputError(f"--exempt-networks: {error}.") from None
    file = read_votes(votes, columns=columns, encoding=encoding, with_set_aside=True)
    note(file.understood)
    coded, method = code_votes(file), method_for(file, method)
    refuse_too_many_cells(coded.votes)
    given_labels = file.compact["label"].cat.categories
    campaign = campaign_of(
        file,
        positive=None if positive is None else positive_labels(positive, given_labels),
        scale=scale_of(given_labels, scale),
        references=read_references(references, columns=columns, encoding=encoding),
        exempt=exempt,
    )
    for message in campaign.warnings:
        warn(message)
    refuse_too_large(campaign.work.coded)

    verdicts = judge(campaign, policy=policy, min_seconds=min_seconds)
    counted = ~verdicts.table["set_aside"].to_numpy()[coded.votes.annotator]
    labels = label_items(coded, counted, method=method, positive=campaign.positive)
    of_all = labels
    if not counted.all():
        everyone = np.ones_like(counted)
        of_all = label_items(coded, everyone, method=method, positive=campaign.positive)
    changed = int((labels["label"] != of_all["label"]).sum())
    kappas, is_complete = kappas_of(campaign, verdicts)
    models = (
        compare_models(campaign, verdicts, epsilon=epsilon) if len(campaign.model_answers) else None
    )

    summary = summarise(campaign, verdicts, kappas, method=method, labels_changed=changed)
    summary |= {
        "kappas_complete": is_complete,
        "scale_note": None if scale or positive is not None else scale_note(summary),
        "epsilon": float(epsilon),
        "models_answer": models.answer if models else None,
        "verdicts": {one.name: one.verdict for one in models.tested} if models else {},
    }
    if summary["scale_note"]:
        warn(summary["scale_note"])
    for column in ("item", "label"):
        labels[column] = file.as_given(column, labels[column])
    return Audit(verdicts.table, labels, kappas, summary, campaign, verdicts, models)
