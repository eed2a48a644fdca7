"""Runs an ask to its end. Threads wait for the model server; the caller alone uses the database."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import F
from django.utils import timezone

from annotation import jobs
from annotation.db.outages import outage_behind
from annotation.db.revisions import revise
from annotation.db.transactions import ArchivedError, consistent_read, holding
from annotation.errors import ConflictError, InputError
from annotation.models import Job, Pair, Speech, Subject
from labeljury.asking import asks, server
from labeljury.asking.plans import Plan, Request, Wish, plan_ask
from labeljury.asking.storing import Sent, store
from labeljury.models import Ask, Outcome

if TYPE_CHECKING:
    from labeljury.asking.client import Reply

RENEW_SECONDS = 2
# How often the project's results are told of new answers, each time at the cost of a refresh.
REVISE_SECONDS = 300
# With this many speeches failing in a row, the fault is the server's and not theirs.
MOST_FAILURES = 3
REMOVED = "The model or the project was removed meanwhile."

Progress = Callable[[Ask], object]


def run_queued_ask(job: Job, report: jobs.ReportProgress) -> None:
    if ask := asks.asks_of(job.project).filter(pk=job.subject).first():
        with suppress(ConflictError):
            run_ask(ask, lambda ask: report(f"{ask.requests_done:,} of {ask.requests:,} requests"))


def run_ask(ask: Ask, progress: Progress = lambda ask: None) -> None:
    """Afterwards `ask` shows how it ended. Raises `ConflictError` if it is no longer there."""
    try:
        _Run(ask, progress).to_its_end()
        ask.refresh_from_db()
    except ObjectDoesNotExist:
        raise ConflictError(REMOVED) from None


class _Run:
    def __init__(self, ask: Ask, progress: Progress) -> None:
        self._ask, self._project, self._progress = ask, ask.model.project, progress
        # If another worker takes over, updates of this match nothing.
        self._ours = Ask.objects.filter(pk=ask.pk, runs=ask.runs + 1, finished_at=None)
        self._replies: SimpleQueue[tuple[Sent, Reply | Exception]] = SimpleQueue()
        self._stopped = threading.Event()
        self._on_their_way = 0
        self._has_worked = False
        self._failing: set[int] = set()
        self._failure = ""
        self._renewed_at = self._revised_at = time.monotonic()

    def to_its_end(self) -> None:
        claim = Ask.objects.filter(pk=self._ask.pk, runs=self._ask.runs, finished_at=None)
        if not claim.update(runs=F("runs") + 1, lease_expires_at=timezone.now() + asks.LEASE):
            return
        try:
            self._work_through(self._plan())
        except ArchivedError:
            self._end(Ask.State.STOPPED)
        except InputError as error:
            self._end(Ask.State.FAILED, str(error))
        except (KeyboardInterrupt, SystemExit):
            self._end(Ask.State.STOPPED)
            raise
        except Exception as error:
            # After an outage its job runs again, and goes on.
            if not outage_behind(error):
                self._end(Ask.State.FAILED, asks.INTERRUPTED)
            raise
        finally:
            self._stopped.set()

    def _end(self, state: Ask.State, error: str = "") -> None:
        asks.end(self._project, self._ours, state, error)

    def _plan(self) -> Plan:
        """Afresh, since a worker may come to it late, or take it over halfway.

        It makes no more requests than were announced, whatever has been loaded since.
        """
        ask = self._ask
        server.refuse_if_unavailable()
        if ask.host != server.host():
            raise ConflictError("The model server's address was changed meanwhile.")
        plan = plan_ask(project=self._project, wish=Wish(ask.model.name, ask.sample, ask.retry))
        if plan.prompt.version != ask.model.prompt_version:
            raise ConflictError("The task or the guidelines were changed meanwhile.")
        plan = replace(plan, requests=plan.requests[: ask.requests - ask.requests_done])
        ask.requests = ask.requests_done + len(plan.requests)
        self._ours.update(requests=ask.requests)
        return plan

    def _work_through(self, plan: Plan) -> None:
        from labeljury.asking.client import Client

        waiting = deque(plan.requests)
        with closing(Client(model=plan.wish.model, stopped=self._stopped)) as client:

            def send(sent: Sent) -> None:
                messages = plan.prompt.messages(sent.speech, sent.pairs)
                try:
                    reply = client.complete(messages, plan.prompt.reply_schema(len(sent.pairs)))
                    self._replies.put((sent, reply))
                except Exception as error:
                    self._replies.put((sent, error))

            self._renew()
            while self._on_their_way or (waiting and not self._stopped.is_set()):
                if waiting and self._has_room():
                    self._start(waiting.popleft(), send)
                else:
                    self._receive(plan)
                if time.monotonic() > self._renewed_at + RENEW_SECONDS:
                    self._renew()
        if self._failure:
            self._end(Ask.State.FAILED, self._failure)
        else:
            is_whole = self._ask.requests_done == self._ask.requests
            self._end(Ask.State.DONE if is_whole else Ask.State.STOPPED)

    def _has_room(self) -> bool:
        """One goes alone until one has worked, so a wrong key or name costs a single request."""
        room = settings.MODEL_REQUESTS if self._has_worked else 1
        return self._on_their_way < room and not self._stopped.is_set()

    def _start(self, request: Request, send: Callable[[Sent], None]) -> None:
        """The texts are read only now, so what was withdrawn meanwhile does not leave."""
        with consistent_read():
            speech = Speech.objects.filter(pk=request.speech).defer("cues", "kept").first()
            pairs = list(Pair.objects.in_use().filter(pk__in=request.pairs).order_by("place", "pk"))
            is_wanted = self._is_wanted()
        if not is_wanted:
            self._stopped.set()
        elif speech and pairs:
            # A daemon, so that Ctrl-C need not wait for the reply.
            threading.Thread(target=send, args=[Sent(speech, pairs)], daemon=True).start()
            self._on_their_way += 1
        else:
            self._ask.requests -= 1
            self._ours.update(requests=self._ask.requests)

    def _receive(self, plan: Plan) -> None:
        from labeljury.asking.client import UnusableServerError

        try:
            sent, reply = self._replies.get(timeout=RENEW_SECONDS)
        except Empty:
            return
        self._on_their_way -= 1
        if isinstance(reply, Exception):
            is_worded = isinstance(reply, UnusableServerError)
            self._failure = str(reply) if is_worded else server.quotable(repr(reply))
            self._stopped.set()
            return
        if reply.outcome != Outcome.FAILED:
            self._has_worked, self._failing = True, set()
        elif self._stopped.is_set():
            return  # It was not given all its tries.
        else:
            self._failure = reply.failure
            self._failing.add(sent.speech.pk)
            if len(self._failing) >= MOST_FAILURES:
                self._stopped.set()
        store(ask=self._ask, prompt=plan.prompt, sent=sent, reply=reply)
        self._progress(self._ask)
        if time.monotonic() > self._revised_at + REVISE_SECONDS:
            with holding(self._project):
                revise(self._project.pk, Subject.REFERENCES)
            self._revised_at = time.monotonic()

    def _renew(self) -> None:
        self._ours.update(lease_expires_at=timezone.now() + asks.LEASE)
        self._renewed_at = time.monotonic()
        if not self._is_wanted():
            self._stopped.set()

    def _is_wanted(self) -> bool:
        return self._ours.filter(state=Ask.State.RUNNING, model__project__archived_at=None).exists()
