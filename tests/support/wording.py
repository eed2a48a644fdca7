"""Finds all that a person reads or hears on a page, and the words that should not be in it."""

import json
import re

from bs4 import BeautifulSoup

READ_OUT = ("title", "aria-label", "placeholder", "alt", "data-copy")
PAPERS_WORDS = re.compile(
    r"\b(?:speech|speaker|claim|topic|mention|explicit|implicit)\w*", re.IGNORECASE
)
# Names, keys and addresses, which are the same in every language.
NAMES = re.compile(
    r"https?://\S+|/api/\S+|\S+@\S+|%\(\w+\)s|\b[0-9a-f]{16}\b|\bprolific-\w+|\b[A-Z_]{3,}\b"
    r"|\b(?:labeljury|Prolific|PayPal|paypal|Ctrl|Enter|Esc|Shift)\b"
)


def read_on(html):
    """With the sentences that the page holds ready for its scripts."""
    soup = BeautifulSoup(html, "html.parser")
    said = [tag[name] for name in READ_OUT for tag in soup.select(f"[{name}]")]
    for script in soup.select("script#words"):
        said += _strings_in(json.loads(script.string))
    for unread in soup.select("script, style, code"):
        unread.decompose()
    return " ".join([*soup.get_text(" ").split(), *said])


def english_in(text):
    """For a project whose own words are all in Arabic."""
    return re.findall(r"[A-Za-z]{2,}(?: [A-Za-z]+)*", NAMES.sub("", text))


def _strings_in(value):
    if isinstance(value, dict):
        return [string for one in value.values() for string in _strings_in(one)]
    return [value]
