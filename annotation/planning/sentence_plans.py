"""Turns units of claims into units of sentence-level questions (Lavee et al., section 3).

A test's claim goes through the same choice of sentences as any other, and so appears as often.
Otherwise the claim that came up only once would be the test.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation import world
from annotation.models import Batch, KnownAnswer, Pair, Project, Speech
from annotation.planning.storing import Ask
from annotation.sentences.similarity import SentenceRanker
from annotation.sentences.splitting import Span, split_sentences
from annotation.sentences.word_vectors import Vector, read_word_vectors
from annotation.sentences.words import vocabulary

DEFAULT_TOP = 2


@dataclass(frozen=True)
class WordVectors:
    name: str
    table: Mapping[str, Vector]


def vectors_for(project: Project, path: Path) -> WordVectors:
    """Slow for a large file, so call it before the project is locked."""
    texts = [
        *project.speeches.values_list("text", flat=True),
        *project.topic_claims.values_list("claim", flat=True),
        *Pair.objects.filter(speech__project=project).values_list("claim", flat=True).distinct(),
        *KnownAnswer.objects.filter(speech__project=project).values_list("claim", flat=True),
    ]
    return WordVectors(path.name, read_word_vectors(path, vocabulary(texts)))


class SentencePlanner:
    """Splits a project's speeches once, to plan for each of them."""

    def __init__(self, batch: Batch, vectors: WordVectors | None) -> None:
        project, language = batch.project, batch.project.task.language
        self._absent_key = project.task.absent_key
        self._top, self._max_claims = batch.top, project.max_claims
        self._sentences = {
            speech: {span: text[span.start : span.end] for span in split_sentences(text, language)}
            for speech, text in project.speeches.values_list("pk", "text").iterator()
        }
        self._ranker, self._claims = None, {}
        if batch.top:
            texts = (list(sentences.values()) for sentences in self._sentences.values())
            self._ranker = SentenceRanker(texts, vectors.table if vectors else None)
            pairs = Pair.objects.filter(speech__project=project)
            self._claims = dict(pairs.values_list("pk", "claim"))

    def sentences_a_claim(self, speech: Speech) -> int:
        return len(list(self._sentences[speech.pk])[: self._top])

    def work_units(self, speech: Speech, asks: Sequence[Ask]) -> Iterator[list[Ask]]:
        """Units of nearly equal size, each of which has every one of these claims."""
        asks = world.chance().sample(asks, len(asks))
        by_claim = map(self._questions, asks, self._chosen(speech, asks))
        by_turns = [question for turn in zip(*by_claim, strict=True) for question in turn]
        total = len(by_turns)
        units = math.ceil(total / self._max_claims)
        for number in range(units):
            yield by_turns[total * number // units : total * (number + 1) // units]

    def test_unit(self, speech: Speech, asks: Sequence[Ask]) -> list[Ask]:
        """One sentence a claim, so that the two answers weigh alike."""
        return [
            ask._replace(sentence=self._known_sentence(ask) or world.chance().choice(sentences))
            for ask, sentences in zip(asks, self._chosen(speech, asks), strict=True)
        ]

    def _chosen(self, speech: Speech, asks: Sequence[Ask]) -> list[list[Span]]:
        sentences = self._sentences[speech.pk]
        spans = list(sentences)
        if self._ranker is None:
            return [spans] * len(asks)
        claims = [ask.test.claim if ask.test else self._claims[ask.pair or 0] for ask in asks]
        ranks = self._ranker.rank(list(sentences.values()), claims)
        return [sorted(spans[place] for place in ranked[: self._top]) for ranked in ranks]

    def _questions(self, ask: Ask, sentences: list[Span]) -> list[Ask]:
        known = self._known_sentence(ask)
        if known is None:
            return [ask._replace(sentence=sentence) for sentence in sentences]
        if known not in sentences:
            sentences = sorted([known, *world.chance().sample(sentences, len(sentences) - 1)])
        # Its other sentences are open questions if the claim is a pair, and filler if not.
        return [
            Ask(ask.pair, ask.test if sentence == known or ask.pair is None else None, sentence)
            for sentence in sentences
        ]

    def _known_sentence(self, ask: Ask) -> Span | None:
        test = ask.test
        if test is None or test.answer == self._absent_key:
            return None
        return test.sentence
