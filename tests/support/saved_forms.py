"""A sample file again, as people, spreadsheets and other programs save it."""

import csv
import io
import json
from pathlib import Path

INPUTS = Path(__file__).resolve().parents[1] / "inputs"


def forms_of(path):
    """Each form's name and its bytes. All must give the sample's own result."""
    text = path.read_text(encoding="utf-8")
    if path.suffix in (".json", ".jsonl"):
        texts = _json_forms(text, is_lines=path.suffix == ".jsonl")
    else:
        texts = _table_forms(text, "\t" if path.suffix == ".tsv" else ",")
    texts |= {
        "crlf": text.replace("\n", "\r\n"),
        "cr": text.replace("\n", "\r"),
        "mixed line ends": text.replace("\n", "\r\n", 2),
        "no final newline": text.rstrip("\n"),
        "blank lines": f"{text}\n  \n\n",
    }
    encoded = {codec: text.encode(codec) for codec in ("utf-8-sig", "utf-16")}
    return {name: form.encode() for name, form in texts.items()} | encoded


def _table_forms(text, separator):
    header, *body = rows = list(csv.reader(io.StringIO(text), delimiter=separator))

    def written(rows, delimiter=separator, **options):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
        return file.getvalue()

    def with_cells(change):
        return written([header, *([change(cell) for cell in row] for row in body)])

    blank = [""] * len(header)
    return {
        "semicolons": written(rows, ";"),
        "tabs": written(rows, "\t"),
        "sep line": "sep=;\n" + written(rows, ";"),
        "all quoted": written(rows, quoting=csv.QUOTE_ALL),
        "title": written([["Results"], [], *rows]),
        "export details": written([["Exported", "2024-01-01"], ["By", "the team"], [], *rows]),
        "group names": written([["Group", *blank[1:]], *rows]),
        "code fence": f"```\n{text}```\n",
        "empty rows": written([header, body[0], [], *body[1:], blank, blank]),
        "trailing separator": written([*row, ""] for row in rows),
        "header in capitals": written([[name.upper() for name in header], *body]),
        "header with spaces": written([[f"{name} " for name in header], *body]),
        "header as words": written([[_as_words(name) for name in header], *body]),
        "columns reversed": written(row[::-1] for row in rows),
        "extra column": written([[*header, "remark"], *([*row, "ok"] for row in body)]),
        "padded cells": with_cells(lambda cell: f" {cell} "),
        "booleans in capitals": with_cells(lambda c: c.upper() if c in ("true", "false") else c),
        "numbers with a point": with_cells(lambda cell: f"{cell}.0" if cell.isdecimal() else cell),
    }


def _as_words(name):
    return name[0] + name[1:].replace("_", " ")


def _json_forms(text, *, is_lines):
    document = [json.loads(line) for line in text.splitlines()] if is_lines else json.loads(text)
    backwards = json.loads(json.dumps(document), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    if isinstance(document, dict):
        more = {key: {**row, "remark": "ok"} for key, row in document.items()}
        other = {"beside a version": json.dumps({"version": 1, **document})}
    else:
        more = [{**row, "remark": "ok"} for row in document]
        other = {"a line each": "".join(f"{json.dumps(row)}\n" for row in document)}
    return {
        "minified": json.dumps(document, separators=(",", ":")),
        "indented": json.dumps(document, indent=2),
        "keys reversed": json.dumps(backwards),
        "extra key": json.dumps(more),
        **other,
    }
