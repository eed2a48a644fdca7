"""A simulated crowd beside simulated models, for tests of advice and of the Models page."""

import numpy as np
import pandas as pd

from annotation.loading import Sources, load

LABELS = ("explicit", "no_mention")


def answers(truth, accuracy, rng, labels=LABELS):
    mistakes = (truth + rng.integers(1, len(labels), len(truth))) % len(labels)
    return np.array(labels)[np.where(rng.random(len(truth)) < accuracy, truth, mistakes)]


def crowd(*, items, people, models, labels=LABELS, seed=0):
    """`people` and `models` map names to accuracies. Returns the truth, votes and answers."""
    rng = np.random.default_rng(seed)
    truth, ids = rng.integers(len(labels), size=items), [f"c{n}" for n in range(1, items + 1)]

    def frame(column, accuracies):
        return pd.concat(
            pd.DataFrame({"item": ids, column: name, "label": answers(truth, right, rng, labels)})
            for name, right in accuracies.items()
        ).reset_index(drop=True)

    right = pd.Series(np.array(labels)[truth], ids)
    return right, frame("annotator", people), frame("model", models)


def load_into(zoo, *, votes=None, models=None, audience="crowd"):
    """The items become the claims of the `Campaign`'s speech `s1`."""

    def file(name, frame):
        if frame is None:
            return None
        path = zoo.folder / f"{name}.csv"
        frame.rename(columns={"item": "claim_id"}).assign(speech_id="s1").to_csv(path, index=False)
        return path

    sources = Sources(
        votes=file("votes", votes),
        audience=None if votes is None else audience,
        reference=file("models", models),
    )
    load(project=zoo.project, sources=sources)
