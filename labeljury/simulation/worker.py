"""What one simulated person does over time, through the operations that a browser would call."""

import random
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from django.db.models import QuerySet

from annotation.db.prepared import prepared
from annotation.db.transactions import changing
from annotation.models import Assignment, Member, Project
from annotation.serving import judging, leasing, quiz
from annotation.serving.leasing import Offer
from annotation.serving.reasons import WorkState
from annotation.serving.skips import NoSkipsLeftError
from labeljury.simulation.annotator import RETAKERS, Annotator, Kind
from labeljury.simulation.enlisting import enlist
from labeljury.simulation.page import Page, page_of
from labeljury.simulation.truth import Claim, Truth
from quality.pay.payees import note_payee

SECONDS_TO_SKIP = 2
# A page extends its lease whenever it saves a draft. This is often enough to keep the unit.
SECONDS_BETWEEN_SAVES = 240


class Worker:
    def __init__(
        self,
        annotator: Annotator,
        *,
        project: Project,
        member: int,
        truth: Truth,
        chance: random.Random,
    ) -> None:
        self.annotator = annotator
        self.submitted = 0
        self.guessed = 0  # Of those units.
        self.waited = timedelta(0)  # For their work to be checked.
        self.is_shut_out = False
        self._project, self._member, self._truth, self._chance = project, member, truth, chance
        self._account, *self._spare_accounts = annotator.accounts
        self._remembered: dict[Claim, str] = {}
        if annotator.kind == Kind.RETAKER:
            self._give_paypal()

    def ask(self) -> Offer:
        """A retaker who is turned away for good opens their next account."""
        offer = leasing.next_unit(member=self._signed_in(), address=self._address)
        is_over = offer.state in (WorkState.CLOSED, WorkState.DONE)
        if is_over and self.annotator.kind == Kind.HIDER:
            self._give_paypal()
        if is_over and self._spare_accounts:
            self._open_next_account()
            return self.ask()
        self.is_shut_out = offer.state == WorkState.CLOSED
        return offer

    def work_on(self, assignment: Assignment) -> Iterator[float]:
        """Skip or submit it. Each number that this yields is seconds that have to pass first."""
        annotator = self.annotator
        page = page_of(assignment, counts_lead=annotator.kind == Kind.SKIPPER)
        if self._would_skip(page):
            yield SECONDS_TO_SKIP
            # Refused, they do the unit after all.
            with suppress(NoSkipsLeftError):
                is_leaping = annotator.kind in (Kind.SKIPPER, Kind.PICKER, Kind.SHIRKER)
                judging.skip(assignment=_reloaded(assignment), whole_speech=is_leaping)
                return
        seconds = annotator.seconds(page.setting, self._chance)
        while seconds > SECONDS_BETWEEN_SAVES:
            yield SECONDS_BETWEEN_SAVES
            seconds -= SECONDS_BETWEEN_SAVES
            leasing.extend(assignment=_reloaded(assignment))
        yield seconds
        self._submit(_reloaded(assignment), page)

    def _would_skip(self, page: Page) -> bool:
        if self.annotator.kind not in RETAKERS:
            return self.annotator.would_skip(page.setting, self._chance)
        # The first account is for learning answers. The others look for questions that they know.
        is_unfamiliar = self._remembered.keys().isdisjoint(page.claims.values())
        is_retaking = self._account != self.annotator.name
        return page.setting.is_test_question and is_retaking and is_unfamiliar

    def _submit(self, assignment: Assignment, page: Page) -> None:
        answers = {key: self._answer(claim, page) for key, claim in page.claims.items()}
        judging.submit(assignment=assignment, answers=answers, address=self._address)
        self.submitted += 1
        self.guessed += not self.annotator.tries(page.setting)
        if self.annotator.kind in RETAKERS:
            for shown in quiz.corrections_of(assignment) or []:
                self._remembered[page.claims[shown.key]] = shown.answer

    def _answer(self, claim: Claim, page: Page) -> str:
        task = self._project.task
        label = self._remembered.get(claim) or self.annotator.answer(
            claim, self._truth.signal(task, claim), page.setting, self._chance
        )
        if label in page.labels:
            return label
        return next(offered for offered in page.labels if task.agree(offered, label))

    def _open_next_account(self) -> None:
        self._account = self._spare_accounts.pop(0)
        accounts = {self._account: self.annotator.kind}
        self._member = enlist(project=self._project, accounts=accounts)[self._account].pk
        if self.annotator.kind == Kind.RETAKER:
            self._give_paypal()

    def _give_paypal(self) -> None:
        """This links their accounts. No address is stored, since nobody may pay these members."""
        with changing(self._project):
            note_payee(self._signed_in(), f"{self.annotator.name}@example.org")

    def _signed_in(self) -> Member:
        [member] = _member(pk=self._member)
        return member

    @property
    def _address(self) -> str:
        return self.annotator.address_of(self._account)


def _reloaded(assignment: Assignment) -> Assignment:
    """As a new request would find it, after all that others have done in the meantime."""
    [fresh] = _assignment(pk=assignment.pk)
    return fresh


@prepared
def _assignment(*, pk: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk=pk).select_related("member__project", "unit__batch")


@prepared
def _member(*, pk: int) -> QuerySet[Member]:
    return Member.objects.filter(pk=pk).select_related("project")
