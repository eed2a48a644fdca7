"""A claim's note and a speech's context."""

import pytest

from annotation.errors import InputError
from annotation.models import KnownAnswer, Pair, Speech, TextCorrection
from annotation.serving.served_unit import served_unit_of
from annotation.serving.wordings import context_shown
from annotation.snapshots.reading import read_snapshot

SPEECHES = "speech_id,text,context\ns1,One.,{}\n"
CLAIMS = "claim_id,claim,note\nc1,Trust,{}\nc2,Cost,Money\n"


@pytest.fixture(autouse=True)
def loaded(zoo, run_load):
    run_load(speeches=SPEECHES.format("Old"), claims=CLAIMS.format("Old"))


def asides():
    return Pair.objects.values_list("speech__context", "note").get(claim_key="c1")


def test_unseen_ones_are_corrected_and_a_file_without_the_column_leaves_them(run_load):
    run_load(speeches=SPEECHES.format("New"), claims=CLAIMS.format("New"))
    run_load(speeches="speech_id,text\ns1,Other.\n", claims="claim_id,claim\nc1,Faith\n")
    assert asides() == ("New", "New")


def test_empty_cell_removes_one_only_as_a_correction(run_load):
    files = {"speeches": SPEECHES.format(""), "claims": CLAIMS.format("")}
    with pytest.raises(InputError, match=r"(?s)remove the note of.*remove the context of"):
        run_load(**files)
    assert 'The note of claim c1 of speech s1: "Old" becomes ""' in run_load("--replace", **files)
    assert asides() == ("", "")


@pytest.mark.parametrize(
    ("kind", "file", "options", "standing"),
    [
        ("speeches", SPEECHES, (), 0),
        ("claims", CLAIMS, (), 1),
        ("speeches", SPEECHES, ("--answers-stand",), 2),
    ],
)
def test_change_of_a_seen_one_is_a_correction(zoo, run_load, kind, file, options, standing):
    zoo.open()
    assignment = zoo.judge("ana").assignment
    with pytest.raises(InputError, match="annotators have already worked on it"):
        run_load(**{kind: file.format("New")})
    run_load("--replace", *options, **{kind: file.format("New")})
    assert ("New" in asides(), TextCorrection.objects.get().former_text) == (True, "Old")
    assert len(read_snapshot(zoo.project).answers) == standing

    assignment.refresh_from_db()
    seen = {line.text: line.note for line in served_unit_of(assignment).in_stored_order}
    assert seen == {"Trust": "Old", "Cost": "Money"}
    assert context_shown(assignment, Speech.objects.get()) == "Old"


def test_test_has_its_own_note_or_else_its_pairs(run_load):
    tests = "speech_id,claim,answer,note\ns1,Trust,explicit,\ns1,Fear,no_mention,{}\n"
    assert "1 test has no note although every claim" in run_load(tests=tests.format(""))
    assert "no note" not in run_load(tests=tests.format("Of what?"), claims=CLAIMS.format("New"))
    assert dict(KnownAnswer.objects.values_list("claim", "note")) == {
        "Trust": "New",
        "Fear": "Of what?",
    }
    with pytest.raises(InputError, match="so it has that claim's note"):
        run_load(tests="speech_id,claim,answer,note\ns1,Trust,explicit,Its own\n")


def test_each_has_a_limit(run_load):
    with pytest.raises(InputError, match=r"(?s)MAX_NOTE_CHARACTERS.*MAX_CONTEXT_CHARACTERS"):
        run_load(speeches=SPEECHES.format("x" * 50_001), claims=CLAIMS.format("x" * 5_001))
