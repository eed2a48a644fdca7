"""The user's own columns, from their files to the exports."""

import json

import pandas as pd
import pytest

from annotation.errors import InputError
from annotation.models import Pair, Speech
from labeljury.exports import ExportRequest, export
from tests.support.api import Api
from tests.support.exported import exported
from tests.support.visitors import browser_of

pytestmark = pytest.mark.usefixtures("zoo")

SPEECHES = "speech_id,text,doc no,Label,row\na,One.,007,x,7.0\nb,Two.,NA,y,8.0\n"
CLAIMS = "speech_id,claim_id,claim,votes,row\na,c1,This.,1.50,r1\nb,c1,That.,,r2\n"
KEEP = ("--keep", "doc no, Label", "--keep", "votes,row")
READERS = {
    "csv": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
    "parquet": pd.read_parquet,
}


@pytest.mark.parametrize("file_format", READERS)
def test_exports_carry_them_as_typed(zoo, run_load, tmp_path, file_format):
    votes = "speech_id,claim_id,annotator,label\na,c1,ana,explicit\nb,c1,ana,implicit\n"
    run_load(*KEEP, speeches=SPEECHES, claims=CLAIMS, votes=votes)
    out = tmp_path / "out"
    export(project=zoo.project, folder=out, request=ExportRequest(file_format=file_format))

    of_speeches = {"doc no": ["007", "NA"], "kept_Label": ["x", "y"], "speech_row": ["7.0", "8.0"]}
    of_pairs = {"votes": ["1.50", ""], "row": ["r1", "r2"], "label": ["explicit", "implicit"]}
    described = json.loads((out / "croissant.json").read_text())["recordSet"]
    for name in ("speeches", "labels", "answers"):
        table = READERS[file_format](out / f"{name}.{file_format}").sort_values("speech_id")
        wanted = of_speeches if name == "speeches" else of_speeches | of_pairs
        assert table[list(wanted)].to_dict("list") == wanted
        [fields] = [of["field"] for of in described if of["name"] == name]
        assert [field["name"] for field in fields] == list(table.columns)
    assert "| `kept_Label` | The speech's “Label”" in (out / "README.md").read_text()


def test_later_load_adds_and_changes_them_without_costing_an_answer(zoo, run_load):
    run_load("--keep", "doc no", speeches=SPEECHES, claims=CLAIMS)
    zoo.open(quota=1)
    zoo.work_through("ana")
    run_load("--keep", "Label,votes", speeches=SPEECHES, claims=CLAIMS)
    assert "nothing new.\nzoo" in run_load(speeches=SPEECHES, claims=CLAIMS)
    assert Speech.objects.get(key="a").kept == {"doc no": "007", "Label": "x"}
    assert exported(zoo.project)["answers"]["counted"].tolist() == [True, True]


def test_lists_columns_reach_the_pairs_of_later_speeches(run_load):
    run_load("--keep", "family", claims="claim,family\nTrust,01\n")
    listed = '{"text": "One.", "claims": [{"claim": "Own", "gold": true}], "meta": {"n": 3}}\n'
    run_load("--keep", "gold,meta.n", speeches=listed)
    assert list(Pair.objects.order_by("pk").values_list("kept", "speech__kept")) == [
        ({"gold": "true"}, {"meta.n": "3"}),
        ({"family": "01"}, {"meta.n": "3"}),
    ]


def test_column_that_varies_within_a_speech_is_its_claims(run_load):
    file = "text,claim,gold\nOne.,This.,yes\nOne.,That.,no\n"
    with pytest.raises(InputError, match='the same speech with another "gold"'):
        run_load("--keep", "gold", speeches=file)
    run_load("--keep", "gold", speeches=file, claims=file)
    assert list(Pair.objects.order_by("pk").values_list("kept", "speech__kept")) == [
        ({"gold": "yes"}, None),
        ({"gold": "no"}, None),
    ]


def test_misspelt_column_is_refused(run_load):
    with pytest.raises(InputError, match=r'has a column "Lable"\. Is it "Label"\?'):
        run_load("--keep", "Lable", speeches=SPEECHES)


def test_annotators_never_see_them_even_under_the_name_of_a_column_of_ours(zoo, run_load):
    run_load(
        *("--keep", "private,context,note"),
        speeches="speech_id,text,private,context\na,One.,private,private\n",
        claims="claim,private,note\nThis.,private,private\n",
    )
    assert Pair.objects.get().kept == {"private": "private", "note": "private"}
    zoo.open()
    ana = zoo.member("ana")
    offer = Api.of(ana).post("next/")
    page = browser_of(ana).get(f"/assignments/{offer['assignment']['id']}/")
    for shown in (json.dumps(offer), page.text):
        assert ("This." in shown, "private" in shown) == (True, False)
