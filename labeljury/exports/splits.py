"""Divides speeches among train, dev and test, so that no model is tested on what it has seen.

Those of one topic stay together. Without a topic, those with one text or one recording do.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import sha256

from django.db.models import QuerySet

from annotation.errors import InputError
from annotation.loading.ids import derived_speech_key
from annotation.models import Speech
from annotation.wording import plural

SHARES = {"train": 0.7, "dev": 0.15, "test": 0.15}
# No topic can start with it.
WITHOUT_TOPIC = "\0"


def check_speeches(speeches: QuerySet[Speech]) -> None:
    _check_groups(_groups_of(speeches).values())


def split_speeches(speeches: QuerySet[Speech], pairs: Mapping[int, int]) -> dict[int, str]:
    """A speech's id -> its split, given how many labelled pairs each has."""
    groups = _groups_of(speeches)
    sizes: Counter[str] = Counter()
    for speech, group in groups.items():
        sizes[group] += pairs.get(speech, 0)
    split_of = split_topics(sizes)
    return {speech: split_of[group] for speech, group in groups.items()}


def _groups_of(speeches: QuerySet[Speech]) -> dict[int, str]:
    groups = dict(speeches.exclude(topic="").values_list("pk", "topic"))
    others = speeches.filter(topic="").values_list("pk", "text", "audio__digest")
    for pk, text, recording in others.iterator(chunk_size=200):
        groups[pk] = WITHOUT_TOPIC + derived_speech_key(text or recording or "")
    return groups


def _check_groups(groups: Iterable[str]) -> None:
    distinct = set(map(_plain, groups))
    if len(distinct) < len(SHARES):
        has_topics = not all(group.startswith(WITHOUT_TOPIC) for group in distinct)
        noun = "topic" if has_topics or not distinct else "text"
        raise InputError(
            f"Splits share no {noun}, so they need at least {len(SHARES)} {noun}s with labels. "
            f"This has {plural(len(distinct), noun)}."
        )


def split_topics(pairs_by_topic: Mapping[str, int]) -> dict[str, str]:
    """Topic -> split. Each split gets a topic with pairs, and about its share of the pairs."""
    sizes: Counter[str] = Counter()
    for topic, pairs in pairs_by_topic.items():
        sizes[_plain(topic)] += pairs
    labelled = +sizes
    _check_groups(labelled)
    filled = dict.fromkeys(SHARES, 0)
    split_of = dict.fromkeys(sizes, "train")
    # The largest go first, so that the small ones can even things out. Equal ones are shuffled.
    for topic in sorted(labelled, key=lambda name: (-sizes[name], sha256(name.encode()).digest())):
        split = split_of[topic] = min(SHARES, key=lambda name: filled[name] / SHARES[name])
        filled[split] += sizes[topic]
    return {topic: split_of[_plain(topic)] for topic in pairs_by_topic}


def _plain(topic: str) -> str:
    return " ".join(topic.casefold().split())
