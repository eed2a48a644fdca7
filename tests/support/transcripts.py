"""A short, model-written interview as a timed transcript."""

VTT = """WEBVTT

00:00.000 --> 00:01.000
<v Ann Lee>Did you see the cages?

00:01.000 --> 00:02.000
<v Bob>I did. They are far

00:02.000 --> 00:02.750
<v Bob>too small.
"""
TEXT = "Ann Lee: Did you see the cages?\n\nBob: I did. They are far\ntoo small."
LINES = [
    ("Ann Lee: Did you see the cages?", 0, 1, "Ann Lee"),
    ("Bob: I did. They are far", 1, 2, "Bob"),
    ("too small.", 2, 2.75, "Bob"),
]


def lines_of(text, cues):
    return [(text[start:end], *rest) for start, end, *rest in cues or ()]


def srt(*texts):
    """A cue a second."""
    times = [f"00:{n // 60:02}:{n % 60:02},000" for n in range(len(texts) + 1)]
    return "".join(
        f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{text}\n\n" for n, text in enumerate(texts)
    )
