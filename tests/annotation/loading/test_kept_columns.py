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


def shown_to_annotators(zoo):
    """Whether "private" is in the next unit, in the API and on the page."""
    member = zoo.member(f"reader{zoo.project.members.count()}")
    offer = Api.of(member).post("next/")
    page = browser_of(member).get(f"/assignments/{offer['assignment']['id']}/")
    assert all("This." in shown for shown in (json.dumps(offer), page.text))
    return ["private" in shown for shown in (json.dumps(offer), page.text)]


def test_annotators_never_see_them_even_under_the_name_of_a_column_of_ours(zoo, run_load):
    run_load(
        *("--keep", "private,topic,context,note"),
        speeches="speech_id,text,private,Topic,context\na,One.,private,private,private\n",
        claims="claim,private,note\nThis.,private too,private\n",
    )
    assert Pair.objects.get().kept == {"private": "private too", "note": "private"}
    zoo.open()
    assert shown_to_annotators(zoo) == [False, False]


PRIVATE = {
    "speeches": "speech_id,text,context\na,One.,private\n",
    "claims": "claim,note\nThis.,private\n",
}
WITH_TOPIC = {"speeches": "speech_id,text,topic\na,One.,private\n", "claims": "claim\nThis.\n"}


@pytest.mark.parametrize("is_in_batch", [False, True])
@pytest.mark.parametrize(("files", "names"), [(PRIVATE, "context,note"), (WITH_TOPIC, "topic")])
def test_keeping_a_loaded_column_hides_it(zoo, run_load, files, names, is_in_batch):
    run_load(**files)
    if is_in_batch:
        zoo.open()
    run_load("--keep", names, **files)
    if not is_in_batch:
        zoo.open()
    assert shown_to_annotators(zoo) == [False, False]
    assert "nothing new.\nzoo" in run_load("--keep", names, **files)


def test_hiding_what_was_seen_is_a_correction(zoo, run_load):
    run_load(**PRIVATE)
    zoo.open()
    assert shown_to_annotators(zoo) == [True, True]
    with pytest.raises(InputError, match=r"(?s)hide the note.*hide the context.*--replace"):
        run_load("--keep", "context,note", **PRIVATE)
    run_load("--keep", "context,note", "--replace", "--answers-stand", **PRIVATE)
    assert shown_to_annotators(zoo) == [False, False]


def test_topic_that_was_seen_or_has_claims_cannot_be_hidden(zoo, run_load):
    run_load(**WITH_TOPIC)
    zoo.open()
    zoo.work_through("ana")
    with pytest.raises(InputError, match="annotators have already seen it"):
        run_load("--keep", "topic", **WITH_TOPIC)
    by_topic = "topic,stance,claim\nprivate,pro,That.\n"
    with pytest.raises(InputError, match="a kept topic is hidden and ties nothing"):
        run_load("--keep", "topic", claims=by_topic)
    run_load(claims=by_topic)
    with pytest.raises(InputError, match="that topic has claims"):
        run_load("--keep", "topic", **WITH_TOPIC)


def test_context_from_another_column_is_not_lost_to_a_kept_one(run_load):
    speeches = "speech_id,text,prompt,context\na,One.,Why?,private\n"
    run_load("--column", "context=prompt", speeches=speeches)
    with pytest.raises(InputError, match="the kept column has other words"):
        run_load("--keep", "context", speeches=speeches)
    run_load("--keep", "context", "--column", "context=prompt", speeches=speeches)
    assert Speech.objects.values_list("context", "kept").get() == ("Why?", {"context": "private"})


@pytest.mark.parametrize(("kind", "name"), [("speeches", "context"), ("claims", "note")])
def test_later_load_shows_a_kept_column_only_on_purpose(zoo, run_load, kind, name):
    run_load("--keep", "context,note", **PRIVATE)
    with pytest.raises(InputError, match=f'an earlier load kept "{name}"'):
        run_load(**{kind: PRIVATE[kind]})
    said = run_load("--keep", name, "--column", f"{name}={name}", **{kind: PRIVATE[kind]})
    assert f'annotators will see the kept column "{name}"' in said
    zoo.open()
    assert shown_to_annotators(zoo) == [True, True]


def test_card_does_not_call_a_shown_column_hidden(zoo, run_load, tmp_path):
    with pytest.raises(InputError, match='"text" cannot be kept from annotators'):
        run_load("--keep", "text", speeches=SPEECHES)
    run_load("--keep", "Label", "--column", "context=Label", speeches=SPEECHES, claims=CLAIMS)
    zoo.open(quota=1)
    zoo.work_through("ana")
    export(project=zoo.project, folder=tmp_path / "out", request=ExportRequest())
    assert "“Label” in the loaded files |" in (tmp_path / "out" / "README.md").read_text()
