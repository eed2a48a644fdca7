"""What a column's name suggests that it holds."""

import re
from collections.abc import Iterable

from annotation.tables.headers import is_spelling_of


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ANNOTATORS = _set(
    "annotator worker turker turk performer rater coder judge labeler labeller assessor grader"
)
# These may as well be a text's authors, so they count only where nothing better is found.
PEOPLE = _set("user username participant respondent reviewer evaluator contributor expert person")
ANSWERS = _set(
    "label answer response rating score judgment judgement choice vote verdict annotation "
    "decision grade value winner"
)
ITEMS = _set("item task instance example sample question pair unit stimulus")
IDS = _set("id uid uuid guid key idx index name")
COUNTS = _set("count counter tally n num number total")
DERIVED = _set(
    "gold golden true truth majority consensus hard soft mean average dist distribution "
    "goldstandard final adjudicated prediction predicted suggestion"
)
PARTS = _set("model system method condition variant candidate turn sentence line segment")
BOOKKEEPING = _set("time timestamp date at duration seconds ms status")
KNOWN = ANNOTATORS | PEOPLE | ANSWERS | ITEMS | IDS | COUNTS

LANGUAGE_MODEL = re.compile(
    r"gpt|llama|mi[sx]tral|gemini|qwen|deepseek|(?<![a-z])(llm|model|bert)(?![a-z])"
    r"|(claude|gemma)[ _.-]?(\d|opus|sonnet|haiku)",
    re.IGNORECASE,
)
WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")


def words(name: str) -> list[str]:
    """In lower case and the singular: `workerIDs`, `worker_ids` and `workerid` are alike."""
    found = []
    for word in map(str.casefold, WORD.findall(name.replace("IDs", "ID"))):
        single = word[:-1] if word.endswith("s") and word[:-1] in KNOWN else word
        is_joined_id = single.endswith("id") and single[:-2] in KNOWN
        found += [single[:-2], "id"] if is_joined_id else [single]
    return found


def subject(name: str) -> str:
    """The last word that does not merely say "id"."""
    return next((word for word in reversed(words(name)) if word not in IDS), "")


def leaf(name: str) -> str:
    return re.split(r"[.:]", name)[-1]


def has_word(name: str, among: frozenset[str]) -> bool:
    return not among.isdisjoint(words(name))


def is_plural(name: str) -> bool:
    return name.casefold().endswith("s")


def names_annotator(name: str, among: frozenset[str] = ANNOTATORS | PEOPLE) -> bool:
    return subject(name) in among and not has_word(leaf(name), COUNTS)


def names_answer(name: str) -> bool:
    is_other = has_word(leaf(name), COUNTS | DERIVED | IDS)
    return subject(name) in ANSWERS and not is_other


def names_only_answer(name: str) -> bool:
    """`responses.label` does, and `old_label` does not."""
    return names_answer(name) and len(words(leaf(name))) == 1


def names_id(name: str) -> bool:
    return has_word(leaf(name), IDS) or leaf(name).casefold() in ITEMS


def names_bookkeeping(name: str) -> bool:
    return subject(name) in BOOKKEEPING


def by_promise_as_item(names: Iterable[str]) -> list[str]:
    """`pair_id`, then `id`, then `link_id`, then `question`, then the rest."""

    def rank(name: str) -> int:
        about = subject(leaf(name))
        if not has_word(leaf(name), IDS):
            return 3 if about in ITEMS else 4
        return 0 if about in ITEMS else 2 if about else 1

    return sorted(names, key=lambda name: (rank(name), name.casefold()))


def called(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that a user means: `tone` finds `Answer.tone`, unless there is a `tone`."""
    names = list(names)
    if wanted in names:
        return [wanted]
    whole = [name for name in names if is_spelling_of(name, wanted)]
    return whole or [name for name in names if _ends_in(name, wanted)]


def _ends_in(name: str, wanted: str) -> bool:
    endings = (name[mark.end() :] for mark in re.finditer(r"[.:]", name))
    return any(is_spelling_of(ending, wanted) for ending in endings)
