"""Small files that would unpack to gigabytes are refused before they do."""

import io
import re
import subprocess
import sys
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.annotation.tables.helpers import read, refusal, rows, workbook, xlsx
from tests.support.saved_forms import INPUTS

READ_UNDER_A_CAP = """
import pathlib, resource, sys
from annotation.errors import FileError
from annotation.tables import read_table

resource.setrlimit(resource.RLIMIT_DATA, (1000 * 2**20,) * 2)
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        read_table(path, columns=["speech_id", "claim"])
    except FileError as error:
        print(error)
"""


def with_stray_cell(place, **cell):
    book = workbook(Claims=[["speech_id", "claim"], ["s1", "a"]])
    for name, value in cell.items():
        setattr(book["Claims"][place], name, value)
    return xlsx(book)


def with_stray_cells_on_many_sheets():
    book = workbook(**{f"Sheet{number}": [["speech_id", "claim"]] for number in range(40)})
    for sheet in book:
        sheet["I100000"] = "stray"
    return xlsx(book)


def with_one_text_in_many_cells():
    file = io.BytesIO()
    cells = b'<row><c t="s"><v>0</v></c></row>' * 50_000
    with ZipFile(io.BytesIO(with_stray_cell("A3"))) as before, ZipFile(file, "w") as after:
        for name in set(before.namelist()) - {"xl/sharedStrings.xml"}:
            after.writestr(
                name, before.read(name).replace(b"</sheetData>", cells + b"</sheetData>")
            )
        after.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
    return file.getvalue()


def without_places(content, width):
    """Cells need not say where they are. Only their rows do."""
    file = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as before, ZipFile(file, "w") as after:
        for name in before.namelist():
            part = re.sub(rb'<c r="\w+"', b"<c", before.read(name))
            after.writestr(name, part.replace(b"</row>", b"<c><v>1</v></c>" * width + b"</row>"))
    return file.getvalue()


def without_arrow_types(column):
    file = io.BytesIO()
    pq.write_table(pa.table({"claim": column}), file, store_schema=False)
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_files_past_the_limit_are_refused_under_a_cap_on_memory(tmp_path):
    repeated = pa.DictionaryArray.from_arrays([0] * 2000, ["x" * 3_000_000])
    files = {
        "sparse.xlsx": with_stray_cell("BH1000000", value="stray"),
        "corner.xlsx": with_stray_cell("XFD1048576", value="stray"),
        "stray-small.xlsx": (INPUTS / "stray-small.xlsx").read_bytes(),
        "sheets.xlsx": with_stray_cells_on_many_sheets(),
        "unplaced.xlsx": without_places(with_stray_cell("A1048576", value="x"), width=60),
        "shared.xlsx": with_one_text_in_many_cells(),
        "repeated.parquet": without_arrow_types(repeated),
        "nested.parquet": without_arrow_types(pa.ListArray.from_arrays([0, 2000], repeated)),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)

    refused = [line.split(":")[0] for line in result.stdout.splitlines() if "of 500 MB" in line]
    assert sorted(refused) == sorted(files), result.stdout + result.stderr


@pytest.mark.parametrize("place", ["B1048576", "XFD200"])
def test_stray_cell_below_the_limit_is_refused_before_the_sheet_is_read(tmp_path, place):
    assert "nearly all empty. Delete any stray" in refusal(
        tmp_path, with_stray_cell(place, value=1)
    )


def test_far_cell_that_has_only_a_format_costs_nothing(tmp_path):
    content = with_stray_cell("XFD1048576", number_format="0.00")

    assert rows(read(tmp_path, content)) == {2: ["s1", "a"]}


def test_cells_that_short_rows_lack_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("LABELJURY_MAX_TABLE_MB", "1")

    assert "once unpacked" in refusal(tmp_path, "speech_id,claim" + "," * 2000 + "\ns1,a" * 100)
