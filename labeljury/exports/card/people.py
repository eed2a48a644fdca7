"""The card's account of the annotators: what they were told, what was left out, and their pay."""

from collections import Counter
from collections.abc import Iterator

from annotation.currencies import in_currency
from annotation.models import Member
from annotation.people.consent import notice_after
from annotation.wording import plural
from labeljury.exports.card.markdown import plain, table, verbatim
from labeljury.exports.rows import Dataset
from labeljury.exports.tables import Table
from quality.pay.wages import PaySummary, pay_summary
from quality.stats.levels import Level

# With fewer, a total or a median would give one person's pay away.
FEWEST_PAID = 3
REASONS = {
    "": "Counted",
    "surplus": "The quota was met already",
    "superseded": "The annotator answered the same question again later, or amended the answer",
    "unreliable": "The annotator was found unreliable",
    "low_quality": "The annotator's work was of low quality",
    "failed_tests": "The annotator failed the test questions",
    "admin": "An admin set the annotator's work aside",
    "withdrawn": "An admin withdrew the text or the pair",
    "void": "An admin voided the batch",
    "outdated": "The text was corrected afterwards, and had to be judged again",
}
ORIGINS = {
    Member.Origin.ACCOUNT: "With an account on the server",
    Member.Origin.PROLIFIC: "Recruited on Prolific",
    Member.Origin.IMPORTED: "Known only from imported votes",
    Member.Origin.SIMULATED: "Simulated",
}


def _origins(dataset: Dataset) -> Counter[str]:
    origin_of = dict(dataset.project.members.values_list("pk", "origin"))
    members = {verdict.score.member_id for verdict in dataset.results.verdicts}
    return Counter(origin_of[member] for member in members)


def warnings(dataset: Dataset) -> Iterator[str]:
    origins = _origins(dataset)
    if simulated := origins[Member.Origin.SIMULATED]:
        yield (
            f"**Simulated annotators: {simulated:,} of {origins.total():,}.** "
            "Their answers come from a program, not from people."
        )
    if dataset.request.identify:
        yield "**This copy gives the annotators' account names. Do not publish it.**"


def exclusions(dataset: Dataset, answers: Table) -> Iterator[str]:
    verdicts = dataset.results.verdicts
    if not verdicts:
        yield "Nobody has answered yet."
        return
    if not dataset.request.identify:
        yield "Annotators have random pseudonyms. No name or network address is included."
    origins = sorted(_origins(dataset).items())
    yield table(["Origin", "Annotators"], [(ORIGINS[Member.Origin(of)], n) for of, n in origins])
    levels = Counter((verdict.score.audience, verdict.level) for verdict in verdicts)
    set_aside = Counter(verdict.score.audience for verdict in verdicts if verdict.exclusion)
    yield table(
        ["Audience", *(f"`{level}`" for level in Level), "Set aside"],
        [
            (audience, *(levels[audience, level] for level in Level), set_aside[audience])
            for audience in sorted({audience for audience, _ in levels})
        ],
    )
    if suspects := len(
        {verdict.score.member_id for verdict in verdicts if verdict.score.suspected}
    ):
        yield (
            f"Suspected of copying, on too little evidence to convict: {suspects:,}. "
            "Suspicion sets no work aside, and `annotators` says who they are."
        )
    reasons = answers.counts["reason"]
    yield (
        "No answer is deleted: each row of `answers` says whether it counts. "
        f"{answers.counts['is_test'][True]:,} of them belong to tests, and do not vote."
    )
    yield table(
        ["`reason`", "Answers", "Meaning"],
        [(of and f"`{of}`", reasons[of], why) for of, why in REASONS.items() if reasons[of]],
    )


def pay(dataset: Dataset) -> Iterator[str]:
    batches = dataset.request.batches(dataset.project)
    if batches.filter(imported=True).exists():
        yield "The pay, guidelines and consent behind imported votes are not recorded here."
    if not dataset.has_own_work:
        yield "No work was done on this server."
    elif dataset.request.pay:
        limit = batches if dataset.request.is_limited else None
        yield from _pay_figures(pay_summary(dataset.project, limit))
    else:
        yield "This copy does not report pay. An admin of the project can make one that does."


def _pay_figures(paid: PaySummary) -> Iterator[str]:
    people = paid.annotators - paid.simulated
    if paid.in_other_currency:
        left_out = plural(paid.in_other_currency, "participant")
        yield f"The work of {left_out}, which Prolific paid in another currency, is left out."
    if (people or paid.in_other_currency) and people < FEWEST_PAID:
        yield f"Fewer than {FEWEST_PAID} people took part, so figures would reveal individual pay."
        return
    amounts = {
        "Pay for units": paid.pay,
        "Bonuses": paid.bonuses,
        "Total": paid.total,
        "Spent, without simulated pay": paid.spent if paid.simulated_pay else None,
        "Hourly wage": paid.hourly_wage,
        "Hourly wage with bonuses": paid.hourly_wage_with_bonuses,
    }
    yield (
        f"{plural(paid.annotators, 'annotator')} submitted {plural(paid.units, 'unit')} in "
        f"{paid.hours:,.1f} hours. The hourly wage is the median annotator's: their pay over "
        "their time from the first showing of each unit to its submission."
    )
    if paid.simulated:
        yield "The sums include simulated annotators, who were paid no real money."
    rows = [
        (name, f"{in_currency(amount, paid.currency):,}")
        for name, amount in amounts.items()
        if amount is not None
    ]
    yield table(["Amount", plain(paid.currency)], rows)


def guidelines(dataset: Dataset) -> Iterator[str]:
    used = dataset.project.guidelines.filter(
        version__in=dataset.judgments.values("guidelines_version")
    )
    if not used:
        yield "No answer here was given under this project's guidelines."
    for text in used.order_by("version"):
        yield f"Version {text.version}, as annotators saw it:"
        yield verbatim(text.markdown)


def consent(dataset: Dataset) -> Iterator[str]:
    served = dataset.judgments.filter(unit__batch__imported=False).values("member")
    people = dataset.project.members.filter(pk__in=served).exclude(origin=Member.Origin.SIMULATED)
    if not people.exists():
        yield "No person answered on this server, so none was asked for consent here."
    for text in dataset.project.consents.order_by("version"):
        if accepted := text.acceptances.filter(member__in=people).count():
            yield f"Version {text.version}, accepted by {plural(accepted, 'annotator')}:"
            yield verbatim(text.markdown)
            if notice := notice_after(text.markdown, dataset.project.task):
                yield "The server adds its own notice to that text:"
                yield verbatim(notice)
    if unasked := people.filter(acceptances=None).count():
        yield f"{plural(unasked, 'annotator')} accepted no consent text on this server."
