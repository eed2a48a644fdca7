"""A task, and all that follows from its labels."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Final

from annotation.task import paper

NOMINAL: Final = "nominal"
ORDINAL: Final = "ordinal"
FEWEST_LABELS, MOST_LABELS = 2, 9
LABEL_KEY_CHARACTERS = 40
# The key of `Task.any_positive`, which no label may take.
ANY_POSITIVE: Final = "any_positive"

# A batch offers all of the task's labels, or only `Task.yes_and_no`. Both names are released.
ALL_LABELS: Final = "three"
YES_OR_NO: Final = "binary"

# A stored judgment spends one letter on each question, by its label's place. Never reassign one.
_LETTERS: Final = "einabcdfg"
_ANY_POSITIVE_LETTER: Final = "m"
UNANSWERED: Final = "-"


@dataclass(frozen=True)
class TaskLabel:
    key: str
    caption: str
    help: str = ""
    positive: bool = False


@dataclass(frozen=True)
class Task:
    question: str
    labels: tuple[TaskLabel, ...]
    text_name: str = "text"
    claim_name: str = "statement"
    language: str = "en"
    shuffle: bool = True
    scale: str = NOMINAL

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(label.key for label in self.labels)

    @cached_property
    def positive_keys(self) -> tuple[str, ...]:
        return tuple(label.key for label in self.labels if label.positive)

    @cached_property
    def negative_keys(self) -> tuple[str, ...]:
        """All the keys, where no label is positive."""
        return tuple(label.key for label in self.labels if not label.positive)

    @property
    def has_positive(self) -> bool:
        return bool(self.positive_keys)

    @cached_property
    def has_papers_labels(self) -> bool:
        """Whatever their captions and language."""
        return self.keys == paper.KEYS and self.negative_keys == (paper.NO_MENTION,)

    @cached_property
    def absent_key(self) -> str | None:
        """The only label that is not positive, which says that a speech lacks the claim.

        Opposing-stance tests and the sentence scheme need one.
        """
        return self.negative_keys[0] if len(self.negative_keys) == 1 else None

    @cached_property
    def any_positive(self) -> TaskLabel | None:
        """Stands for the positive labels in an answer that does not tell them apart."""
        if self.absent_key is None or len(self.positive_keys) == 1:
            return None
        if self.has_papers_labels:
            return TaskLabel(paper.MENTIONED, paper.MENTIONED.capitalize(), positive=True)
        captions = (label.caption for label in self.labels if label.positive)
        return TaskLabel(ANY_POSITIVE, " / ".join(captions), positive=True)

    @cached_property
    def answers(self) -> tuple[TaskLabel, ...]:
        """All that can be stored. An answer's place here is its code in arrays."""
        return (*self.labels, self.any_positive) if self.any_positive else self.labels

    @cached_property
    def answer_keys(self) -> tuple[str, ...]:
        return tuple(answer.key for answer in self.answers)

    @cached_property
    def captions(self) -> dict[str, str]:
        return {answer.key: answer.caption for answer in self.answers}

    @cached_property
    def yes_and_no(self) -> tuple[str, str] | None:
        """The two answers to "does it make the claim?", where that question has a meaning."""
        if self.absent_key is None:
            return None
        return self.side_of(self.positive_keys[0]), self.absent_key

    def offered(self, label_set: str) -> tuple[str, ...]:
        """The keys that a batch's annotators choose from."""
        return self.yes_and_no if label_set == YES_OR_NO and self.yes_and_no else self.keys

    def is_positive(self, key: str) -> bool:
        return key not in self.negative_keys

    @property
    def positive_name(self) -> str:
        """What exports and the console call a positive answer."""
        return paper.MENTIONED if self.has_papers_labels else "positive"

    @cached_property
    def sides(self) -> dict[str, int]:
        """What measures and tests compare: 1 for positive and 0 for not, or else the label."""
        if self.has_positive:
            return {key: int(self.is_positive(key)) for key in self.answer_keys}
        return {key: place for place, key in enumerate(self.keys)}

    @property
    def n_sides(self) -> int:
        return 2 if self.has_positive else len(self.labels)

    @property
    def sides_are_ordered(self) -> bool:
        return self.scale == ORDINAL and not self.has_positive

    def agree(self, one: str, other: str) -> bool:
        return self.sides[one] == self.sides[other]

    def side_of(self, key: str) -> str:
        """The answer that says no more than this one's side, where the task has such an answer."""
        return self.any_positive.key if self.any_positive and self.is_positive(key) else key

    def answer_for(self, agreeing: Iterable[str]) -> str:
        """One answer that stands for several of one side."""
        counts = Counter(agreeing)
        commonest = max(reversed(self.answer_keys), key=counts.__getitem__)
        return commonest if len(counts) == 1 else self.side_of(commonest)

    def takes_evidence(self, key: str) -> bool:
        """No sentence can show that a claim is absent."""
        return key != self.absent_key

    @cached_property
    def letter_of(self) -> dict[str, str]:
        letters = _LETTERS[: len(self.labels)] + _ANY_POSITIVE_LETTER
        return dict(zip(self.answer_keys, letters, strict=False))

    @cached_property
    def key_of_letter(self) -> dict[str, str]:
        return {letter: key for key, letter in self.letter_of.items()}

    def parse(self, text: str) -> str | None:
        """The key of a label as people write it: its key or caption, in any case and spacing."""
        text = text.strip()
        if text in self.captions:
            return text
        return self._key_of_caption.get(text.casefold()) or self._spellings.get(_plainly(text))

    @cached_property
    def _key_of_caption(self) -> dict[str, str]:
        return {caption.casefold(): key for key, caption in self.captions.items()}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spelled = [
            *(paper.OTHER_SPELLINGS.items() if self.has_papers_labels else ()),
            *((answer.caption, answer.key) for answer in self.answers),
            *((key, key) for key in self.answer_keys),
        ]
        meanings = {(_plainly(spelling), key) for spelling, key in spelled}
        counts = Counter(spelling for spelling, _ in meanings)
        return {spelling: key for spelling, key in meanings if counts[spelling] == 1}

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


@lru_cache(maxsize=256)
def task_from_json(stored: str) -> Task:
    values = json.loads(stored)
    return Task(**values | {"labels": tuple(TaskLabel(**label) for label in values["labels"])})


def _plainly(text: str) -> str:
    """Without case, spaces and punctuation, unless it has a meaning: -1, 1.5 and A- keep theirs."""
    text = unicodedata.normalize("NFKC", text).casefold()
    try:
        return repr(float(text))
    except ValueError:
        letters = "".join(one for one in text if unicodedata.category(one)[0] not in "PZC")
        return letters + "-" if text.endswith("-") else letters or text
