"""The options of a batch. The command, the form and the API are all made from these."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from annotation.currencies import fits, in_currency
from annotation.defaults import FIRST_QUOTA
from annotation.models import Audience, Batch, Scheme, SentenceChoice
from annotation.planning.quotas import DEFAULT_MOST_JUDGMENTS, USUAL_QUOTAS
from annotation.planning.sentence_plans import DEFAULT_TOP, WordVectors

DEFAULT_PRICE: Decimal = Batch.price.field.default


def default_price(currency: str) -> Decimal | None:
    """None where there are no decimals: rounded to one yen, it would pay next to nothing."""
    return in_currency(DEFAULT_PRICE, currency) if fits(DEFAULT_PRICE, currency) else None


class Kind(Enum):
    TEXT = auto()
    TEXTS = auto()
    NUMBER = auto()
    MONEY = auto()
    CHOICE = auto()
    FLAG = auto()


@dataclass(frozen=True)
class Option:
    """How an option is asked for. Which values are allowed is for the operation to say."""

    name: str  # In the API, and with hyphens on the command line.
    kind: Kind
    caption: str
    help: str = ""
    choices: Sequence[tuple[str, str]] = ()
    may_be_none: bool = False
    one: str = ""  # The flag of a list, which is given once for each value.


QUOTA = Option(
    "judgments",
    Kind.NUMBER,
    "Judgments for each unit",
    f"By default {USUAL_QUOTAS[Audience.CROWD]}, or {USUAL_QUOTAS[Audience.EXPERTS]} by experts.",
)
BUDGET = Option(
    "budget", Kind.MONEY, "Budget", "No unit is handed out beyond it.", may_be_none=True
)


def _offered(option: Option, **default: Any) -> Any:
    return field(metadata={"option": option}, **default)


@dataclass(frozen=True, kw_only=True)
class BatchRequest:
    name: str = _offered(Option("name", Kind.TEXT, "Name"))
    audience: str = _offered(
        Option(
            "audience", Kind.CHOICE, "Audience", "By default the crowd.", choices=Audience.choices
        ),
        default=Audience.CROWD.value,
    )
    quota: int | None = _offered(QUOTA, default=None)
    price: Decimal | str | None = _offered(
        Option(
            "pay",
            Kind.MONEY,
            "Pay for a unit",
            f"By default {DEFAULT_PRICE}, in a currency that has decimals.",
        ),
        default=None,
    )
    budget: Decimal | str | None = _offered(BUDGET, default=None)
    topics: Sequence[str] = _offered(
        Option(
            "topics",
            Kind.TEXTS,
            "Topics",
            "Choose any number, or none for all of them.",
            one="topic",
        ),
        default=(),
    )
    speeches: Sequence[str] = _offered(
        Option(
            "speeches",
            Kind.TEXTS,
            "Speeches",
            "Only these, by their ids; or none for all of them.",
            one="speech",
        ),
        default=(),
    )
    sample: int | None = _offered(
        Option("sample", Kind.NUMBER, "Sample", "Only this many speeches, at random."), default=None
    )
    scheme: str = _offered(
        Option(
            "scheme",
            Kind.CHOICE,
            "Scheme",
            "Whether a claim is judged against the whole speech (the default) or against one "
            "sentence at a time.",
            choices=Scheme.choices,
        ),
        default=Scheme.SPEECH.value,
    )
    sentences: str = _offered(
        Option(
            "sentences",
            Kind.CHOICE,
            "Sentences",
            "For the sentence scheme: all (the default), the most similar to the claim, or all "
            "those of the pairs found positive at speech level.",
            choices=SentenceChoice.choices,
        ),
        default="",
    )
    top: int | None = _offered(
        Option("top", Kind.NUMBER, "Similar sentences", f"How many: by default {DEFAULT_TOP}."),
        default=None,
    )
    adaptive: bool = _offered(
        Option(
            "adaptive",
            Kind.FLAG,
            f"Adaptive: start with {FIRST_QUOTA} judgments, then ask again about doubtful pairs",
            "The number of judgments is then the most that a pair gets, by default "
            f"{DEFAULT_MOST_JUDGMENTS}.",
        ),
        default=False,
    )
    quiz: bool = _offered(
        Option("quiz", Kind.FLAG, "Start with a quiz, and mix test questions into the work"),
        default=False,
    )
    all_pairs: bool = _offered(
        Option(
            "all_pairs", Kind.FLAG, "Include pairs that this audience has had in an earlier batch"
        ),
        default=False,
    )
    # A file on the server's machine, so only the command offers it.
    vectors: WordVectors | None = None
    # For `SentenceChoice.MENTIONED`. Labels belong to the app above, which fills this in.
    positive_pairs: frozenset[int] = frozenset()

    @property
    def fingerprint(self) -> str:
        """Equal for two requests that ask for the same."""
        asked = vars(self) | {"positive_pairs": sorted(self.positive_pairs)}
        return hashlib.sha256(repr(asked).encode()).hexdigest()

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "BatchRequest":
        """From an entry point's values. An option that is left empty has its default."""
        return cls(**given(values, OPENING_OPTIONS))


# By the name of the argument that each becomes.
OPENING_OPTIONS: dict[str, Option] = {
    of.name: of.metadata["option"] for of in fields(BatchRequest) if of.metadata
}
CHANGING_OPTIONS = {
    "quota": Option(QUOTA.name, QUOTA.kind, QUOTA.caption, "Units reopen or complete to match."),
    "price": Option("pay", Kind.MONEY, "Pay for a unit", "Units in hand keep their price."),
    "budget": BUDGET,
    "state": Option(
        "state",
        Kind.CHOICE,
        "State",
        "Only an open batch hands out units. A closed one frees its unfinished pairs for the next, "
        "and a void one counts for nothing.",
        choices=Batch.State.choices,
    ),
}


def given(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: values[name] for name in names if values.get(name) is not None}
