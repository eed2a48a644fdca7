"""Works out which stored speech a row means, where the row or the speech came without an id."""

from dataclasses import replace

from annotation.loading.contents import Contents
from annotation.loading.draft import Draft, by_text
from annotation.loading.ids import DerivedKey, derived_speech_key, has_derived_key
from annotation.loading.report import Report
from annotation.loading.rows import ClaimRow, SpeechRow
from annotation.models import Speech
from annotation.sentences.words import words_of
from annotation.wording import plural

# A corrected text is looked for among those that begin or end with the same characters.
EDGE_CHARACTERS = 20
LEAST_OVERLAP = 0.7
CORRECTIONS_NAMED = 10


def identified(draft: Draft, contents: Contents, report: Report) -> Contents:
    """With each speech under the id that it is to have, and its own claims among the others."""
    stored = by_text(draft.speeches.values()) if contents.speeches else {}
    taken = {row.key for row in contents.speeches if not isinstance(row.key, DerivedKey)}
    keys, speeches, unknown = {}, [], []
    claims: list[ClaimRow] = []
    for row in contents.speeches:
        twins = stored.get(derived_speech_key(row.text), []) if row.text else []
        if isinstance(row.key, DerivedKey):
            key = _key_without_id(row, twins, taken, report)
            if not twins and key not in draft.speeches:
                unknown.append(row)
        else:
            key = row.key
            _rename_twin(draft, row, twins, taken, report)
        taken.add(key)
        keys[row.key] = key
        speeches.append(replace(row, key=key))
        claims += (replace(claim, speech=key) for claim in row.claims)
    absent = [of for of in draft.speeches.values() if of.key not in taken and not of.withdrawn_at]
    _warn_of_missed_corrections(unknown, absent, report)
    recordings = {keys.get(key, key): one for key, one in contents.recordings.items()}
    claims += contents.claims
    return replace(contents, speeches=speeches, claims=claims, recordings=recordings)


def _warn_of_missed_corrections(new: list[SpeechRow], absent: list[Speech], report: Report) -> None:
    """Without an id, nothing ties a corrected text to the speech that it should replace."""
    if not (new and absent):
        return
    by_edge = {edge: speech for speech in absent for edge in _edges(speech.text)}
    corrections = []
    for row in new:
        near = (by_edge[edge] for edge in _edges(row.text) if edge in by_edge)
        if like := next((speech for speech in near if _are_alike(row.text, speech.text)), None):
            corrections.append((row, like))
        else:
            report.new_without_id.append(row.place)
    report.warnings += (
        f"{row.place}: has no speech_id, so it replaces nothing and is a new speech beside "
        f'"{like}", whose text is nearly the same. To correct that one instead, give the row the '
        f'speech_id "{like}". Once both are loaded, withdraw the wrong one.'
        for row, like in corrections[:CORRECTIONS_NAMED]
    )
    if rest := len(corrections[CORRECTIONS_NAMED:]):
        report.warnings.append(
            f"{plural(rest, 'more row looks', 'more rows look')} like a correction without an id."
        )


def _edges(text: str) -> tuple[str, str]:
    return text[:EDGE_CHARACTERS], text[-EDGE_CHARACTERS:]


def _are_alike(one: str, other: str) -> bool:
    words, others = set(words_of(one)), set(words_of(other))
    return len(words & others) > LEAST_OVERLAP * len(words | others)


def _fitting(row: SpeechRow, twins: list[Speech], taken: set[str]) -> list[Speech]:
    """Best first. One text under two prompts or two topics is two speeches."""

    def compared(speech: Speech) -> list[tuple[str | None, str]]:
        return [(row.topic, speech.topic), (row.context, speech.context)]

    fitting = (
        speech
        for speech in twins
        if speech.key not in taken
        and all(new == old for new, old in compared(speech) if new and old)
    )
    return sorted(fitting, key=lambda of: sum((new or "") != old for new, old in compared(of)))


def _key_without_id(row: SpeechRow, twins: list[Speech], taken: set[str], report: Report) -> str:
    if fitting := _fitting(row, twins, taken):
        return fitting[0].key
    if not twins:
        return str(row.key)
    report.warnings.append(
        f'{row.place}: has the text of speech "{twins[0]}" under another topic or context, so it '
        f'is a new speech. To correct that one instead, give the row the speech_id "{twins[0]}".'
    )
    return str(derived_speech_key(row.text, row.topic, row.context or ""))


def _rename_twin(
    draft: Draft, row: SpeechRow, twins: list[Speech], taken: set[str], report: Report
) -> None:
    """A derived id yields to a given one."""
    if row.key in draft.speeches:
        return
    for twin in _fitting(row, twins, taken):
        if has_derived_key(twin):
            draft.speeches[row.key] = draft.speeches.pop(twin.key)
            twin.key = row.key
            draft.renamed.append(twin)
            return
