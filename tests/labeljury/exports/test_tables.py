import pandas as pd
import pytest

from annotation.errors import InputError
from annotation.planning.batches import change_batch
from labeljury import exports
from tests.support.campaign import TOPIC, rightly
from tests.support.csv_files import read_csv
from tests.support.exported import exported as tables_of

PROMISED_COLUMNS = {
    "labels": "speech_id claim_id topic claim label mentioned p_explicit p_implicit p_no_mention "
    "n_explicit n_implicit n_no_mention agreement tie complete source",
    "answers": "batch judgment speech_id claim_id annotator label submitted_at seconds guidelines "
    "is_test counted reason",
    "annotators": "annotator audience level paper_level reasons units kappa max_kappa "
    "test_failure accept_rate mean_seconds shared_ip",
    "speeches": "speech_id topic stance text",
}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def export(*, project, folder, **options):
    """Each table's path, with its number of rows."""
    files = exports.export(project=project, folder=folder, request=exports.ExportRequest(**options))
    return {folder / file.name: file.rows for file in files if file.rows is not None}


def exported(zoo, out, name, *columns, **options):
    export(project=zoo.project, folder=out, **options)
    return [tuple(row[column] for column in columns) for row in read_csv(out / f"{name}.csv")]


@pytest.mark.parametrize("file_format", ["csv", "jsonl", "parquet"])
def test_four_files_with_the_promised_columns(campaign, out, file_format):
    zoo = campaign(tests=1)
    zoo.open()
    zoo.judge("ana")
    written = export(project=zoo.project, folder=out, file_format=file_format)
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet}.get(
        file_format, lambda path: pd.read_json(path, lines=True)
    )
    assert [path.name for path in written] == [f"{name}.{file_format}" for name in PROMISED_COLUMNS]
    assert [len(read(path)) for path in written] == list(written.values()) == [3, 5, 1, 1]
    for path in written:
        promised = PROMISED_COLUMNS[path.stem].split()
        assert list(read(path).columns[: len(promised)]) == promised


def test_empty_project_exports_headers(campaign, out):
    assert set(export(project=campaign(speeches=0).project, folder=out).values()) == {0}
    assert (out / "labels.csv").read_text().startswith("speech_id,claim_id,")


def test_label_row_worked_by_hand(campaign, out):
    zoo = campaign(claims=1)
    zoo.open(quota=5)
    for name, answer in zip(
        "abcd", ["explicit", "implicit", "implicit", "no_mention"], strict=True
    ):
        zoo.judge(name, answer)
    export(project=zoo.project, folder=out)
    assert (out / "labels.csv").read_text().splitlines()[1] == (
        f"s1,c1,{TOPIC},Claim 1.,implicit,true,0.25,0.5,0.25,1,2,1,0.75,false,false,votes,0,speech"
    )


def test_answers_say_why_they_do_not_count(campaign, out, clock):
    zoo = campaign(claims=1, policy="off")
    zoo.load(votes=[("s1", "c1", "ana", "implicit")])
    batch = zoo.open(all_pairs=True)
    assignment = zoo.take("ana")
    clock(seconds=75)
    zoo.submit(assignment), zoo.judge("ben")
    change_batch(batch=batch, quota=1)
    columns = ("batch", "annotator", "seconds", "guidelines", "counted", "reason")
    assert exported(zoo, out, "answers", *columns, identify=True) == [
        ("imported-crowd", "ana", "", "", "false", "superseded"),
        ("first", "ana", "75.0", "1", "true", ""),
        ("first", "ben", "0.0", "1", "false", "surplus"),
    ]


def test_test_answers_are_marked(campaign, out):
    zoo = campaign(claims=1, tests=1)
    zoo.open()
    zoo.judge("ana")
    rows = exported(zoo, out, "answers", "is_test", "known_answer", "claim_id")
    assert sorted(row[:2] for row in rows) == [
        ("false", ""),
        ("true", "mentioned"),
        ("true", "no_mention"),
    ]
    assert len({row[2] for row in rows} - {""}) == 3


def test_no_name_or_address_leaves_unless_asked_for(campaign, out):
    zoo = campaign(min_units=1, min_seconds=60)
    zoo.open()
    for name in ("annabel", "benedict"):
        zoo.judge(name, address="203.0.113.9")
    rows = exported(zoo, out, "annotators", "annotator", "level", "reasons")
    everything = "".join(path.read_text() for path in out.iterdir())
    assert not [secret for secret in ("annabel", "benedict", "203.0") if secret in everything]
    assert rows[0][1] == "unreliable"
    assert f"shared IP address with {rows[1][0]}" in rows[0][2]
    assert set(exported(zoo, out, "answers", "annotator", "reason")) == {
        (row[0], "unreliable") for row in rows
    }

    named = exported(zoo, out, "annotators", "annotator", "reasons", identify=True)
    assert (named[0][0], named[0][1].endswith("with benedict")) == ("annabel", True)
    assert "203.0" not in "".join(path.read_text() for path in out.iterdir())


@pytest.mark.parametrize("scope", [{"batch": "imported-crowd"}, {"audience": "crowd"}])
def test_limited_export_labels_from_its_own_votes_alone(campaign, out, scope):
    zoo = campaign(speeches=2)
    zoo.load(votes=[("s1", "c1", "w1", "explicit")])
    zoo.load(votes=[(s, "c1", "x1", "no_mention") for s in ("s1", "s2")], audience="experts")
    assert exported(zoo, out, "labels", "label") == [("no_mention",)] * 2
    assert exported(zoo, out, "labels", "label", **scope) == [("explicit",)]
    assert exported(zoo, out, "annotators", "audience", **scope) == [("crowd",)]
    assert exported(zoo, out, "speeches", "speech_id", **scope) == [("s1",)]


def test_text_never_becomes_a_formula(campaign, out):
    zoo = campaign(speeches=0)
    zoo.load(speeches=[("-1", "@topic", "", "=1+1")])
    assert exported(zoo, out, "speeches", "speech_id", "topic", "text") == [
        ("-1", "'@topic", "'=1+1")
    ]


def test_failure_names_its_cause_and_leaves_earlier_files(campaign, out, monkeypatch):
    zoo = campaign()
    zoo.open()
    export(project=zoo.project, folder=out)
    before = {path: path.read_bytes() for path in out.iterdir()}
    zoo.judge("ana")

    def full_disk(self):
        raise OSError(28, "No space left on device")
        yield

    monkeypatch.setattr("labeljury.exports.rows.Dataset.speeches", full_disk)
    for options, message in (
        ({}, "No space left"),
        ({"batch": "nope"}, "Its batches: first"),
        ({"audience": "experts"}, "no batch for the experts"),
    ):
        with pytest.raises(InputError, match=message):
            export(project=zoo.project, folder=out, **options)
    assert {path: path.read_bytes() for path in out.iterdir()} == before


@pytest.mark.parametrize("others", [1, 20], ids=["close ids", "scattered ids"])
def test_labels_hold_no_pair_of_a_project_that_was_loaded_in_between(campaign, out, others):
    zoo = campaign(claims=2)
    campaign(slug="other", claims=others)
    zoo.load(claims=[("s1", "late", "A late claim.")])
    zoo.open()
    zoo.judge("ana")

    assert exported(zoo, out, "labels", "speech_id", "claim") == [
        ("s1", "Claim 1."),
        ("s1", "Claim 2."),
        ("s1", "A late claim."),
    ]


def test_amended_answer_is_listed_before_the_one_that_supersedes_it(campaign):
    zoo = campaign(claims=2)
    zoo.open(quota=1)
    zoo.amend(zoo.judge("ana", "explicit").assignment, rightly)

    answers = tables_of(zoo.project)["answers"]

    assert answers[["claim_id", "label", "reason"]].to_numpy().tolist() == [
        ["c2", "explicit", "superseded"],
        ["c1", "explicit", ""],
        ["c2", "no_mention", ""],
    ]
