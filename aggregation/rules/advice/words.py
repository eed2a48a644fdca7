"""Says what advice did, for a terminal, a page and a dataset card alike."""

from collections.abc import Sequence

from aggregation.rules.advice.worth import FEWEST_ITEMS, Worth
from annotation.wording import plural, some_of

NAMES_SHOWN = 10
ENOUGH_OVERLAP = 100  # With fewer items, people and models seldom differ on enough of them.


def worth_in_words(
    worth: Worth, names: Sequence[str], *, changed: int, labels: int, item: str
) -> str:
    """`names` are the models', and `item` is what to call one of the things labelled."""
    sentences = [f"Advice changed {changed:,} of {plural(labels, 'label')}."]
    if heeded := [names[model] for model in worth.heeded]:
        sentences.append(
            f"The answers of {some_of(heeded, NAMES_SHOWN)} weigh {worth.strength:.2f} votes"
            f"{' together' if len(heeded) > 1 else ''}."
        )
    if heeded and worth.overlap < ENOUGH_OVERLAP:
        sentences.append(
            f"That weight is partly assumed, since {plural(worth.overlap, item)} had votes by two "
            "people, and it is too high if people are right much more often than models. To "
            f"measure it, have {ENOUGH_OVERLAP} {item}s or more judged twice."
        )
    if ignored := [name for name in names if name not in heeded]:
        sentences.append(
            f"The answers of {some_of(ignored, NAMES_SHOWN)} have no weight. They do not clearly "
            f"predict people's votes, or are on fewer than {FEWEST_ITEMS} of their {item}s."
        )
    return " ".join(sentences)
