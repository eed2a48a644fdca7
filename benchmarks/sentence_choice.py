"""How often the sentences most similar to a claim hold one that annotators found to mention it."""

import argparse
import math
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from annotation.errors import InputError
from annotation.sentences.similarity import SentenceRanker
from annotation.sentences.splitting import split_sentences
from annotation.sentences.word_vectors import read_word_vectors
from annotation.sentences.words import vocabulary
from benchmarks.public_votes import FOLDER

TOPS = (1, 2, 5)
SPEECHES, CLAIMS = 1127, 66

# From a speech's sentences and some claims, to claims by sentences.
Scorer = Callable[[list[str], list[str]], NDArray[np.float64]]


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, "en")]


def cosine_of_scikit_learn(speeches: list[list[str]]) -> Scorer:
    transform = TfidfVectorizer().fit(each for speech in speeches for each in speech).transform
    return lambda sentences, claims: (transform(claims) @ transform(sentences).T).toarray()


def by_length(sentences: list[str], claims: list[str]) -> NDArray[np.float64]:
    return np.tile([float(len(sentence)) for sentence in sentences], (len(claims), 1))


def hits(pair: pd.DataFrame, scorer: Scorer) -> list[bool]:
    scores = scorer(pair["sentence"].tolist(), [pair["claim"].iloc[0]])[0]
    positive = pair["positive"].to_numpy()[np.argsort(-scores.round(9), kind="stable")]
    return [positive[:top].any() for top in TOPS]


def hits_by_chance(pair: pd.DataFrame) -> list[float]:
    n, negative = len(pair), int((~pair["positive"]).sum())
    return [1 - math.comb(negative, min(top, n)) / math.comb(n, min(top, n)) for top in TOPS]


def report_choice(votes: pd.DataFrame, scorers: dict[str, Scorer]) -> None:
    pairs = [pair for _, pair in votes.groupby(["speech_id", "claim_id"])]
    rows = {name: [hits(pair, scorer) for pair in pairs] for name, scorer in scorers.items()}
    rows["Random choice"] = [hits_by_chance(pair) for pair in pairs]
    print(f"{'':28}", *(f"{f'top {top}':>7}" for top in TOPS))
    for name, outcomes in rows.items():
        print(f"{name:28}", *(f"{share:7.1%}" for share in np.mean(outcomes, axis=0)))
    print(
        f"{len(pairs)} pairs, {np.mean([pair['positive'].any() for pair in pairs]):.1%} with a "
        "positive sentence. All of them are explicit, so this says nothing about implicit "
        "mentions, which similarity is known to miss."
    )


def report_splitting(texts: pd.Series, votes: pd.DataFrame) -> None:
    """The transcripts give each sentence a paragraph, which would make this too easy."""
    published = votes.drop_duplicates(["speech_id", "sentence_index"])
    ours = {speech: sentences_of(" ".join(text.split())) for speech, text in texts.items()}
    found = [
        " ".join(row.sentence.split()) in ours[row.speech_id] for row in published.itertuples()
    ]
    print(
        f"With line breaks removed, {sum(found):,} of {len(found):,} sentences are found exactly."
    )


def report_speed(speeches: list[list[str]], claims: list[str]) -> None:
    campaign = list(islice(cycle(speeches), SPEECHES))
    started = time.process_time()
    ranker = SentenceRanker(campaign)
    for sentences in campaign:
        ranker.rank(sentences, claims)
    between = time.process_time()
    peer = cosine_of_scikit_learn(campaign)
    for sentences in campaign:
        np.argsort(-peer(sentences, claims))
    print(
        f"Ranking {SPEECHES:,} speeches for {len(claims)} claims each: {between - started:.1f} s "
        f"of CPU, scikit-learn {time.process_time() - between:.1f} s."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=FOLDER.with_name("debates"))
    parser.add_argument("--vectors", type=Path, help="also try this word2vec text file")
    options = parser.parse_args()
    if not (options.data / "sentence-votes.csv").is_file():
        parser.error(f"{options.data} has no sentence-votes.csv. Set SHARED_DATA or --data.")
    texts = pd.read_csv(options.data / "speeches.csv", index_col="speech_id")["text"]
    claims = pd.read_csv(options.data / "claims.csv")
    votes = pd.read_csv(options.data / "sentence-votes.csv").merge(claims, how="left")
    votes["positive"] = votes["label"] == "yes"

    speeches = [sentences_of(text) for text in texts]
    scorers: dict[str, Scorer] = {"TF-IDF (default)": SentenceRanker(speeches).similarities}
    if options.vectors:
        try:
            vectors = read_word_vectors(options.vectors, vocabulary([*texts, *claims["claim"]]))
        except InputError as error:
            parser.error(str(error))
        scorers["Word vectors"] = SentenceRanker(speeches, vectors).similarities
    scorers["scikit-learn's TF-IDF cosine"] = cosine_of_scikit_learn(speeches)
    scorers["Longest sentences"] = by_length
    report_choice(votes, scorers)
    report_splitting(texts, votes)
    report_speed(speeches, claims["claim"].drop_duplicates().head(CLAIMS).tolist())


if __name__ == "__main__":
    main()
