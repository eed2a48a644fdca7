"""The tables' columns. They are public: add to the end, never rename or remove.

Their meanings go into the dataset card and the Croissant metadata.
"""

import pyarrow as pa

TEXT, FLAG, COUNT, NUMBER = pa.string(), pa.bool_(), pa.int64(), pa.float64()
TIME = pa.timestamp("us", tz="UTC")


def _schema(**columns: tuple[pa.DataType, str]) -> pa.Schema:
    return pa.schema(
        pa.field(name, kind, metadata={"meaning": meaning})
        for name, (kind, meaning) in columns.items()
    )


def meaning_of(column: pa.Field) -> str:
    return str(column.metadata[b"meaning"].decode())


SPEECH_ID = (TEXT, "The speech's id")
CLAIM_ID = (TEXT, "The claim's id, unique within its speech")
TOPIC = (TEXT, "The speech's topic")
CLAIM = (TEXT, "The claim's text")
ANNOTATOR = (TEXT, "Who answered")
AUDIENCE = (TEXT, "crowd, channel or experts")
BATCH = (TEXT, "The batch's name")
JUDGMENT = (COUNT, "Shared by the answers that were submitted together")
IS_TEST = (FLAG, "It was served as a test, or as filler in one, and never votes")
COUNTED = (FLAG, "It is in the results; otherwise see reason")
REASON = (TEXT, "Why it is not counted")
MENTIONED = (FLAG, "The label is anything but no_mention")
AGREEMENT = (NUMBER, "The majority's share of the votes, on mentioned or not")
COMPLETE = (FLAG, "Its quota of judgments is met")
SENTENCE = (TEXT, "The sentence's text")
START = (COUNT, "Where the sentence starts in the speech's text, in code points from 0")
END = (COUNT, "Where it ends: the sentence is text[start:end]")

LABELS = _schema(
    speech_id=SPEECH_ID,
    claim_id=CLAIM_ID,
    topic=TOPIC,
    claim=CLAIM,
    label=(TEXT, "explicit, implicit or no_mention; mentioned where only that was asked"),
    mentioned=MENTIONED,
    p_explicit=(NUMBER, "The probability of explicit, or its weighted share of the votes"),
    p_implicit=(NUMBER, "The same for implicit"),
    p_no_mention=(NUMBER, "The same for no_mention"),
    n_explicit=(COUNT, "Votes for explicit"),
    n_implicit=(COUNT, "Votes for implicit"),
    n_no_mention=(COUNT, "Votes for no_mention"),
    agreement=AGREEMENT,
    tie=(FLAG, "One of the two steps was tied"),
    complete=COMPLETE,
    source=(TEXT, "What gave the label: votes, experts, ruling or test"),
    n_mentioned=(COUNT, "Votes for mentioned, from batches that asked only that"),
    scheme=(TEXT, "speech, or sentence if only its sentences were judged"),
)
ANSWERS = _schema(
    batch=BATCH,
    judgment=JUDGMENT,
    speech_id=SPEECH_ID,
    claim_id=CLAIM_ID,
    annotator=ANNOTATOR,
    label=(TEXT, "Their answer"),
    submitted_at=(TIME, "When; empty for imported votes"),
    seconds=(NUMBER, "The whole judgment's time, on the server's clock"),
    guidelines=(COUNT, "The version of the guidelines in force"),
    is_test=IS_TEST,
    counted=COUNTED,
    reason=REASON,
    audience=AUDIENCE,
    active_seconds=(NUMBER, "The judgment's time with the page in use, by the browser"),
    known_answer=(TEXT, "A test's right answer"),
    away_seconds=(NUMBER, "Its time with the tab out of sight or focus"),
    audio_seconds=(NUMBER, "Its time with the audio playing"),
    copied_characters=(COUNT, "How much of the speech was copied during it"),
    sentence_start=START,
    sentence_end=END,
)
ANNOTATORS = _schema(
    annotator=ANNOTATOR,
    audience=AUDIENCE,
    level=(TEXT, "pending, reliable, low_quality or unreliable, after any override"),
    paper_level=(TEXT, "The level by the thresholds of Lavee et al."),
    reasons=(TEXT, "Why, in words"),
    units=(COUNT, "Their judgments in this audience"),
    kappa=(NUMBER, "The mean of Cohen's kappa with each peer"),
    max_kappa=(NUMBER, "The largest kappa with a peer"),
    test_failure=(NUMBER, "The share of tests failed"),
    accept_rate=(NUMBER, "The share of answers that are mentioned"),
    mean_seconds=(NUMBER, "The mean time of a judgment"),
    shared_ip=(FLAG, "Another annotator used one of their network addresses"),
    set_aside=(FLAG, "Their work in this audience does not count"),
    consensus_kappa=(NUMBER, "Kappa with the consensus of the others"),
    median_seconds=(NUMBER, "The median time of a judgment"),
    quiz_accuracy=(NUMBER, "The share of claims right in test questions"),
    ring=(COUNT, "Shared by annotators who copy from each other"),
    suspected=(FLAG, "There are signs of copying, but too few to convict"),
    skip_rate=(NUMBER, "The share of their units that they skipped"),
)
SPEECHES = _schema(
    speech_id=SPEECH_ID,
    topic=TOPIC,
    stance=(TEXT, "pro or con, if known"),
    text=(TEXT, "The speech"),
)

CORRECTIONS = _schema(
    speech_id=SPEECH_ID,
    claim_id=(TEXT, "The claim that was corrected; empty if it was the speech"),
    text_version=(COUNT, "The first version with the new text"),
    former_text=(TEXT, "What it read in the versions before"),
    text=(TEXT, "What it read from then on"),
    answers_stand=(FLAG, "An admin found that the two texts mean the same"),
    corrected_at=(TIME, "When"),
)
EVIDENCE = _schema(
    batch=BATCH,
    judgment=JUDGMENT,
    speech_id=SPEECH_ID,
    claim_id=CLAIM_ID,
    annotator=ANNOTATOR,
    label=(TEXT, "Their answer, which the sentence supports"),
    sentence_start=START,
    sentence_end=END,
    sentence=SENTENCE,
    is_test=IS_TEST,
    counted=COUNTED,
    reason=REASON,
)
SENTENCES = _schema(
    speech_id=SPEECH_ID,
    claim_id=CLAIM_ID,
    claim=CLAIM,
    sentence_start=START,
    sentence_end=END,
    sentence=SENTENCE,
    label=(TEXT, "mentioned or no_mention"),
    mentioned=MENTIONED,
    p_no_mention=(NUMBER, "The probability of no_mention, or its weighted share of the votes"),
    n_mentioned=(COUNT, "Votes for mentioned"),
    n_no_mention=(COUNT, "Votes for no_mention"),
    agreement=AGREEMENT,
    tie=(FLAG, "The votes were tied"),
    complete=COMPLETE,
    source=(TEXT, "What gave the label: votes, experts or test"),
)
# Only in an export that has splits, audio or corrections.
SPLIT, AUDIO, TEXT_VERSION = _schema(
    split=(TEXT, "train, dev or test, by topic"),
    audio=(TEXT, "The recording's path in this folder"),
    text_version=(COUNT, "The version of the speech and its claims that was judged"),
)
