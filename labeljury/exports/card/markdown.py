"""Pieces of Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from annotation.wording import as_markdown

plain = as_markdown


def code(text: str) -> str:
    """In a table's cell, where a bar ends even a span of code."""
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    inside = " ".join(text.split()).replace("|", "\\|")
    return f"{ticks} {inside} {ticks}" if "`" in text else f"`{inside}`"


def verbatim(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}markdown\n{text.rstrip()}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)
