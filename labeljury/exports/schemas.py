"""The tables' columns. They are public: add to the end, never rename or remove.

Their meanings go into the dataset card and the Croissant metadata.
"""

import pyarrow as pa

from annotation.task.definition import Task
from annotation.task.display import measured_on
from labeljury.exports.words import nouns_of, one_of

Column = tuple[pa.DataType, str]  # Its type and its meaning.

TEXT, FLAG, COUNT, NUMBER = pa.string(), pa.bool_(), pa.int64(), pa.float64()
TIME = pa.timestamp("us", tz="UTC")


def _schema(**columns: Column) -> pa.Schema:
    return pa.schema(
        pa.field(name, kind, metadata={"meaning": meaning})
        for name, (kind, meaning) in columns.items()
    )


def meaning_of(column: pa.Field) -> str:
    return str(column.metadata[b"meaning"].decode())


ANNOTATOR = (TEXT, "Who answered")
AUDIENCE = (TEXT, "crowd, channel or experts")
BATCH = (TEXT, "The batch's name")
JUDGMENT = (COUNT, "Shared by the answers that were submitted together")
IS_TEST = (FLAG, "It was served as a test, or as filler in one, and never votes")
COUNTED = (FLAG, "It is in the results; otherwise see reason")
REASON = (TEXT, "Why it is not counted")
COMPLETE = (FLAG, "Its quota of judgments is met")
SENTENCE = (TEXT, "The sentence's text")
START = (COUNT, "Where the sentence starts in the text, in code points from 0")
END = (COUNT, "Where it ends: the sentence is text[start:end]")


def labels(task: Task) -> pa.Schema:
    speech = nouns_of(task).speech
    coarse = task.any_positive
    only_that = f"; {coarse.key} where only that was asked" if coarse else ""
    scheme = f"speech if the whole {speech} was judged"
    return _schema(
        **_ids(task),
        topic=_topic(task),
        claim=_claim(task),
        label=(TEXT, one_of(task.keys) + only_that),
        **_positive(task),
        **{f"p_{key}": _probability(key) for key in task.keys},
        **{f"n_{key}": _votes(key) for key in task.keys},
        agreement=_agreement(task),
        tie=(FLAG, "The votes were tied, in a step that decided the label"),
        complete=COMPLETE,
        source=(TEXT, "What gave the label: votes, experts, ruling or test"),
        **(
            {f"n_{coarse.key}": _votes(f"{coarse.key}, where only that was asked")}
            if coarse
            else {}
        ),
        scheme=(TEXT, f"{scheme}, or sentence if only its sentences were"),
    )


def answers(task: Task) -> pa.Schema:
    return _schema(
        batch=BATCH,
        judgment=JUDGMENT,
        **_ids(task),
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
        copied_characters=(COUNT, f"How much of the {nouns_of(task).speech} was copied during it"),
        sentence_start=START,
        sentence_end=END,
    )


def annotators(task: Task) -> pa.Schema:
    accept_rate = (NUMBER, f"The share of answers that are {task.positive_name}")
    return _schema(
        annotator=ANNOTATOR,
        audience=AUDIENCE,
        level=(TEXT, "pending, reliable, low_quality or unreliable, after any override"),
        paper_level=(TEXT, "The level by the thresholds of Lavee et al."),
        reasons=(TEXT, "Why, in words"),
        units=(COUNT, "Their judgments in this audience"),
        kappa=(NUMBER, "The mean of Cohen's kappa with each peer"),
        max_kappa=(NUMBER, "The largest kappa with a peer"),
        test_failure=(NUMBER, "The share of tests failed"),
        **({"accept_rate": accept_rate} if task.has_positive else {}),
        mean_seconds=(NUMBER, "The mean time of a judgment"),
        shared_ip=(FLAG, "Another annotator used one of their network addresses"),
        set_aside=(FLAG, "Their work in this audience does not count"),
        consensus_kappa=(NUMBER, "Kappa with the consensus of the others"),
        median_seconds=(NUMBER, "The median time of a judgment"),
        quiz_accuracy=(NUMBER, "The share of right answers in test questions"),
        ring=(COUNT, "Shared by annotators who copy from each other"),
        suspected=(FLAG, "There are signs of copying, but too few to convict"),
        skip_rate=(NUMBER, "The share of their units that they skipped"),
    )


def speeches(task: Task) -> pa.Schema:
    return _schema(
        speech_id=_ids(task)["speech_id"],
        topic=_topic(task),
        stance=(TEXT, "pro or con, if known"),
        text=(TEXT, f"The {nouns_of(task).speech}"),
    )


def corrections(task: Task) -> pa.Schema:
    speech, claim = nouns_of(task)
    return _schema(
        speech_id=_ids(task)["speech_id"],
        claim_id=(TEXT, f"The {claim} that was corrected; empty if it was the {speech}"),
        text_version=(COUNT, "The first version with the new text"),
        former_text=(TEXT, "What it read in the versions before"),
        text=(TEXT, "What it read from then on"),
        answers_stand=(FLAG, "An admin found that the two texts mean the same"),
        corrected_at=(TIME, "When"),
    )


def model_answers(task: Task) -> pa.Schema:
    return _schema(**_ids(task), model=(TEXT, "Which model answered"), label=(TEXT, "Its answer"))


EVIDENCE_TIMES = _schema(
    start_seconds=(NUMBER, "In the recording: when the sentence's first cue starts"),
    end_seconds=(NUMBER, "When its last cue ends. Both are empty for a text without timings"),
)


def evidence(task: Task, *, is_timed: bool = False) -> pa.Schema:
    untimed = _schema(
        batch=BATCH,
        judgment=JUDGMENT,
        **_ids(task),
        annotator=ANNOTATOR,
        label=(TEXT, "Their answer, which the sentence supports"),
        sentence_start=START,
        sentence_end=END,
        sentence=SENTENCE,
        is_test=IS_TEST,
        counted=COUNTED,
        reason=REASON,
    )
    return pa.schema([*untimed, *EVIDENCE_TIMES]) if is_timed else untimed


def sentences(task: Task, yes: str, no: str) -> pa.Schema:
    # The paper's table was released without the probability of its yes.
    likely = [no] if task.has_papers_labels else [yes, no]
    return _schema(
        **_ids(task),
        claim=_claim(task),
        sentence_start=START,
        sentence_end=END,
        sentence=SENTENCE,
        label=(TEXT, one_of([yes, no])),
        **_positive(task),
        **{f"p_{key}": _probability(key) for key in likely},
        **{f"n_{key}": _votes(key) for key in (yes, no)},
        agreement=_agreement(task),
        tie=(FLAG, "The votes were tied"),
        complete=COMPLETE,
        source=(TEXT, "What gave the label: votes, experts or test"),
    )


def _ids(task: Task) -> dict[str, Column]:
    speech, claim = nouns_of(task)
    return {
        "speech_id": (TEXT, f"The {speech}'s id"),
        "claim_id": (TEXT, f"The {claim}'s id, unique within its {speech}"),
    }


def _topic(task: Task) -> Column:
    return TEXT, f"The {nouns_of(task).speech}'s topic, if it has one"


def _claim(task: Task) -> Column:
    return TEXT, f"The {nouns_of(task).claim}'s text"


def _positive(task: Task) -> dict[str, Column]:
    if not task.has_positive:
        return {}
    return {task.positive_name: (FLAG, f"The label is anything but {one_of(task.negative_keys)}")}


def _probability(key: str) -> Column:
    return NUMBER, f"The probability of {key}, or its weighted share of the votes"


def _votes(key: str) -> Column:
    return COUNT, f"Votes for {key}"


def _agreement(task: Task) -> Column:
    return NUMBER, f"The majority's share of the votes, on {measured_on(task)}"


# Only in an export that has splits, audio, corrections, contexts, notes or advice.
_OCCASIONAL = _schema(
    split=(TEXT, "train, dev or test, by topic, or without one by text"),
    audio=(TEXT, "The recording's path in this folder"),
    text_version=(COUNT, "The version of the texts that was judged"),
    context=(TEXT, "The prompt or the source that annotators saw above the text"),
    note=(TEXT, "The definition that annotators could open"),
    people_label=(TEXT, "The label by people's votes alone, without the advice of language models"),
)
SPLIT, AUDIO, TEXT_VERSION, CONTEXT, NOTE, PEOPLE_LABEL = _OCCASIONAL
# Only in the corrections of a project that has corrected a context or a note.
[PART] = _schema(part=(TEXT, "What was corrected: text, context or note"))


def joinable_names(task: Task) -> set[str]:
    """All that the tables which carry a user's own columns may have."""
    tables = (labels(task), answers(task), speeches(task), _OCCASIONAL)
    return {name for table in tables for name in table.names}
