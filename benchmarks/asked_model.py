"""Asks a real model about a sample of QAGS, and scores it against the people's majority.

    LABELJURY_MODEL_URL=http://127.0.0.1:8080/v1 python -m benchmarks.asked_model NAME --sample 100

It runs the product's own commands, in a data folder that it throws away.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from tests.support.programs import require_data
from tests.support.site import Site

TASK = """
question = "According to the article"
text_name = "article"
claim_name = "sentence"

[[labels]]
key = "supported"
caption = "Supported"
positive = true
help = "The article says all that the sentence says."

[[labels]]
key = "unsupported"
caption = "Not supported"
help = "The sentence says something that the article does not."
"""
ANSWERS = """
    SELECT speech.key, pair.claim_key, answer.label FROM annotation_referenceanswer answer
    JOIN annotation_pair pair ON pair.id = answer.pair_id
    JOIN annotation_speech speech ON speech.id = pair.speech_id
"""
PAIR = ["speech_id", "claim_id"]


def ask(model: str, sample: int, data: Path) -> pd.DataFrame:
    server = {
        name.removeprefix("LABELJURY_"): value
        for name, value in os.environ.items()
        if name.startswith("LABELJURY_MODEL_")
    }
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, **server)
        Path(folder, "task.toml").write_text(TASK)
        site.run("project", "create", "qags", "--task", "task.toml")
        files = {"speeches": "articles.csv", "claims": "sentences.csv", "votes": "votes.csv"}
        sources = [f"--{kind}={data / name}" for kind, name in files.items()]
        site.run("load", "qags", *sources, "--audience=crowd")
        command = [*site.program, "ask", "qags", f"--model={model}", f"--sample={sample}", "--yes"]
        subprocess.run(command, env=site.environment, check=False)
        return pd.DataFrame(site.query(ANSWERS), columns=[*PAIR, "model"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--sample", type=int, default=100)
    options = parser.parse_args()
    data = require_data("summaries").resolve()
    answers = ask(options.model, options.sample, data)
    if answers.empty:
        raise SystemExit("The model gave no answer to score.")
    votes = pd.read_csv(data / "votes.csv")
    majority = votes.groupby(PAIR)["label"].agg(lambda labels: labels.mode()[0]).rename("people")
    both = answers.join(majority, on=PAIR)
    commonest = majority.mode()[0]
    both["always"] = commonest
    print(f"\nAgainst the people's majority, on the {len(both)} pairs that were answered:")
    for name, column in ((options.model, "model"), (f"always {commonest}", "always")):
        right = binomtest(int((both[column] == both["people"]).sum()), len(both))
        low, high = right.proportion_ci()
        kappa = cohen_kappa_score(both[column], both["people"])
        print(f"{name}: {right.statistic:.1%} (95%: {low:.0%} to {high:.0%}), kappa {kappa:.2f}")
    print(pd.crosstab(both["people"], both["model"]))


if __name__ == "__main__":
    main()
