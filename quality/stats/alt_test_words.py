"""Says in one plain sentence what the alternative annotator test found."""

from annotation.wording import plural
from quality.stats.alt_test import AltTest
from quality.stats.alt_test_needs import MIN_ITEMS, Needs

ADVISED_PEOPLE = 3  # The test's authors advise this many or more.
SLIGHT_KAPPA = 0.2


def verdict_sentence(name: str, test: AltTest, *, item: str = "item") -> str:
    """`name` is the model's, and `item` the word for what gets a label."""
    if test.needs:
        return f"There is no verdict on {name} yet: {_lacking(test.needs, item)}."
    matched = (
        f"{test.people_matched:,} of the {test.people_tested:,} people tested, "
        f"with a margin of {test.epsilon:g}"
    )
    if test.passes:
        verdict = f"{name} may replace these people: it does as well as {matched}"
    else:
        verdict = (
            f"{name} should not replace these people on this evidence: it is shown to do as "
            f"well as {matched}, and needs half of them"
        )
    return f"{verdict}{_caution(test)}."


def _lacking(needs: Needs, item: str) -> str:
    of_model = f"about {plural(needs.from_model, 'more answer')} from the model"
    if not needs.from_people:
        return f"it would take {of_model}, on {item}s that two people or more have judged"
    judgments = plural(
        needs.from_people, f"more judgment of one {item}", f"more judgments of single {item}s"
    )
    also = f" and {of_model}" if needs.from_model else ""
    return (
        f"it would take about {judgments} by people{also}, so that two people each share "
        f"{MIN_ITEMS} {item}s with the model and with another person"
    )


def _caution(test: AltTest) -> str:
    kappa = test.kappa if test.weighted_kappa is None else test.weighted_kappa
    if test.passes and (kappa is None or kappa < SLIGHT_KAPPA):
        return ", but it agrees with them little more than chance would"
    if test.people_tested < ADVISED_PEOPLE:
        return ", though a verdict from only two people is weak"
    return ""
