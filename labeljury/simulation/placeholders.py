"""Fills an empty project with stand-in speeches, claims and tests to simulate on."""

import random

from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.labels import MENTIONED, NO_MENTION
from annotation.models import KnownAnswer, Pair, Project, Speech, Subject, TopicClaim
from annotation.models.content import Stance
from annotation.sentences.words import fingerprint

SPEECHES_PER_TOPIC = 4
TESTS_PER_SPEECH = 12
# The mean and the standard deviation of the debate speeches' lengths.
CHARACTERS, SPREAD_OF_CHARACTERS = 4300, 400
SENTENCE = (
    "This stands in for a sentence of a speech, which simulated annotators take time to read. "
)


def add_placeholders(
    *,
    project: Project,
    speeches: int,
    claims: int,
    fewest_claims: int | None = None,
    opposing_tests: bool = False,
) -> None:
    """With `fewest_claims`, each speech has from that many to `claims`.

    With `opposing_tests`, claims of the other side are the only tests, as in most projects.
    Otherwise each speech has tests of both answers, which is enough for a quiz.
    """
    chance = random.Random(0)
    with changing(project, Subject.CONTENT, Subject.TESTS):
        if project.speeches.exists():
            raise InputError(f"{project} has speeches already. Simulate on those, or in a new one.")
        added = Speech.objects.bulk_create(
            (
                Speech(
                    project=project,
                    key=f"s{number + 1}",
                    topic=f"Simulated topic {number // SPEECHES_PER_TOPIC + 1}",
                    stance=Stance.PRO if opposing_tests else "",
                    text=_text(chance),
                )
                for number in range(speeches)
            ),
            batch_size=500,
        )
        Pair.objects.bulk_create(
            (
                Pair(speech=speech, **_claim(f"c{number + 1}", speech.topic))
                for speech in added
                for number in range(chance.randint(fewest_claims or claims, claims))
            ),
            batch_size=2000,
        )
        if opposing_tests:
            _add_opposing_claims(project, added)
        else:
            _add_known_answers(added)


def _text(chance: random.Random) -> str:
    sentences = round(chance.gauss(CHARACTERS, SPREAD_OF_CHARACTERS) / len(SENTENCE))
    return (SENTENCE * sentences).strip()


def _add_opposing_claims(project: Project, speeches: list[Speech]) -> None:
    claims = (
        TopicClaim(
            project=project, topic=topic, stance=Stance.CON, **_claim(f"o{number + 1}", topic)
        )
        for topic in dict.fromkeys(speech.topic for speech in speeches)
        for number in range(TESTS_PER_SPEECH)
    )
    TopicClaim.objects.bulk_create(claims, batch_size=2000)


def _add_known_answers(speeches: list[Speech]) -> None:
    tests = (
        KnownAnswer(
            speech=speech,
            answer=NO_MENTION if number % 2 else MENTIONED,
            **_claim(f"t{number + 1}", speech.topic),
        )
        for speech in speeches
        for number in range(TESTS_PER_SPEECH)
    )
    KnownAnswer.objects.bulk_create(tests, batch_size=2000)


def _claim(key: str, topic: str) -> dict[str, str]:
    text = f"Claim {key} on {topic.lower()}."
    return {"claim_key": key, "claim": text, "fingerprint": fingerprint(text)}
