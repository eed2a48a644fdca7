"""Talks to the model server. Only this module needs the optional `openai` package."""

import json
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import openai
from django.conf import settings

from labeljury.asking import server, truncation
from labeljury.asking.prompt import Message
from labeljury.models import Outcome

# Seconds before each further try. The client's own retries would also repeat a request that has
# no quota, give up before a limit by the minute has passed, and not notice a stop.
WAITS_WHEN_LIMITED = (1, 2, 4, 8, 16, 32, 64)
WAITS_AFTER_FAILURE = (1, 2, 4, 8)
# The server may have worked, and charged, for all of that time.
WAITS_AFTER_TIME_OUT = (1,)
LONGEST_WAIT = 120
CONNECT_SECONDS = 10

SENT_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}
TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|(prompt|input) is too long|maximum model length"
    r"|too many (input )?tokens|input token count|inputs.* must (be|have less)|request too large",
    re.IGNORECASE,
)
FILTERED = re.compile(
    r"content.(filter|policy|management)|moderation|invalid_prompt", re.IGNORECASE
)
NO_QUOTA = re.compile(r"insufficient.(quota|balance|credit)", re.IGNORECASE)
ENDINGS = {"length": Outcome.CUT_SHORT, "content_filter": Outcome.REFUSED}


class UnusableServerError(Exception):
    """No other request would fare better. The message is fit to show."""


@dataclass(frozen=True)
class Reply:
    """Its `text` is to be read only if the `outcome` is `ANSWERED`."""

    outcome: Outcome
    text: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    served_by: str = ""
    failure: str = ""


@dataclass(frozen=True)
class _Setback:
    failure: str
    waits: Sequence[float]
    retry_after: float = 0
    is_limit: bool = False


class Client:
    """For one ask, whose threads share it. Once `stopped` is set, it tries nothing again."""

    def __init__(self, *, model: str, stopped: threading.Event) -> None:
        server.refuse_if_unavailable()
        self._model, self._stopped = model, stopped
        self._options: Sequence[str] = ("response_format", "temperature")
        self._cuts_at: int | None = None
        self._openai = openai.OpenAI(
            base_url=settings.MODEL_URL,
            api_key="unused",
            max_retries=0,
            timeout=openai.Timeout(settings.MODEL_TIMEOUT, connect=CONNECT_SECONDS),
            # A redirect would take the texts to an address that the operator has not set.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [_set_headers]}
            ),
        )

    def close(self) -> None:
        self._openai.close()

    def complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> Reply:
        reply = self._persist(messages, schema)
        read = reply.prompt_tokens
        if read == self._cuts_at:
            return replace(reply, outcome=Outcome.TOO_LONG)
        if not truncation.may_be_cut(messages, tokens_read=read):
            return reply
        check = self._persist(truncation.lengthened(messages), schema)
        if check.outcome == Outcome.FAILED:
            reply = check
        elif check.prompt_tokens == read:
            self._cuts_at, reply = read, replace(reply, outcome=Outcome.TOO_LONG)
        return replace(
            reply,
            prompt_tokens=read + check.prompt_tokens,
            completion_tokens=reply.completion_tokens + check.completion_tokens,
        )

    def _persist(self, messages: Sequence[Message], schema: dict[str, Any]) -> Reply:
        tries = 0
        while isinstance(result := self._try(messages, schema), _Setback):
            is_last = tries >= len(result.waits) or result.retry_after > LONGEST_WAIT
            if is_last and result.is_limit:
                raise UnusableServerError(result.failure)
            if is_last or self._stopped.wait(max(result.waits[tries], result.retry_after)):
                return Reply(Outcome.FAILED, failure=result.failure)
            tries += 1
        return result

    def _try(self, messages: Sequence[Message], schema: dict[str, Any]) -> Reply | _Setback:
        """An option that the server rejects is left out, and stays out if that helped."""
        shape = {"name": "labels", "strict": True, "schema": schema}
        values = {
            "response_format": {"type": "json_schema", "json_schema": shape},
            "temperature": 0,
        }
        options = list(self._options)
        while True:
            body: dict[str, Any] = {name: values[name] for name in options}
            body |= {"model": self._model, "messages": messages}
            try:
                text = self._openai.post("/chat/completions", body=body, cast_to=str)
            except openai.APITimeoutError:
                return _Setback(
                    f"The model server did not reply within {settings.MODEL_TIMEOUT:g} s "
                    "(LABELJURY_MODEL_TIMEOUT raises that).",
                    WAITS_AFTER_TIME_OUT,
                )
            except openai.APIConnectionError as error:
                cause = server.quotable(str(error.__cause__))
                failure = f"The model server at {server.host()} could not be reached: {cause}"
                return _Setback(failure, WAITS_AFTER_FAILURE)
            except openai.APIStatusError as error:
                if known := self._meaning_of(error):
                    return known
                if not (rejected := _rejected_option(error, options)):
                    return _setback_of(error)
                options.remove(rejected)
            else:
                self._options = options
                return _reply_in(text)

    def _meaning_of(self, error: openai.APIStatusError) -> Reply | None:
        """The errors that are the speech's, and those that end the ask.

        An error may repeat the request, so its words alone never end the ask: a speech could.
        """
        status, said = error.status_code, error.response.text
        if status == 402 or (status == 429 and NO_QUOTA.search(said)):
            cause = "The account behind LABELJURY_MODEL_KEY has no quota or credit left."
        elif status == 413 or TOO_LONG.search(said):
            return Reply(Outcome.TOO_LONG)
        elif status in (400, 403) and FILTERED.search(said):
            return Reply(Outcome.REFUSED)
        elif status == 401:
            # Its words are left out, since they are the likeliest to hold the key.
            cause = "The model server does not accept the key (401). Check LABELJURY_MODEL_KEY."
        elif status in (404, 405):
            cause = (
                f"The model server has no model named {self._model}, or LABELJURY_MODEL_URL is "
                f"not its API, which usually ends in /v1. {_quoted(error)}"
            )
        elif status < 400:
            cause = "The model server redirects. Set LABELJURY_MODEL_URL to its final address."
        else:
            return None
        raise UnusableServerError(cause) from None


def _set_headers(request: Any) -> None:
    """The client would add what it finds in OPENAI_* variables, which is for another server."""
    for name in request.headers.keys() - SENT_HEADERS:
        del request.headers[name]
    if settings.MODEL_KEY:
        request.headers["Authorization"] = f"Bearer {settings.MODEL_KEY}"


def _rejected_option(error: openai.APIStatusError, options: Sequence[str]) -> str | None:
    named = [name for name in options if name in error.response.text]
    # Not every server says what it dislikes.
    suspects = options if error.status_code in (400, 422) else ()
    return next(iter(named or suspects), None)


def _setback_of(error: openai.APIStatusError) -> _Setback:
    header = error.response.headers.get("Retry-After", "")
    retry_after = float(header) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", header) else 0
    if error.status_code == 429:
        failure = f"The model server's rate limit does not let up. {_quoted(error)}"
        return _Setback(failure, WAITS_WHEN_LIMITED, retry_after, is_limit=True)
    # A 403 does not end the ask by itself, since a firewall may object to just one text.
    may_pass = error.status_code >= 500 or error.status_code in (408, 409)
    return _Setback(_quoted(error), WAITS_AFTER_FAILURE if may_pass else (), retry_after)


def _quoted(error: openai.APIStatusError) -> str:
    said = error.body.get("message") if isinstance(error.body, dict) else None
    words = server.quotable(str(said or error.response.text))
    return f"The model server replied with {error.status_code}: “{words}”"


def _reply_in(text: str) -> Reply | _Setback:
    """Read here, since the client's own types let any part be missing or misshapen."""
    try:
        body = json.loads(text)
        choice, usage = body["choices"][0], body.get("usage") or {}
        message = choice.get("message") or {}
        ending = ENDINGS.get(choice.get("finish_reason"), Outcome.ANSWERED)
        return Reply(
            outcome=Outcome.REFUSED if message.get("refusal") else ending,
            text=_text_of(message.get("content") or ""),
            prompt_tokens=max(int(usage.get("prompt_tokens") or 0), 0),
            completion_tokens=max(int(usage.get("completion_tokens") or 0), 0),
            served_by=server.quotable(str(body.get("model") or "")),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        said = server.quotable(text)
        return _Setback(f"The model server sent no chat completion: “{said}”", WAITS_AFTER_FAILURE)


def _text_of(content: str | list[dict[str, str]]) -> str:
    """Some reasoning models send their thoughts and their answer as a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
