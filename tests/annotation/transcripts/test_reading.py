"""Model-written files, in the shapes in which programs save them."""

import pytest

from annotation.errors import FileError, InputError
from annotation.sentences.splitting import split_sentences
from annotation.transcripts.reading import read_transcript, transcript_of
from tests.support.transcripts import LINES, TEXT, VTT, lines_of, srt

SAVED = {
    "plain": VTT,
    "zoom": """WEBVTT

1
00:00:00.000 --> 00:00:01.000
Ann Lee: Did you see the cages?

2
00:00:01.000 --> 00:00:02.000
Bob: I did. They are far

3
00:00:02.000 --> 00:00:02.750
Bob: too small.
""",
    "teams, out of order": """WEBVTT

3f1c/12-0
00:00:01.000 --> 00:00:02.000
<v Bob>I did.
They are far</v>

3f1c/9-0
0:0:0.0 --> 0:0:1.0
<v Ann Lee>Did you see the cages?</v>

3f1c/12-1
00:00:02.000 --> 00:00:02.750
<v Bob>too small.</v>
""",
    "editor's vtt": """
WEBVTT - An interview
Kind: captions

STYLE
::cue { color: red }

NOTE
Checked twice.

NOTE The next cue has no empty line above it.
00:00.000 --> 00:01.000 line:0 align:start
<v.loud Ann Lee>Did <i>you</i> see the&nbsp;cages?
\x20
second
00:01.000 --> 00:02.000
<v Bob><c.yellow>I did.</c> They are far
00:02,000 --> 00:02,750

<v Bob>too <00:02.500>small.

00:02.750 --> 00:03.000
""",
    "editor's srt": r"""

1
00:00:00,000 --> 00:00:01,000 X1:10 X2:20 Y1:10 Y2:20
{\an8}<font color="#fff">- Ann Lee: Did you</font>
see the <b>cages</b>?
2
00:01,000 --> 00:02,000
>> Bob: I did.

They are far

00:00:02.000 --> 00:00:02.750
too small.""",
    "whisperx": """1
00:00:00,000 --> 00:00:01,000
[Ann Lee]: Did you see the cages?

2
00:00:01,000 --> 00:00:02,000
[Bob]: I did. They are far

3
00:00:02,000 --> 00:00:02,750
[Bob]: too small.
""",
}
YOUTUBE = """WEBVTT
Kind: captions
Language: en

00:00:00.000 --> 00:00:01.990 align:start position:0%
\x20
are<00:00:00.500><c> they</c><00:00:01.000><c> small</c>

00:00:01.990 --> 00:00:02.000 align:start position:0%
are they small
\x20

00:00:02.000 --> 00:00:02.990 align:start position:0%
are they small
yes

00:00:02.990 --> 00:00:03.000 align:start position:0%
yes
\x20

00:00:03.000 --> 00:00:04.000 align:start position:0%
yes
yes
"""


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_file_as_a_program_saves_it_gives_the_clean_result(tmp_path, content, encoding, newline):
    path = tmp_path / "talk.vtt"
    path.write_text(content, encoding=encoding, newline=newline)
    (text, cues), warnings = read_transcript(path)
    assert (text, lines_of(text, cues), warnings) == (TEXT, LINES, [])


def test_legacy_encoding_is_guessed_or_named(tmp_path):
    path, said = tmp_path / "talk.srt", "Клетки слишком малы для этих животных."
    path.write_text(srt(said), encoding="cp1251")
    (text, _), [warning] = read_transcript(path)
    assert (text, "talk.srt: is not UTF-8" in warning) == (said, True)
    with pytest.raises(FileError, match=r"talk\.srt: line 3 is not valid utf-8"):
        read_transcript(path, encoding="utf-8")


def test_rolling_captions_say_each_line_once():
    assert lines_of(*transcript_of(YOUTUBE)) == [
        ("are they small", 0, 2, ""),
        ("yes", 2, 3, ""),
        ("yes", 3, 4, ""),
    ]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["we", "we are", "we are here", "now"], "we\nare\nhere\nnow"),
        (["<u>we</u> are", "we <u>are</u>"], "we are"),
        (["No.", "No.", "No."], "No.\nNo.\nNo."),
        (["No.", "No. Never.", "Why?", "So."], "No.\nNo. Never.\nWhy?\nSo."),
        (["- Yes?\n- No.", "Never."], "Yes?\n\nNo.\nNever."),
        (["[Music]", "[Music] so", "it is", "late"], "[Music]\n[Music] so\nit is\nlate"),
        (["[Ann] hi", "[Bob] hello"], "Ann: hi\n\nBob: hello"),
        (["ANN:\nhi", "all", "of you"], "ANN: hi\nall\nof you"),
        (["Well", "here it is: at 10:30", "-5 now"], "Well\nhere it is: at 10:30\n-5 now"),
        (["a < b > c, R&D &amp; <inaudible>\nx --> y"], "a < b > c, R&D & <inaudible> x --> y"),
        (["<v A>Yes?</v> <v B>No.</v>", "[laughter]"], "A: Yes?\n\nB: No.\n\n[laughter]"),
        (["It was in", "1984", "or so"], "It was in\n1984\nor so"),
    ],
)
def test_words_and_speakers_of_cues(cues, text):
    assert transcript_of(srt(*cues)).text == text


def test_turn_starts_a_sentence_without_any_punctuation():
    text, _ = transcript_of(srt("Lee, Ann (Zoo): so you", "left", "bob: yes", "bob: we did"))
    sentences = [text[start:end] for start, end in split_sentences(text, "en")]
    assert sentences == ["Lee, Ann (Zoo): so you\nleft", "bob: yes\nwe did"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VTT.replace("00:01.000 --> 00:02", "00:01.000 -> 00:02"), "line 6 has times that cannot"),
        (VTT.replace("00:01.000 --> 00:02", "00:61.000 --> 00:62"), "line 6 has times that cannot"),
        (VTT.replace("--> 00:02.750", "-->"), "line 9 has times that cannot"),
        (VTT.replace("00:01.000 --> 00:02.000\n", ""), "line 6 belongs to no cue"),
        (VTT.replace("far", "far\nleft --> right"), "line 8 has times that cannot"),
        (VTT.replace("00:02.750", "00:01.750"), "line 9 has a cue that ends before it starts"),
        (srt("a", "b", "c").replace("01,000 -->", "0x,000 -->"), "line 6 has times that cannot"),
        (srt("a", "b", "c").replace("01,000 -->", "01,000"), "line 6 has times that cannot"),
        (srt("a", "b") + "3\nc\n", "line 9 begins a cue that has no times"),
        (srt("a", "b") + "3\n00:00:0", "line 10 has times that cannot"),
        (srt("a\0"), "line 3 holds a NUL"),
        (srt("", "<i></i>"), "has times, but no words"),
        ("WEBVTT\n", "has no cue with times"),
        ("", "has no cue with times"),
    ],
)
def test_broken_file_is_refused_with_its_place(content, message):
    with pytest.raises(InputError, match=message):
        transcript_of(content)
