"""Lays out the overview's charts. Widths are percentages, so that text keeps its size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

from annotation.task.colours import colours_of
from annotation.task.definition import Task
from annotation.task.display import in_reading_order
from labeljury.refresh.summary import Timeline

HEIGHT = 140
DAY = 86_400


@dataclass(frozen=True)
class Block:
    x: float
    y: float
    width: float
    height: float
    series: str
    title: str


@dataclass(frozen=True)
class Columns:
    """For `charts/columns.html`."""

    description: str
    top: int
    blocks: list[Block]
    captions: list[tuple[float, str, str]]  # Its place, its anchor and its text.


@dataclass(frozen=True)
class Share:
    """For `charts/shares.html`."""

    series: str
    caption: str
    amount: str
    start: float
    percent: float


def timeline_chart(timeline: Timeline) -> Columns:
    step, size = timeline["step"], len(timeline["counted"])
    form = "%d %b" if step >= DAY else "%d %b %H:%M"
    times = [
        f"{datetime.fromtimestamp(timeline['start'] + n * step, UTC):{form}}" for n in range(size)
    ]
    series = {"counted": timeline["counted"], "uncounted": timeline["uncounted"]}
    # A young project's few columns stay narrow.
    slots = max(size, 12)
    top, blocks = _stacked(times, series, slots)
    last = [(100 * size / slots, "end", times[-1])] if size > slots / 2 else []
    description = f"Judgments over time, from {times[0]} to {times[-1]} UTC"
    return Columns(description, top, blocks, [(0, "start", f"{times[0]} UTC"), *last])


def histogram(counts: Mapping[str, int], *, series: str) -> Columns:
    top, blocks = _stacked(list(counts), {series: list(counts.values())}, len(counts))
    captions = [(100 * (n + 0.5) / len(counts), "middle", name) for n, name in enumerate(counts)]
    description = "; ".join(f"{name}: {count:,} {series}" for name, count in counts.items())
    return Columns(description, top, blocks, captions)


def _stacked(
    names: Sequence[str], series: Mapping[str, Sequence[int]], slots: int
) -> tuple[int, list[Block]]:
    top = _round_up(max(map(sum, zip(*series.values(), strict=True))))
    blocks = []
    for place, name in enumerate(names):
        y: float = HEIGHT
        for kind, counts in series.items():
            if count := counts[place]:
                y -= (height := HEIGHT * count / top)
                box = (100 * (place + 0.1) / slots, y, 80 / slots, height)
                x, top_edge, width, tall = (round(side, 2) for side in box)
                blocks.append(Block(x, top_edge, width, tall, kind, f"{name}: {count:,} {kind}"))
    return top, blocks


def _round_up(number: int) -> int:
    power: int = 10 ** math.floor(math.log10(max(number, 1)))
    return next(n * power for n in (1, 2, 3, 4, 5, 6, 8, 10) if n * power >= number)


def shares(parts: Sequence[tuple[str, str, int | Decimal]]) -> list[Share]:
    """From each part's series, caption and amount. Empty parts are left out."""
    total, start, laid_out = sum(amount for *_, amount in parts), 0.0, []
    for series, caption, amount in parts:
        if amount:
            percent = 100 * float(amount) / float(total)
            laid_out.append(
                Share(series, caption, f"{amount:,}", round(start, 3), round(percent, 3))
            )
            start += percent
    return laid_out


def label_shares(task: Task, counts: Mapping[str, int]) -> list[Share]:
    colours, keys = colours_of(task), in_reading_order(task)
    return shares([(colours[key], task.captions[key], counts.get(key, 0)) for key in keys])
