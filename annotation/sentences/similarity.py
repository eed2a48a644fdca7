"""Ranks a speech's sentences by their likeness to a claim (Lavee et al., section 3)."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from annotation.sentences.word_vectors import Vector
from annotation.sentences.words import terms_of

Floats = NDArray[np.float64]
Weights = dict[str, float]


class SentenceRanker:
    """The product of TF-IDF vectors or, given word vectors, the cosine of idf-weighted means.

    A word's idf is learned from the sentences of all the speeches.
    """

    def __init__(
        self,
        sentences_of_speeches: Iterable[Sequence[str]],
        vectors: Mapping[str, Vector] | None = None,
    ) -> None:
        self._vectors = vectors
        self._n_sentences = 0
        self._sentences_with: Counter[str] = Counter()
        for sentences in sentences_of_speeches:
            self._n_sentences += len(sentences)
            for sentence in sentences:
                self._sentences_with.update(set(terms_of(sentence)))

    def rank(self, sentences: Sequence[str], claims: Sequence[str]) -> list[list[int]]:
        """For each claim, the sentences' indices, most similar first. Ties go to the earlier."""
        # Rounding keeps the order of additions from deciding a tie.
        scores = self.similarities(sentences, claims).round(9)
        ranks: list[list[int]] = np.argsort(-scores, axis=1, kind="stable").tolist()
        return ranks

    def similarities(self, sentences: Sequence[str], claims: Sequence[str]) -> Floats:
        """Claims by sentences. A text without a known word is 0 to everything."""
        weights = [self._weights(text) for text in (*claims, *sentences)]
        if self._vectors:
            points = _mean_vectors(weights, self._vectors)
        else:
            points = _tf_idf_vectors(weights, of_claims=weights[: len(claims)])
        return points[: len(claims)] @ points[len(claims) :].T

    def _weights(self, text: str) -> Weights:
        return {word: n * self._idf(word) for word, n in Counter(terms_of(text)).items()}

    def _idf(self, word: str) -> float:
        return math.log((self._n_sentences + 2) / (self._sentences_with[word] + 1))


def _tf_idf_vectors(weights: list[Weights], *, of_claims: list[Weights]) -> Floats:
    """Only the claims' words get columns, since no other adds to a product.

    Lengths are left as they are: a cosine would favour short sentences that just name the topic.
    """
    words = dict.fromkeys(word for claim in of_claims for word in claim)
    column = {word: place for place, word in enumerate(words)}
    points = np.zeros((len(weights), len(column)))
    for point, text in zip(points, weights, strict=True):
        for word in text.keys() & column.keys():
            point[column[word]] = text[word]
    return points


def _mean_vectors(weights: list[Weights], vectors: Mapping[str, Vector]) -> Floats:
    """Of length 1, or 0."""
    points = np.zeros((len(weights), len(next(iter(vectors.values())))))
    for point, text in zip(points, weights, strict=True):
        if known := [word for word in text if word in vectors]:
            point += np.array([text[word] for word in known]) @ [vectors[word] for word in known]
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    np.divide(points, lengths, out=points, where=lengths > 0)
    return points
