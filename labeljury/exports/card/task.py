"""The card's account of what annotators were asked."""

from collections.abc import Iterator

from annotation.task.definition import ORDINAL, Task
from annotation.task.language_codes import language_name
from labeljury.exports.card.markdown import code, plain, table
from labeljury.exports.files import TASK
from labeljury.exports.words import nouns_of


def described(task: Task) -> Iterator[str]:
    speech, claim = map(plain, nouns_of(task))
    yield (
        f"Annotators read one {speech} at a time, and gave each {claim} one label, under the "
        f"heading “{plain(task.question)}”. The language is {language_name(task.language)}."
    )
    header = ["Label", "Caption", "Help"]
    rows = [[code(label.key), plain(label.caption), plain(label.help)] for label in task.labels]
    if task.has_positive:
        header.append(task.positive_name.capitalize())
        for row, label in zip(rows, task.labels, strict=True):
            row.append("Yes" if label.positive else "No")
    yield table(header, rows)
    if task.scale == ORDINAL:
        yield "The scale is ordinal: the labels are in order."
    else:
        yield "The scale is nominal: the labels have no order."
    yield f"To ask the same again, give `{TASK}` to `labeljury project create SLUG --task`."
