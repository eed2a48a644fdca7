"""Puts a reason into words that an admin can check against the figures."""

from collections.abc import Mapping

from annotation.wording import some_of
from quality.stats.levels import Concern, Reason

AGREEMENT = "{count:,} of {total:,} {item}s; guessing would give about {expected:,.0f}"
POOR_AGREEMENT = (
    f"agreed with the consensus on only {AGREEMENT}; that is a kappa of {{value:z.2f}}, "
    "where those who work have {usual:.2f}, and the odds of guessing are at least "
    "{odds:,} to 1"
)
OVERLAP = "the same answer as {others} on {identical:,} of {shared:,} shared {item}s"
MISTAKES = (
    "including {count:,} of the {total:,} where the more accurate of the two went against the "
    "consensus of the rest"
)
MODEL_OVERLAP = (
    "the same answer as the language model {others} on {identical:,} of {shared:,} {item}s, "
    "including {count:,} of the {total:,} where it went against the annotators' consensus"
)
ODDS = (
    "independent work would share about {expected:,.0f} of those, and the odds of copying are at "
    "least {odds:,} to 1"
)
WORDINGS = {
    Concern.LOW_ACCEPT_RATE: "accept rate {value:.1%} is under {percent:g}%",
    Concern.HIGH_ACCEPT_RATE: "accept rate {value:.1%} is over {percent:g}%",
    Concern.HIGH_MAX_KAPPA: "max kappa {value:.3f}, with {others}, is over {threshold:g}",
    Concern.TOO_FAST: "judgment time {value:.1f} s is under {threshold:g} s",
    Concern.SHARED_IP: "shared IP address with {others}",
    Concern.LOW_KAPPA: "kappa {value:.3f} is under {threshold:g}",
    Concern.FAILED_TESTS: "test failure {value:.1%} is over {percent:g}%",
    Concern.COPYING: f"gave {OVERLAP}, {MISTAKES}; {ODDS}",
    Concern.PASTING: f"gave {MODEL_OVERLAP}; {ODDS}",
    Concern.RARELY_ACCEPTS: (
        "accepted {count:,} of {total:,} {item}s ({value:.1%}), clearly under {percent:g}%"
    ),
    Concern.RARELY_REJECTS: (
        "accepted {count:,} of {total:,} {item}s ({value:.1%}), clearly over {percent:g}%"
    ),
    Concern.RUSHING: (
        "median judgment time {value:.1f} s is under {threshold:g} s; {count:,} of {total:,} timed "
        "units were that fast"
    ),
    Concern.GUESSING: POOR_AGREEMENT,
    Concern.GUESSING_LATELY: f"in the latest units, {POOR_AGREEMENT}",
    Concern.GUESSING_ON_TESTS: (
        "failed {count:,} of {total:,} tests, where guessing would fail about {expected:,.0f} and "
        "honest work about {usual:,.0f}; with these, the odds of guessing are at least "
        "{odds:,} to 1"
    ),
    Concern.EVEN_SPREAD: (
        "spread their answers as evenly as random clicks would: gave the group's commonest answer "
        "on {count:,} of {total:,} {item}s, where the group's rate would give about "
        "{expected:,.0f}"
    ),
    Concern.FAILING_TESTS: "failed {count:,} of {total:,} tests, clearly over {percent:g}%",
    Concern.NOT_A_PERSON: "stands for no one person, since the file does not say who voted",
    Concern.FEW_UNITS: "has done {count:,} of the {total:,} units needed for a level",
    Concern.WITHIN_THRESHOLDS: "no measure crosses a threshold",
    Concern.AGREES: f"agreed with the consensus on {AGREEMENT}",
    Concern.IN_DOUBT: f"too little evidence either way: agreed with the consensus on {AGREEMENT}",
    Concern.NOT_COMPARED: "no other annotator's answers to compare with",
    Concern.TEST_RECORD: "failed {count:,} of {total:,} tests",
    Concern.SAME_ADDRESS: "shared IP address with {others}, which alone convicts no one",
    Concern.SAME_PAYEE: "gave the same PayPal address as {others}, which alone convicts no one",
    Concern.COPIED: (
        f"seems to have been copied by {{others}}, since most of their work is their own: gave "
        f"{OVERLAP}, {MISTAKES}; {ODDS}"
    ),
    Concern.SUSPECTED_COPYING: (
        f"suspected of copying, on too little evidence to convict: gave {OVERLAP}, {MISTAKES}; "
        f"{ODDS}"
    ),
    Concern.SUSPECTED_PASTING: (
        f"suspected of pasting, on too little evidence to convict: gave {MODEL_OVERLAP}; {ODDS}"
    ),
}
# A reason that an earlier release stored has no odds, and stands until the next refresh.
WORDINGS_WITHOUT_ODDS = {
    Concern.COPYING: (
        "gave the same answer as {others} on {count:,} of the {total:,} {item}s where {others} "
        "went against the consensus of the rest; about {expected:,.0f} expected"
    ),
    Concern.PASTING: (
        "gave the same answer as the language model {others} on {count:,} of the {total:,} {item}s "
        "where it went against the annotators' consensus; about {expected:,.0f} expected"
    ),
    Concern.GUESSING: f"agreed with the consensus on only {AGREEMENT}",
    Concern.GUESSING_LATELY: f"in the latest units, agreed with the consensus on only {AGREEMENT}",
    Concern.COPIED: (
        "seems to have been copied by {others}, who repeated {count:,} of their {total:,} answers "
        "against the consensus; most of their work is their own"
    ),
}


def explain(reason: Reason, names: Mapping[int, str], *, item: str = "pair") -> str:
    """`names` covers annotators and references; `item` is the word for what was labelled."""
    concern = Concern(reason.concern)
    wording = WORDINGS[concern]
    if not reason.odds:
        wording = WORDINGS_WITHOUT_ODDS.get(concern, wording)
    return wording.format(
        value=reason.value,
        threshold=reason.threshold,
        count=reason.count,
        total=reason.total,
        expected=reason.expected,
        odds=reason.odds,
        usual=reason.usual,
        shared=reason.shared,
        identical=reason.identical,
        item=item,
        percent=reason.threshold * 100,
        others=some_of([names[other] for other in reason.others]),
    )
