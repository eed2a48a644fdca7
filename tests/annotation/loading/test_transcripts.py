"""Timed transcripts and recordings alone, from their files to the export."""

import io
import zipfile

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.corrections.texts import correct_text
from annotation.errors import InputError
from tests.annotation.loading.test_uploads import load as load_upload
from tests.annotation.serving.test_evidence import Annotator
from tests.support.api import Api
from tests.support.recordings import wav
from tests.support.transcripts import LINES, TEXT, VTT, lines_of, srt

CLAIM = "The cages are small."
CLAIMS = f"speech_id,claim\ntalk,{CLAIM}\n"


@pytest.fixture
def zoo(campaign):
    return campaign(speeches=0)


@pytest.fixture
def load(zoo, tmp_path, monkeypatch):
    """Writes the files, and returns all that the command says."""
    folder = tmp_path / "given"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run(arguments, files=None):
        for name, content in (files or {}).items():
            (folder / name).parent.mkdir(exist_ok=True, parents=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        said = io.StringIO()
        call_command("load", *arguments.split(), stdout=said, stderr=said)
        return said.getvalue()

    return run


@pytest.fixture
def talk(zoo, load):
    files = {"talk.vtt": VTT, "talk.wav": wav(), "claims.csv": CLAIMS}
    load("zoo --speeches talk.vtt --claims claims.csv", files)
    zoo.open()
    return zoo.project.speeches.get()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return packed.getvalue()


def stored(zoo):
    speeches = zoo.project.speeches.all()
    return {one.key: (lines_of(one.text, one.cues), one.audio_id is not None) for one in speeches}


def exported(tmp_path, table="evidence"):
    call_command("export", "zoo", tmp_path / "out", stdout=io.StringIO())
    return pd.read_csv(tmp_path / "out" / f"{table}.csv")


PAIR = {"talk.vtt": VTT, "talk.wav": wav()}
WAYS = [
    ("zoo --speeches talk.vtt", PAIR),
    ("--speeches talk.wav talk.vtt zoo", PAIR),
    ("zoo --speeches . --audio .", PAIR | {"talk.srt": srt("Not this one.")}),
    ("zoo --speeches talk.en-GB.vtt --audio a", {"talk.en-GB.vtt": VTT, "a/talk.wav": wav()}),
    ("zoo --speeches d", {"d/x/talk.transcript.vtt": VTT, "d/y/talk.wav": wav(), "d/.x.srt": ""}),
    ("zoo --speeches t.zip", {"t.zip": zipped(PAIR | {"__MACOSX/._talk.vtt": "\0"})}),
    ("zoo --speeches s.csv", PAIR | {"s.csv": "transcript\ntalk.vtt\n"}),
    ("zoo --speeches s.csv", PAIR | {"s.csv": "audio\ntalk.wav\n"}),
    ("zoo --speeches s.csv --column text=file", PAIR | {"s.csv": "file\ntalk.vtt\n"}),
    (
        "zoo --speeches s.csv",
        PAIR | {"s.csv": f'speech_id,text,transcript\ntalk,"{TEXT}",talk.vtt'},
    ),
    (
        "zoo --speeches s.csv --audio a",
        {"s.csv": "speech_id,transcript\ntalk,t/1.vtt\n", "t/1.vtt": VTT, "a/1.wav": wav()},
    ),
    (
        "zoo --speeches s.csv --audio a",
        {"s.csv": "speech_id,topic\ntalk,Zoos\n", "a/talk.vtt": VTT, "a/talk.wav": wav()},
    ),
]


@pytest.mark.parametrize(("arguments", "files"), WAYS, ids=[way for way, _ in WAYS])
def test_transcript_is_loaded_with_its_recording(zoo, load, arguments, files):
    said = load(f"{arguments} --claims ../claims.csv", files | {"../claims.csv": CLAIMS})
    assert "Warning" not in said
    assert stored(zoo) == {"talk": (LINES, True)}
    assert "Added nothing new.\nzoo now" in load(arguments)


@pytest.mark.parametrize(
    ("option", "table"),
    [
        ("", "speech_id,text,transcript\ns1,Close them.,manual\n"),
        ("--column transcript=", "speech_id,text,transcript\ns1,Close them.,lost.vtt\n"),
        ("--column text=transcript", "speech_id,transcript\ns1,Close them.\n"),
    ],
)
def test_transcript_column_may_have_another_meaning(zoo, load, option, table):
    load(f"zoo --speeches s.csv {option}", {"s.csv": table})
    assert stored(zoo) == {"s1": ([], False)}


@pytest.mark.parametrize(
    ("given", "files", "message"),
    [
        ("d/s.csv", {"d/s.csv": "transcript\n../talk.vtt\n", **PAIR}, "row 2: .* lies outside d"),
        ("s.csv", {"s.csv": "transcript\ntalk.vtt\n"}, 'row 2: the transcript "talk.vtt" is not'),
        ("s.csv", {"s.csv": "transcript\nClose them.\n"}, "row 2: .*--column text=transcript"),
        ("s.csv", {"s.csv": "text,transcript\nNo.,talk.vtt\n", **PAIR}, "the text is not that of"),
        (".", {"a.vtt": VTT, "b.vtt": VTT.replace("02.750", "")}, "b.vtt: line 9 has times"),
        (".", {"a/talk.vtt": VTT, "b/talk.srt": srt("No.")}, "are for the same speech"),
        (".", {"notes.txt": "Hello"}, "holds no transcript"),
        ("talk.vtt", {}, "talk.vtt: there is no such file"),
        ("t.zip", {"t.zip": zipped(PAIR)[:900]}, "t.zip: is not a whole zip"),
        ("s.csv talk.vtt", {"s.csv": "text\nNo.\n", **PAIR}, "but not both"),
    ],
)
def test_fault_is_named_and_nothing_is_loaded(zoo, load, given, files, message):
    with pytest.raises(InputError, match=message):
        load(f"zoo --speeches {given}", files)
    assert stored(zoo) == {}


def test_transcript_among_the_audio_leaves_a_text_alone_and_says_so(zoo, load):
    files = PAIR | {"s.csv": "speech_id,text\ntalk,Close them.\n"}
    assert "went unread (talk.vtt)" in load("zoo --speeches s.csv --audio .", files)
    assert zoo.project.speeches.get().text == "Close them."


def test_link_out_of_the_folder_is_refused(load, tmp_path):
    (tmp_path / "other.vtt").write_text(VTT)
    (tmp_path / "given" / "talk.vtt").symlink_to(tmp_path / "other.vtt")
    with pytest.raises(InputError, match="lies outside"):
        load("zoo --speeches .")


def test_files_that_do_not_go_together_bring_warnings(load):
    files = {"a.vtt": VTT, "b.srt": srt(*map(str, range(60))), "b.wav": wav(), "c.docx": "?"}
    said = load("zoo --speeches .", files)
    assert "1 transcript has no recording (a)" in said
    assert 'speech "b" goes on for 57 seconds after its recording ends' in said
    assert "1 file is left out, as neither a transcript nor a recording (c.docx)" in said


@pytest.mark.parametrize(
    "parts",
    [
        {"file": PAIR},
        {"audio": PAIR},
        {"file": {"t.zip": zipped(PAIR)}},
        {"file": {"s.csv": "transcript\ntalk.vtt\n"}, "audio": PAIR},
    ],
    ids=["files", "audio", "zip", "column"],
)
def test_upload_takes_transcripts(zoo, settings, parts):
    admin = Api.of(zoo.member("boss", "admin"))
    body = {
        part: [
            SimpleUploadedFile(n, c.encode() if isinstance(c, str) else c) for n, c in of.items()
        ]
        for part, of in parts.items()
    }
    upload = admin.send(
        "post", "uploads/", {"kind": "speeches", **body}, format="multipart", status=201
    )
    assert upload["first_rows"] in ([["talk", "talk.wav", TEXT]], [["talk.vtt"]])
    assert load_upload(admin, upload)["state"] == "loaded"
    assert stored(zoo) == {"talk": (LINES, True)}
    assert list(settings.UPLOAD_DIR.iterdir()) == []


def test_assignment_has_the_cues_and_evidence_gets_their_times(client, zoo, talk, tmp_path):
    ana = Annotator(client, zoo)
    unit = ana.unit()
    assert lines_of(unit["text"], [cue.values() for cue in unit["cues"]]) == LINES
    ana.send({CLAIM: [0, 2]})
    assert exported(tmp_path)[["sentence", "start_seconds", "end_seconds"]].to_numpy().tolist() == [
        ["Ann Lee: Did you see the cages?", 0, 1],
        ["They are far\ntoo small.", 1, 2.75],
    ]


def test_new_times_for_the_same_words_need_no_leave(client, zoo, talk, load):
    Annotator(client, zoo).send({})
    said = load("zoo --speeches talk.vtt", {"talk.vtt": VTT.replace("02.750", "02.900")})
    assert "Changed 1 speech" in said
    assert stored(zoo)["talk"][0][-1] == ("too small.", 2, 2.9, "Bob")


def test_replaced_transcript_brings_its_cues_and_a_held_unit_keeps_its_own(client, zoo, talk, load):
    ana = Annotator(client, zoo)
    corrected = VTT.replace("Did you", "So did you").replace("02.750", "02.900")
    load("zoo --speeches talk.vtt --replace --answers-stand", {"talk.vtt": corrected})
    assert stored(zoo)["talk"][0][1:] == [LINES[1], ("too small.", 2, 2.9, "Bob")]
    unit = ana.unit()
    assert lines_of(unit["text"], [cue.values() for cue in unit["cues"]]) == LINES


def test_timings_follow_a_plain_text_or_go_with_a_warning(client, zoo, talk, load):
    Annotator(client, zoo).send({})
    command, table = "zoo --speeches s.csv --replace", 'speech_id,text\ntalk,"{}"\n'.format
    assert "timings" not in load(command, {"s.csv": table(TEXT.replace("Did", "So did"))})
    assert stored(zoo)["talk"][0][1:] == LINES[1:]
    assert "loses its timings" in load(command, {"s.csv": table("Tickets cost a fortune.")})
    assert stored(zoo) == {"talk": ([], True)}


def test_rewritten_text_loses_its_timings_until_it_is_put_back(client, zoo, talk, tmp_path):
    Annotator(client, zoo).send({CLAIM: [2]})
    effect = correct_text(target=talk, text="Tickets cost a fortune.", answers_stand=False)
    assert "loses its timings" in str(effect)
    assert stored(zoo) == {"talk": ([], True)}
    assert exported(tmp_path)["end_seconds"].tolist() == [2.75]
    correct_text(target=talk, text=TEXT, answers_stand=False)
    assert stored(zoo) == {"talk": (LINES, True)}


@pytest.fixture
def alone(zoo, load):
    tests = "speech_id,claim,answer\ntalk,Zoos save species.,no_mention\n"
    files = {"talk.wav": wav(), "claims.csv": CLAIMS, "tests.csv": tests}
    load("zoo --speeches talk.wav --claims claims.csv --tests tests.csv", files)
    return zoo.project.speeches.get()


def test_recording_alone_is_judged_without_evidence_and_exported(client, zoo, alone, tmp_path):
    zoo.open()
    ana = Annotator(client, zoo)
    unit = ana.unit()
    assert (unit["text"], unit["sentences"], len(unit["claims"])) == ("", [], 2)
    assert "takes no evidence" in ana.send({CLAIM: [0]}).json()["detail"]
    assert ana.send({}).status_code == 200
    assert exported(tmp_path, "speeches").astype(object).fillna("").loc[
        0, ["speech_id", "text"]
    ].tolist() == [
        "talk",
        "",
    ]


def test_recording_alone_can_get_a_transcript_and_then_keeps_it(client, zoo, alone, load):
    zoo.open()
    Annotator(client, zoo).send({})
    load("zoo --speeches t/talk.vtt --replace --answers-stand", {"t/talk.vtt": VTT})
    assert "Added nothing new.\nzoo now" in load("zoo --speeches talk.wav")
    assert stored(zoo) == {"talk": (LINES, True)}


def test_sentence_scheme_leaves_out_a_recording_alone(zoo, alone, load):
    def open_batch():
        said = io.StringIO()
        arguments = ("open", "zoo", "lines", "--scheme", "sentence", "--quiz")
        call_command("batch", *arguments, stdout=said, stderr=said)
        return said.getvalue()

    with pytest.raises(InputError, match="recordings alone, so they have no sentences"):
        open_batch()
    files = {
        "s.csv": 'speech_id,text,claims\ns1,No.,"[""A.""]"\ns2,Yes.,"[""B.""]"\n',
        "tests.csv": "speech_id,claim,answer\ns1,C.,no_mention\n",
    }
    load("zoo --speeches s.csv --tests tests.csv", files)
    assert "1 speech is left out, since a recording alone has no sentences (talk)" in open_batch()
    assert not alone.units.exists()
