"""The model server that the operator has set, as far as it can be known without its client."""

import re
from importlib.util import find_spec
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.text import Truncator

from annotation.errors import ConflictError
from annotation.wording import on_one_line, on_single_spaces

HIDDEN = "[hidden]"
QUOTED_CHARACTERS = 300
# So many of the key's characters in a row give a word away as a part of it.
TELLING_CHARACTERS = 8


def why_unavailable() -> str:
    if not settings.MODEL_URL:
        return (
            "No model server is set. Whoever runs labeljury sets LABELJURY_MODEL_URL to an "
            "OpenAI-compatible address, such as http://localhost:11434/v1, and "
            "LABELJURY_MODEL_KEY if that server needs a key."
        )
    if find_spec("openai") is None:
        return (
            "Asking a model needs the openai package, which is an optional extra. Install it "
            "with: pip install 'labeljury[ask]', or in a checkout with: uv sync --extra ask"
        )
    return ""


def refuse_if_unavailable() -> None:
    if reason := why_unavailable():
        raise ConflictError(reason)


def host() -> str:
    """All that is ever shown of the address, since a gateway's path may hold a secret."""
    return str(urlsplit(settings.MODEL_URL).netloc)


def quotable(said: str) -> str:
    """A server's words, fit to store and show. Servers echo the key, whole or in part."""
    key = settings.MODEL_KEY
    path = urlsplit(settings.MODEL_URL).path.removesuffix("/v1").strip("/")
    for secret in filter(None, [key, path]):
        said = said.replace(secret, HIDDEN)
    starts = range(len(key) - TELLING_CHARACTERS + 1)
    pieces = [key[start : start + TELLING_CHARACTERS] for start in starts]

    def unless_telling(word: re.Match[str]) -> str:
        is_telling = "***" in word[0] or any(piece in word[0] for piece in pieces)
        return HIDDEN if is_telling else word[0]

    said = Truncator(on_single_spaces(re.sub(r"\S+", unless_telling, said))).chars(
        QUOTED_CHARACTERS
    )
    return on_one_line(said).encode(errors="replace").decode()
