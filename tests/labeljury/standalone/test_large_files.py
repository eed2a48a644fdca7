"""Many people with many labels, and a survey in which all share every item. Both are simulated."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from annotation.errors import InputError
from labeljury import aggregate, audit
from tests.support.programs import ROOT

FOLDER = Path(__file__).parent / "large"
# The cap is on the address space, which is never less than the memory in use.
UNDER_A_CAP = (
    "import resource; resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))\n"
    "import labeljury.cli; labeljury.cli.main()"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "people", "items", "with_kappa"),
    [("labels200-3000people.csv", 3_000, 2_000, 0), ("survey-8000people.csv.gz", 8_000, 25, 8_000)],
)
def test_large_files_give_a_result_under_a_cap_of_1_gb(name, people, items, with_kappa, tmp_path):
    stored, votes = (FOLDER / name).read_bytes(), tmp_path / "votes.csv"
    votes.write_bytes(gzip.decompress(stored) if name.endswith(".gz") else stored)

    for command, output in (("aggregate", "labels.csv"), ("audit", "audit")):
        arguments = [sys.executable, "-c", UNDER_A_CAP, command, votes, "-o", tmp_path / output]
        subprocess.run(arguments, cwd=ROOT, check=True)

    summary = json.loads((tmp_path / "audit" / "summary.json").read_text())
    assert (summary["annotators"], summary["annotators_with_kappa"]) == (people, with_kappa)
    for labels in ("labels.csv", "audit/labels.csv"):
        assert len(pd.read_csv(tmp_path / labels)) == items


@pytest.fixture
def votes():
    rows = [(item, who, f"l{(item + who // 5) % 12}") for item in range(24) for who in range(6)]
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


@pytest.mark.parametrize(
    ("run", "variable", "needed"),
    [
        (aggregate, "LABELJURY_MAX_LABEL_CELLS", 360),
        (audit, "LABELJURY_MAX_LABEL_CELLS", 360),
        (audit, "LABELJURY_MAX_CONFUSION_CELLS", 864),
        (audit, "LABELJURY_MAX_COMPARISONS", 180),
    ],
)
def test_a_refusal_names_its_limit_and_raising_it_works(run, variable, needed, votes, monkeypatch):
    monkeypatch.setenv(variable, str(needed - 1))
    with pytest.raises(InputError, match=f" {needed} .*{variable} raises it"):
        run(votes)
    monkeypatch.setenv(variable, str(needed))
    run(votes)


@pytest.mark.parametrize("method", ["auto", "dawid-skene"])
def test_classes_in_short_runs_give_the_same_labels(method, votes, monkeypatch):
    votes = votes.sample(frac=0.7, random_state=0)
    expected = aggregate(votes, method)
    monkeypatch.setattr("aggregation.rules.design.RUN_CELLS", 1)
    pd.testing.assert_frame_equal(aggregate(votes, method), expected, rtol=1e-12)
