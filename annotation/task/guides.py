"""What each shipped task's guidelines have of their own. All of it is model-written.

Each is a function, so that it comes in the language that is active. The paper's English must not
change: it is how the unedited guidelines of stored projects are recognised.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.task.paper import EXPLICIT, IMPLICIT, MENTIONED, NO_MENTION


class Example(NamedTuple):
    claim: str
    key: str
    why: str


@dataclass(frozen=True)
class Worked:
    """A short text, and some claims with their answers."""

    lead_in: str
    text: str
    claim_heading: str
    examples: Sequence[Example]


@dataclass(frozen=True)
class Guide:
    purpose: Sequence[str]
    advice: Sequence[str]
    worked: Worked | None = None
    # Key -> when to choose that label, where it says more than the label's help.
    occasions: Mapping[str, str] = field(default_factory=dict)


def claims() -> Guide:
    worked = Worked(
        _("The topic is *Public libraries should open on Sundays*, and the speaker says:"),
        _(
            "My neighbour drives a delivery van from Monday to Saturday. When she gets home, the "
            "library has been shut for an hour. She pays for it like the rest of us, and has never "
            "once been inside. Her son writes his essays on a phone at the kitchen table, while "
            "thirty computers stand in the dark two streets away. One more day would cost very "
            "little, because the building is heated all weekend anyway."
        ),
        _("Claim"),
        [
            Example(
                _("Sunday opening would be cheap."),
                EXPLICIT,
                _('"Would cost very little" says the same in other words.'),
            ),
            Example(
                _("Today's opening hours are unfair to working people."),
                IMPLICIT,
                _(
                    'The word "unfair" never comes, but it is the whole point of a driver who pays '
                    "and cannot get in."
                ),
            ),
            Example(
                _("Sunday opening would help children with their schoolwork."),
                IMPLICIT,
                _(
                    "No one sentence says so. The essay on a phone and the idle computers say it "
                    "together."
                ),
            ),
            Example(
                _("Libraries bring a community together."),
                NO_MENTION,
                _("This speaker might well agree, but did not argue it."),
            ),
            Example(
                _("Libraries need more computers."),
                NO_MENTION,
                _("Computers come up, but the speaker's point is that they stand unused."),
            ),
            Example(
                _("Sunday opening would strain the budget."),
                NO_MENTION,
                _("The speaker argues the opposite."),
            ),
        ],
    )
    return _of_the_paper(worked)


def claims_mentioned_or_not() -> Guide:
    worked = Worked(
        _("The topic is *The town should plant more street trees*, and the speaker says:"),
        _(
            "Last August you could not touch the bench outside the post office. One street away, "
            "under the old limes, people sat talking all afternoon. My father is eighty, and in "
            "weather like that he simply stays indoors until the shops have shut. A sapling costs "
            "less than one new road sign."
        ),
        _("Claim"),
        [
            Example(
                _("Planting trees is cheap."),
                MENTIONED,
                _("The last sentence says so in other words."),
            ),
            Example(
                _("Trees keep streets cool."),
                MENTIONED,
                _(
                    "It is never said outright, but it is the whole point of comparing the two "
                    "streets."
                ),
            ),
            Example(
                _("Street trees would help old people get out."),
                MENTIONED,
                _(
                    "No one sentence says so. The shade and the father who stays indoors say it "
                    "together."
                ),
            ),
            Example(
                _("Trees give birds a home."),
                NO_MENTION,
                _("This speaker might well agree, but did not argue it."),
            ),
            Example(
                _("The town needs more benches."),
                NO_MENTION,
                _("A bench comes up, but only to show the heat."),
            ),
            Example(
                _("Planting would strain the budget."),
                NO_MENTION,
                _("The speaker argues the opposite."),
            ),
        ],
    )
    return _of_the_paper(worked)


def _of_the_paper(worked: Worked) -> Guide:
    return Guide(
        purpose=[
            _(
                "Read or listen to the whole speech. Then put each claim into this sentence, and "
                "ask yourself whether it is true:"
            ),
            "> " + _("**The speaker argued that** *\\<claim\\>*."),
            _(
                "The question is what this speaker argued. It does not matter whether the claim is "
                "true, whether you agree with it, or whether the speaker would probably agree with "
                "it if asked."
            ),
        ],
        occasions={
            EXPLICIT: _(
                "The speaker says it, in the same words or in others. You could point to the "
                "sentence."
            ),
            IMPLICIT: _(
                "The speaker never says it outright, but it is plainly the point of what they do "
                "say."
            ),
            MENTIONED: _(
                "The speaker says it, in any words, or it is plainly the point of what they do say."
            ),
            NO_MENTION: _(
                "The speaker does not argue it: it never comes up, or they argue against it."
            ),
        },
        worked=worked,
        advice=[
            _(
                "An implied claim counts. Ask whether a fair listener, summing up the speech, "
                "could have written it."
            ),
            _("Shared words are not enough, and a claim can be made with none of its words."),
            _("A view that the speaker repeats only to attack it is not one that they argued."),
            _("If a claim has two parts, the speaker must have argued both."),
            _(
                "Judge each claim alone. Several may say nearly the same, and any number of them "
                "may be mentioned."
            ),
        ],
    )


def fact_check() -> Guide:
    worked = Worked(
        _("The article says:"),
        _(
            "The footbridge over the river reopened on Monday after eight months of repairs. The "
            "work cost 1.2 million euros, a third more than planned, because the supports had "
            "rusted through. Cyclists may now use the bridge, which they could not before. The "
            "mayor said that she expects the shops on the east bank to recover by summer."
        ),
        _("Statement"),
        [
            Example(
                _("The repairs went over budget."),
                "supported",
                _('"A third more than planned" says the same in other words.'),
            ),
            Example(
                _("The repairs took less than a year."),
                "supported",
                _("It follows from the eight months, with no guessing."),
            ),
            Example(
                _("The bridge is still closed to cyclists."),
                "contradicted",
                _("The article says that they may now use it."),
            ),
            Example(
                _("The bridge reopened on Monday, after repairs that cost 2 million euros."),
                "contradicted",
                _("The day is right, but the sum is wrong. One wrong part is enough."),
            ),
            Example(
                _("The shops on the east bank will recover by summer."),
                "unknown",
                _("The mayor expects it. The article does not say that she is right."),
            ),
            Example(
                _("The bridge is made of steel."),
                "unknown",
                _("Rusty supports make it likely, but the article does not settle it."),
            ),
        ],
    )
    return Guide(
        purpose=[
            _("Read the whole article. Then check each statement against it."),
            _(
                "The question is what this article says. Leave aside what you know or believe, and "
                "look nothing up: a statement can be true and still have no support here."
            ),
        ],
        worked=worked,
        advice=[
            _("Check names, numbers and dates one by one. Shared words are not enough."),
            _("A statement is supported only if all of its parts are."),
            _("An article that is silent about something does not contradict it."),
            _("Judge each statement alone. Any number of them may have the same answer."),
        ],
    )


def codebook() -> Guide:
    worked = Worked(
        _("Asked about her first year in a new job, a nurse says:"),
        _(
            "The nights were the worst. I would get home at seven and lie awake until noon. I "
            "missed my daughter's birthday, and most of our Sunday lunches. What kept me going was "
            "Rosa, on my ward, who always stayed on to go through the charts with me. People ask "
            "whether it was the pay, but money was never a worry. My brother left his job that "
            "year, and I could not imagine doing that."
        ),
        _("Code"),
        [
            Example(
                _("Support from colleagues"),
                "applies",
                _("Rosa stays on to help. One passage is enough."),
            ),
            Example(
                _("Conflict between work and family"),
                "applies",
                _("She never calls it that, but the missed birthday and lunches are just that."),
            ),
            Example(_("Money worries"), "absent", _("Money comes up, but only to be ruled out.")),
            Example(
                _("Thoughts of leaving the job"),
                "absent",
                _("It is her brother who left, and she cannot imagine it."),
            ),
            Example(
                _("Lack of training"),
                "absent",
                _("It might explain why she needed help, but that would be a guess."),
            ),
        ],
    )
    return Guide(
        purpose=[
            _(
                "Read the whole interview. Then go through the codes, and decide for each whether "
                "some passage fits it."
            ),
            _(
                "Where a code has a definition, go by that, and not by what its name suggests. "
                "Code what the person says, and not what you suppose that they feel."
            ),
        ],
        worked=worked,
        advice=[
            _("One clear passage is enough, however short it is."),
            _("A passage can fit a code with none of its words, and can fit several codes."),
            _("What only the interviewer says does not count, unless the person agrees with it."),
            _("Judge each code alone. All of them may apply, or none."),
        ],
    )


def rubric() -> Guide:
    worked = Worked(
        _("Asked whether school should start later, a pupil writes:"),
        _(
            "School should start at nine, not at eight. Teenagers fall asleep later than adults, "
            "so an early start costs them sleep. In my class, half of us are barely awake in the "
            "first lesson. Also the buses are full. Sleep is good for things, and stuff like that. "
            "So a later start would help us to learn."
        ),
        _("Criterion"),
        [
            Example(
                _("It takes a clear position."),
                "5",
                _("The first sentence says exactly what should change, and the last agrees."),
            ),
            Example(
                _("Its ideas come in a logical order."),
                "4",
                _("It goes from position to reasons to conclusion. Only the buses break the line."),
            ),
            Example(
                _("Its language is precise."),
                "3",
                _('The first half is exact, and the second is vague: "stuff like that".'),
            ),
            Example(
                _("It backs its reasons with evidence."),
                "2",
                _("There is one impression from the classroom, and nothing else."),
            ),
            Example(_("It answers objections."), "1", _("No other view comes up at all.")),
        ],
    )
    return Guide(
        purpose=[
            _("Read the whole essay. Then score it on each criterion in turn."),
            _(
                "Where a criterion has a description, go by that. It does not matter whether you "
                "agree with the writer."
            ),
        ],
        worked=worked,
        advice=[
            _("Score each criterion alone. An essay can be strong on one and weak on the next."),
            _("Compare the essay with the criterion, and not with the essay before it."),
            _("Use the whole scale. The middle score is not a way to say that you are unsure."),
            _("Length and spelling count only where a criterion asks about them."),
        ],
    )


GUIDES: Mapping[str, Callable[[], Guide]] = {
    "claims": claims,
    "fact-check": fact_check,
    "codebook": codebook,
    "rubric": rubric,
}
