"""Tells when a server may have cut a prompt without saying so, as Ollama does.

Such a server reports the tokens that it kept: as many as its context holds, or half as many.
"""

from collections.abc import Sequence

import regex

from labeljury.asking.prompt import Message

# No context is so small, so a lower count is one that the server did not make.
LEAST_KEPT = 256
# Contexts are multiples of this, and the count is from one below such a multiple to three above.
CONTEXT_STEP, NEAR_A_STEP = 1024, (1023, 0, 1, 2, 3)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
PADDING = "Read all that follows. " * 4


def may_be_cut(messages: Sequence[Message], *, tokens_read: int) -> bool:
    if tokens_read < LEAST_KEPT:
        return False
    text = " ".join(message["content"] for message in messages)
    # A word is at least one token, and so, as a rule, are two characters of an unspaced script.
    fewest = len(text.split()) + len(UNSPACED.findall(text)) // 2
    return tokens_read < fewest or tokens_read % CONTEXT_STEP in NEAR_A_STEP


def lengthened(messages: Sequence[Message]) -> list[Message]:
    """A server that counts as many tokens in these has cut both.

    The padding comes first, so that no server can leave a cached beginning out of its count.
    """
    first, *rest = messages
    return [{**first, "content": PADDING + first["content"]}, *rest]
