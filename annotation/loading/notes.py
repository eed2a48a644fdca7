"""A claim's note is also that of its test, or a test could be told by its note."""

from annotation.loading.draft import Draft
from annotation.loading.report import Report
from annotation.models import KnownAnswer
from annotation.wording import plural, some_of


def give_tests_their_notes(draft: Draft, report: Report) -> None:
    """A test that is a pair takes the pair's, and one of the opposing stance its topic claim's."""
    of_pairs = {(pair.speech_id, pair.fingerprint): pair.note for pair in reversed(draft.pairs)}
    of_topics = {(claim.topic, claim.fingerprint): claim.note for claim in draft.topic_claims}
    with_a_bare_claim = {pair.speech_id for pair in draft.pairs if not pair.note}
    all_noted = {pair.speech_id for pair in draft.pairs} - with_a_bare_claim
    bare = []
    for speech in draft.speeches.values():
        for test in draft.known_answers[speech.pk].values():
            note = test.note
            if test.origin == KnownAnswer.Origin.OPPOSING_STANCE:
                note = of_topics.get((speech.topic, test.fingerprint), note)
            note = of_pairs.get((speech.pk, test.fingerprint), note)
            if note != test.note:
                test.note = note
                draft.changed_tests += [test] if test.pk else []
            if not note and speech.pk in all_noted:
                bare.append(f'"{test.claim}" of {speech}')
    if bare:
        report.warnings.append(
            f"{plural(len(bare), 'test has', 'tests have')} no note although every claim of the "
            f"speech has one ({some_of(bare, 2)}). Such tests are left out of the units until "
            "they have a note."
        )
