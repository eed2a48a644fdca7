import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.tables.cells import PADDING
from annotation.tables.raw import BATCH_ROWS
from tests.annotation.tables.helpers import read, refusal, rows


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, delimiter, ending):
    content = 'speech_id,claim\ns1,"He said\n""no"""\n\n,\ns2,b\n'
    table = read(tmp_path, content.replace(",", delimiter).replace("\n", ending))

    assert rows(table) == {2: ["s1", 'He said\n"no"'], 5: ["s2", "b"]}


def test_known_names_choose_the_delimiter_over_commas_in_the_text(tmp_path):
    table = read(tmp_path, "speech_id;claim\ns1;one, two, three\ns2;four, five, six\n")

    assert table.frame["claim"].tolist() == ["one, two, three", "four, five, six"]


def test_delimiter_and_header_are_found_without_known_names(tmp_path):
    table = read(tmp_path, "Export\nHITId;WorkerId;Answer\nh1;w1;claim\nh2;w1;a, b\n")

    assert list(table.frame) == ["HITId", "WorkerId", "Answer"]
    assert rows(table) == {3: ["h1", "w1", "claim"], 4: ["h2", "w1", "a, b"]}


def test_sep_line_names_the_delimiter_and_is_no_row(tmp_path):
    assert rows(read(tmp_path, "\ufeffsep=;\r\nspeech_id;claim\r\ns1;a\r\n")) == {2: ["s1", "a"]}


def test_title_and_margins_are_skipped(tmp_path):
    table = read(tmp_path, "[Draft] Claims,,,\nMade by,Ann,,\n\n,speech_id,claim,\n,s1,a,\n")

    assert rows(table) == {5: ["s1", "a"]}
    assert table.warnings == ("took row 4 as the header, and skipped what is above",)


@pytest.mark.parametrize("title", ["Codebook\n\n", "# Exported today\n# By Ann\n"])
def test_title_above_a_single_column_is_skipped(tmp_path, title):
    table = read(tmp_path, f'{title}claim\n"Cost, or price"\nTrust\n')

    assert table.frame.to_dict("list") == {"claim": ["Cost, or price", "Trust"]}
    assert table.warnings == ("took row 3 as the header, and skipped what is above",)


def test_value_that_spells_a_known_name_is_no_header(tmp_path):
    table = read(tmp_path, "code\npremise\nclaim\nrebuttal\n")

    assert table.frame.to_dict("list") == {"code": ["premise", "claim", "rebuttal"]}


@pytest.mark.parametrize("count", [1, 80])
@pytest.mark.parametrize(("header", "row"), [("claim", "a"), ("claim,claim_id", "a,c1")])
def test_markdown_fence_is_no_row(tmp_path, header, row, count):
    table = read(tmp_path, "\n".join(["```csv", header, *[row] * count, "```", ""]))

    assert table.frame["claim"].tolist() == ["a"] * count


def test_header_alone_gives_columns_without_rows(tmp_path):
    frame = read(tmp_path, "speech_id,claim").frame

    assert frame.to_dict("list") == {"speech_id": [], "claim": []}


def test_header_repeated_by_joining_files_is_no_row(tmp_path):
    table = read(tmp_path, "\ufeffspeech_id,claim\ns1,a\n" * 2)

    assert rows(table) == {2: ["s1", "a"], 4: ["s1", "a"]}


def test_short_row_is_filled_with_empty_cells(tmp_path):
    assert rows(read(tmp_path, "speech_id,claim,claim_id\ns1,a\n")) == {2: ["s1", "a", ""]}


@pytest.mark.parametrize("line", ["s2,yes, but,c2", "s2,yes, but,"])
def test_unquoted_comma_faults_its_row(tmp_path, line):
    table = read(tmp_path, f"speech_id,claim,claim_id\ns1,a,c1\n{line}\ns3,c,c3\n")

    assert list(rows(table)) == [2, 4]
    assert str(table.faults[0]).startswith("claims.csv, row 3: has 4 cells, but the header has 3.")


def test_separator_at_the_end_of_every_row_is_harmless(tmp_path):
    assert rows(read(tmp_path, "speech_id,claim\ns1,a,\ns2,b,\n")) == {
        2: ["s1", "a"],
        3: ["s2", "b"],
    }


@pytest.mark.parametrize("rest", ["", "s3,plain\n", 's3,"quoted"\n'])
def test_unclosed_quote_is_refused_at_the_row_that_opens_it(tmp_path, rest):
    message = refusal(tmp_path, f'speech_id,claim\ns1,"a\nb"\ns2,"open\n{rest}')

    assert message.startswith("claims.csv, row 3: a cell opens with a double quote")


def test_quote_may_follow_a_space_or_stand_inside_a_cell(tmp_path):
    table = read(tmp_path, 'speech_id, claim\ns1, "a, b"\ns2, A 5" nail\n')

    assert table.frame["claim"].tolist() == ["a, b", 'A 5" nail']


def test_tsv_written_without_quoting_keeps_its_quotes(tmp_path):
    table = read(tmp_path, 'speech_id\tclaim\ns1\t"Free" is costly\ns2\t"Open\n')

    assert table.frame["claim"].tolist() == ['"Free" is costly', '"Open']
    assert table.warnings == ("kept double quotes as text, since they do not enclose whole cells",)


def test_quoted_tsv_with_an_unclosed_quote_is_refused(tmp_path):
    assert "row 3: a cell opens" in refusal(tmp_path, 'speech_id\tclaim\ns1\t"a\nb"\ns2\t"open\n')


def test_very_long_cell_is_read_whole(tmp_path):
    text = "A line, of speech.\n" * 30_000 + "End."

    assert rows(read(tmp_path, f'speech_id,claim\ns1,"{text}"\n')) == {2: ["s1", text]}


def test_row_numbers_hold_across_batches(tmp_path):
    last = 2 * BATCH_ROWS + 5
    table = read(tmp_path, "speech_id,claim\n\n" + "".join(f"{n},a\n" for n in range(3, last + 1)))

    assert rows(table) == {number: [str(number), "a"] for number in range(3, last + 1)}


@settings(derandomize=True, deadline=None, database=None)
@given(
    claims=st.lists(st.text("ab é’字,;\t|\"'\n\\{["), min_size=1, max_size=5),  # noqa: RUF001
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path_factory, claims, delimiter, encoding):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("speech_id", "claim"), *enumerate(claims)])

    table = read(tmp_path_factory.getbasetemp(), file.getvalue().encode(encoding))

    assert table.frame["claim"].tolist() == [claim.strip(PADDING) for claim in claims]
