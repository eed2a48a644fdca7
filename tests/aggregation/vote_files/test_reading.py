import numpy as np
import pandas as pd
import pytest

from aggregation.vote_files import code_votes, read_gold, read_votes
from annotation.errors import InputError

HEADER = "item,annotator,label"


@pytest.fixture
def csv(tmp_path):
    def write(*lines):
        path = tmp_path / "votes.csv"
        path.write_text("\n".join(lines))
        return path

    return write


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (HEADER, {}),
        ("Task,Worker,Label", {}),
        (
            "doc,rater,Final Verdict",
            {"item": "doc", "annotator": "rater", "label": "final_verdict"},
        ),
    ],
)
def test_ids_are_text_under_any_header(csv, header, columns):
    file = read_votes(csv(header, "007,NA,a", "7,null,b"), columns=columns)
    assert file.frame.to_dict("list") == {
        "item": ["007", "7"],
        "annotator": ["NA", "null"],
        "label": ["a", "b"],
    }
    assert file.warnings == ()


def test_repeated_vote_keeps_the_last_and_is_still_counted_as_read(csv):
    file = read_votes(csv(HEADER, "1,ann,a", "2,ann,b", "1,ann,c"))
    assert file.frame["label"].tolist() == ["b", "c"]
    assert (len(file.compact), file.repeats["label"].tolist()) == (2, ["a"])
    assert "dropped 1 repeated vote" in file.warnings[0]
    assert code_votes(file).labels.tolist() == ["b", "c"]


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        (["1,ann,a,,", "2,ann,,,"], "skipped 1 row with no label (the first is row 3)"),
        (["1,ann,yes,,", "2,ann,Yes,,"], "differ only in case"),
        (["1,ann,yes,,", "2,ann,\uff59es,,"], "Unicode form"),
        (["1,ann,yes,,", "2,ann,yes.,,"], "a full stop"),
        (["1,ann,a,soon,", "2,ann,a,3,"], 'row 2: "soon"'),
        (["1,ann,a,,A"], 'gold that nobody chose as a label: "A"'),
        (["1,ann,a,,a", "1,bo,b,,b"], "different gold for one item"),
    ],
)
def test_likely_slips_are_pointed_out(csv, rows, warning):
    (given,) = read_votes(csv(f"{HEADER},seconds,gold", *rows)).warnings
    assert warning in given


@pytest.mark.parametrize(
    ("lines", "columns", "message"),
    [
        ([], {}, "is empty"),
        ([HEADER], {}, "holds no votes"),
        ([HEADER, "1,ann,"], {}, 'holds no votes, since its column "label" is empty'),
        ([HEADER, "1,ann,a", ",bo,a"], {}, 'row 3: "item" is empty'),
        ([HEADER, "1,ann,a", "1,bo,a,b", "2,bo,a"], {}, "row 3: has 4 cells"),
        (["item,who,label", "1,ann,a"], {}, '--column annotator=NAME.*"who"'),
        ([HEADER, "1,ann,a"], {"label": "tone"}, 'has no column "tone"'),
        ([HEADER, "1,ann,a"], {"tone": "label"}, '"tone" is not a column of ours'),
        ([HEADER, "1,ann,a"], {"label": "item", "item": "item"}, "a column each"),
        ([HEADER, *(f"1,{n},{n}" for n in range(201))], {}, "201 .*limit of 200"),
    ],
)
def test_bad_file_is_explained(csv, lines, columns, message):
    with pytest.raises(InputError, match=message):
        read_votes(csv(*lines), columns=columns)


def test_our_labels_are_read_in_any_spelling_and_tested_on_mentioned_or_not(csv):
    rows = ["1,a,Agree (Explicit),Mentioned", "1,b,No Mention,Mentioned", "2,a,IMPLICIT,explicit"]
    file = read_votes(csv(f"{HEADER},gold", *rows))
    assert file.frame["label"].tolist() == ["explicit", "no_mention", "implicit"]
    assert file.frame["failed"].tolist() == [False, True, False]
    coded = code_votes(file)
    assert coded.two_steps
    assert coded.labels[coded.votes.known].tolist() == ["mentioned", "explicit"]
    assert not code_votes(read_votes(csv(HEADER, "1,a,explicit", "1,b,clean"))).two_steps


def test_cells_of_a_frame_are_read_as_a_files_would_be():
    votes = pd.DataFrame(
        {
            "item": [7, "7 ", 7.0, 8],
            "annotator": pd.Categorical(list("abcd"), categories=list("zdcba")),
            "label": [1, 0, 1, 0],
            "gold": [0, 0, 0, np.nan],
        }
    )
    before = votes.copy()
    frame = read_votes(votes.set_index("annotator")).frame
    assert frame["item"].tolist() == ["7", "7", "7", "8"]
    assert frame["failed"].tolist() == [True, False, True, False]
    pd.testing.assert_frame_equal(votes, before)


def test_codes_ignore_the_order_of_rows_and_labels_ascend_as_numbers(csv):
    file = read_votes(csv(HEADER, "b,y,10", "a,x,-2", "a,y,9"))
    forwards, backwards = code_votes(file), code_votes(file.frame[::-1])
    assert forwards.labels.tolist() == ["-2", "9", "10"]
    for name in ("item", "annotator", "label"):
        assert [*getattr(forwards.votes, name)] == [*getattr(backwards.votes, name)][::-1]


def test_gold_skips_blanks_and_repeats_but_refuses_a_contradiction(csv):
    gold = read_gold(csv("item,label", "1,No Mention", "1,no_mention", "2,"))
    assert gold.labels.to_dict() == {"1": "no_mention"}
    with pytest.raises(InputError, match='row 3: item "1" has another label'):
        read_gold(csv("item,label", "1,a", "1,b"))
    with pytest.raises(InputError, match="needs the columns item and label"):
        read_gold(csv("doc,truth", "1,a"))


def test_labels_that_look_the_same_are_one_in_votes_and_gold(csv):
    spellings = ["très bien", "tre\u0300s bien", "très\xa0bien"]
    rows = [f"{item},ann,{label},{spellings[1]}" for item, label in enumerate(spellings)]
    file = read_votes(csv(f"{HEADER},gold", *rows))
    assert file.frame["label"].tolist() == ["très bien"] * 3
    assert not file.frame["failed"].any()
    assert read_gold(csv("item,label", f"1,{spellings[2]}")).labels.tolist() == ["très bien"]


def test_ids_in_full_width_digits_stay_two_with_a_warning(csv):
    file = read_votes(csv(HEADER, "1,José,a", "\uff11,José,b"))
    assert file.frame["item"].tolist() == ["1", "\uff11"]
    [warning] = file.warnings
    assert "'\\uff11' as two values of item" in warning


@pytest.mark.parametrize(("one", "other"), [("é", "e\u0301"), ("é a", "e\u0301\xa0a")])
def test_ids_that_look_the_same_are_one_and_a_lone_one_stays_as_written(csv, one, other):
    file = read_votes(csv(HEADER, f"{one},{one},a", f"{other},b\xa0o,b", f"2,{other},b"))
    assert file.frame["item"].tolist() == [one, one, "2"]
    assert file.frame["annotator"].tolist() == [one, "b\xa0o", one]
    assert [warning.split()[-1] for warning in file.warnings] == ["item", "annotator"]


@pytest.mark.parametrize(
    ("written", "seconds"),
    [
        (["1,234.5", "1.234", "1,234", "\uff11\uff12"], [1234.5, 1.234, 0, 12]),
        (["1.234,5", "1\u202f234,5", "1 234", "7,5", "1.234"], [1234.5, 1234.5, 1234, 7.5, 0]),
    ],
)
def test_times_with_thousands_separators_are_read_unless_ambiguous(csv, written, seconds):
    rows = [f'{item},ann,a,"{time}"' for item, time in enumerate(written)]
    file = read_votes(csv(f"{HEADER},seconds", *rows))
    assert file.frame["seconds"].fillna(0).tolist() == seconds
    assert "left out the time of 1 row" in file.warnings[0]
