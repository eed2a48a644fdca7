"""Prepares the report's sections on language models and on each two annotators."""

from typing import Any

import pandas as pd

from annotation.wording import plural
from quality.audit.language_models import ModelFindings
from quality.stats.alt_test import AltTest

MOST_DIFFERENCES, MOST_KAPPAS = 15, 30
ABSENT = "\N{EN DASH}"
OUTCOMES = {True: ("reliable", "passes"), False: ("low_quality", "does not pass")}


def model_section(models: ModelFindings, *, is_ordered: bool) -> dict[str, Any]:
    tests = {
        "Against the answers that count": [(one.name, one.of_counted) for one in models.tested]
    }
    if any(one.of_all != one.of_counted for one in models.tested):
        tests["Against all answers"] = [(one.name, one.of_all) for one in models.tested]
    return {
        "answer": models.answer,
        "verdicts": [one.verdict for one in models.tested if one.verdict != models.answer],
        "tables": {
            caption: [_test_row(name, test, is_ordered) for name, test in rows]
            for caption, rows in tests.items()
        },
        "differences": models.differences.head(MOST_DIFFERENCES).to_dict("records"),
        "n_differences": plural(len(models.differences), "item"),
        "is_cut_short": len(models.differences) > MOST_DIFFERENCES,
    }


def _test_row(name: str, test: AltTest, is_ordered: bool) -> dict[str, object]:
    style, outcome = ("pending", "no verdict") if test.passes is None else OUTCOMES[test.passes]
    weighted = [test.weighted_kappa] if is_ordered else []
    shares = map(_figure, (test.kappa, *weighted, test.winning_rate, test.advantage))
    figures = [f"{test.answers:,}", f"{test.people_tested:,}", *shares]
    return {"name": name, "style": style, "outcome": outcome, "figures": figures}


def kappa_section(kappas: pd.DataFrame) -> dict[str, Any]:
    is_weighted = bool(kappas["weighted_kappa"].notna().any())
    rows = [
        {
            "names": [row["annotator"], row["other"]],
            "figures": [
                f"{row['items']:,}",
                f"{row['agreed']:,}",
                _figure(row["kappa"]),
                *([_figure(row["weighted_kappa"])] if is_weighted else []),
            ],
        }
        for row in kappas.head(MOST_KAPPAS).to_dict("records")
    ]
    left_out = len(kappas) - len(rows)
    return {"rows": rows, "is_weighted": is_weighted, "left_out": left_out and f"{left_out:,}"}


def _figure(value: float | None) -> str:
    return ABSENT if value is None or pd.isna(value) else f"{value:z.2f}"
