import pandas as pd
import pytest

from aggregation.vote_files.reading import read_votes
from annotation.tables import read_table
from annotation.tables.structures import as_prose


@pytest.mark.parametrize(
    ("content", "theirs", "ids"),
    [
        ('{"meta": {"id": "007"}}\n{"meta": {"id": 7}}\n', "meta.id", ["007", "7"]),
        ('x,meta\n1,"{""a"": {""b.c"": [4, 5]}}"\n2,{}\n', "meta.a.b.c.1", ["5", ""]),
        ("x,meta\n1,{'id': 'as pandas saves it'}\n", "meta.id", ["as pandas saves it"]),
        ('meta.id,meta\nreal,"{""id"": 1}"\n', "meta.id", ["real"]),
        ("a,b,a+b\n1,2,real\n", "a+b", ["real"]),
        ("a,b,x\n1+2,3,\n1,2+3,\n1%2B2,3,\n,,x\n", "a+b", ["1%2B2+3", "1+2%2B3", "1%252B2+3", ""]),
        ('C++,Run No,meta\nx,7.0,"{""id"": 1}"\n', "C+++run_no+meta.id", ["x+7+1"]),
        ("a,b\n1,2\n", "a+c", None),
        ('x,meta\n1,"{""id"": 1}"\n', "meta.idd", None),
    ],
)
def test_column_is_built(tmp_path, content, theirs, ids):
    (path := tmp_path / "table").write_text(content)
    frame = read_table(path, columns=["ours"], renames={"ours": theirs}).frame
    assert (frame["ours"].tolist() if "ours" in frame else None) == ids


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('["One.", " Two?", ""]', "One. Two?"),
        ("['One.', \"It's two.\"]", "One. It's two."),
        ('["A title", "One."]', "A title\nOne."),
        ('["一。", "二。"]', "一。二。"),
        ('[["One.", "Two."], ["Three."]]', "One. Two.\n\nThree."),
        ("[Applause] Thank you. [Laughter]", None),
        ("[1, 2]", None),
        ("['One.' 'Two.']", None),
    ],
)
def test_list_of_sentences_is_a_text(cell, text):
    assert as_prose(cell) == (text or cell)


def test_votes_item_is_made_of_several_columns(tmp_path):
    frame = pd.DataFrame({"doc": [1, 1, 11], "line": [11, 2, 1], "who": [{"id": "w"}] * 3})
    frame.assign(label="yes").to_csv(tmp_path / "votes.csv", index=False)
    for source in (frame.assign(label="yes"), tmp_path / "votes.csv"):
        votes = read_votes(source, columns={"item": "doc+line", "annotator": "who.id"}).frame
        assert votes["item"].tolist() == ["1+11", "1+2", "11+1"]
        assert set(votes["annotator"]) == {"w"}
