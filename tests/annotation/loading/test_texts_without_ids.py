import json

import pytest

from annotation.errors import InputError
from annotation.models import Judgment, Pair, Speech

pytestmark = pytest.mark.usefixtures("zoo")


def lines(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def speeches(*fields):
    return list(Speech.objects.order_by("pk").values_list(*fields))


def test_ids_are_derived_from_the_text_and_a_second_load_adds_nothing(run_load):
    file = lines(*({"response": f"Bridge {n}.", "claims": ["Old", "Stone"]} for n in range(2)))
    assert "Added 2 speeches, 4 pairs." in run_load("--column", "text=response", speeches=file)
    assert "Added nothing new.\nzoo" in run_load("--column", "text=response", speeches=file)
    assert speeches("key", "topic")[0] == ("s-0a552bb8bcb4", "")


@pytest.mark.parametrize("file", ['{"text": "One, two; three."}\n', "text\nOne, two; three.\n"])
def test_file_may_hold_nothing_but_a_text(run_load, file):
    run_load(speeches=file)
    assert speeches("text") == [("One, two; three.",)]


@pytest.mark.parametrize("file", ["text\nOne two.\nOther.\n", "speech_id,text\na,One two.\n"])
def test_other_files_may_name_a_speech_and_a_claim_by_their_texts(run_load, file):
    run_load(speeches=file)
    run_load(claims="text,claim\nOne  two.,It counts.\n")
    run_load(votes="text,claim,annotator,label\nOne two.,it counts,ana,explicit\n")
    assert (Pair.objects.get().speech.text, Judgment.objects.count()) == ("One two.", 1)
    with pytest.raises(InputError, match="row 2: no speech has this row's text"):
        run_load(claims="text,claim\nThree.,It counts.\n")


def test_one_text_under_two_prompts_is_two_speeches(run_load):
    run_load(speeches="context,text\nIs it old?,Yes.\nIs it stone?,Yes.\n")
    assert "nothing new.\nzoo" in run_load(speeches="context,text\nIs it stone?,Yes.\n")
    assert "so it is a new speech" in run_load(speeches="context,text\nIs it long?,Yes.\n")
    assert speeches("context") == [("Is it old?",), ("Is it stone?",), ("Is it long?",)]
    with pytest.raises(InputError, match="several speeches have this text"):
        run_load(claims="text,claim\nYes.,It agrees.\n")


def test_derived_id_yields_to_a_given_one(run_load):
    for file in ("text\nOne.\n", "speech_id,text\na,One.\n", "text\nOne.\n"):
        run_load(speeches=file)
    assert speeches("key") == [("a",)]


@pytest.mark.parametrize("way_out", [("--column", "speech_id="), ("--keep", "doc_id")])
def test_ids_under_another_name_are_not_dropped(run_load, way_out):
    with pytest.raises(InputError, match="--column speech_id=doc_id"):
        run_load(speeches="doc_id,text\n7,One.\n")
    assert "Added 1 speech." in run_load(*way_out, speeches="doc_id,text\n7,One.\n")


def test_columns_are_read_from_inside_json_and_sentences_are_joined(run_load):
    rows = ({"evidence": [f"It is {n}.", 'It is "old".'], "meta": {"id": f"d{n}"}} for n in (0, 1))
    run_load("--column", "speech_id=meta.id", "--column", "text=evidence", speeches=lines(*rows))
    assert speeches("key", "text") == [(f"d{n}", f'It is {n}. It is "old".') for n in (0, 1)]


def test_line_breaks_are_kept(run_load):
    run_load(
        speeches='speech_id,text\r\na,"A: Hello.\r\n\r\n  B: Bye."\r\n',
        claims='speech_id,claim\r\na,"One:\r\n- two"\r\n',
    )
    stored = Pair.objects.values_list("speech__text", "claim").get()
    assert stored == ("A: Hello.\n\n  B: Bye.", "One:\n- two")


REVIEWS = "text\nThe room was {} and the staff were kind to all of us.\nBad food.\n"


@pytest.mark.parametrize("options", [(), ("--replace",)])
def test_corrected_speech_without_an_id_is_reported_with_the_id_that_corrects_it(run_load, options):
    run_load(speeches=REVIEWS.format("spotles"))
    key = Speech.objects.earliest("pk").key
    said = run_load(*options, "--dry-run", speeches=REVIEWS.format("spotless"))
    assert ("replaces nothing" in said, f'the speech_id "{key}"' in said) == (True, True)
    run_load(*options, speeches=f"speech_id,text\n{key},The room was spotless.\n")
    assert Speech.objects.count() == 2


def test_replacing_says_when_new_texts_replace_nothing(run_load):
    run_load(speeches="text\nBad fod.\n", claims="claim\nPay\n")
    files = {"speeches": "text\nBad food.\n", "claims": "claim\nWages\n"}
    assert "replace" not in run_load("--dry-run", **files)
    assert "2 rows have a new text and no id, and so replaced nothing" in run_load(
        "--replace", **files
    )
