"""Fills an empty project with stand-in speeches, claims and tests to simulate on."""

import random
from collections.abc import Iterable
from itertools import chain, cycle

from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.models import KnownAnswer, Pair, Project, Speech, Subject, TopicClaim
from annotation.models.content import Stance
from annotation.sentences.words import fingerprint
from annotation.task.definition import Task

SPEECHES_PER_TOPIC = 4
TESTS_PER_SPEECH = 12
TESTS_IN_A_LIST = 8  # Six for a test question, and two to hide.
# The mean and the standard deviation of the debate speeches' lengths.
CHARACTERS, SPREAD_OF_CHARACTERS = 4300, 400
SENTENCE = (
    "This stands in for one sentence of a text, which simulated annotators take time to read. "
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
    Otherwise each speech has tests of every answer, which is enough for a quiz. Under a task that
    keeps its claims in order, they are one list for every speech, and the tests are among them.
    """
    chance, task = random.Random(0), project.task
    if opposing_tests and task.absent_key is None:
        raise InputError(
            "Opposing-stance tests need a task in which exactly one label is not positive. "
            "Leave out --opposing-tests."
        )
    has_topics = opposing_tests or task.has_papers_labels
    is_list = not (task.shuffle or has_topics or fewest_claims)
    with changing(project, Subject.CONTENT, Subject.TESTS):
        if project.speeches.exists():
            raise InputError(f"{project} has speeches already. Simulate on those, or in a new one.")
        added = Speech.objects.bulk_create(
            (
                Speech(
                    project=project,
                    key=f"s{number + 1}",
                    topic=_topic(number) if has_topics else "",
                    stance=Stance.PRO if opposing_tests else "",
                    text=_text(chance),
                )
                for number in range(speeches)
            ),
            batch_size=500,
        )
        Pair.objects.bulk_create(
            (
                Pair(speech=speech, **_claim(task, f"c{number + 1}", speech.topic))
                for speech in added
                for number in range(chance.randint(fewest_claims or claims, claims))
            ),
            batch_size=2000,
        )
        if opposing_tests:
            _add_opposing_claims(project, added)
        elif is_list:
            _add_list(project, added, claims, chance)
        else:
            keys = [f"t{number + 1}" for number in range(TESTS_PER_SPEECH)]
            _add_known_answers(task, dict.fromkeys(added, keys))


def _topic(speech: int) -> str:
    return f"Simulated topic {speech // SPEECHES_PER_TOPIC + 1}"


def _text(chance: random.Random) -> str:
    sentences = round(chance.gauss(CHARACTERS, SPREAD_OF_CHARACTERS) / len(SENTENCE))
    return (SENTENCE * sentences).strip()


def _add_opposing_claims(project: Project, speeches: list[Speech]) -> None:
    claims = (
        TopicClaim(
            project=project,
            topic=topic,
            stance=Stance.CON,
            **_claim(project.task, f"o{number + 1}", topic),
        )
        for topic in dict.fromkeys(speech.topic for speech in speeches)
        for number in range(TESTS_PER_SPEECH)
    )
    TopicClaim.objects.bulk_create(claims, batch_size=2000)


def _add_list(project: Project, speeches: list[Speech], claims: int, chance: random.Random) -> None:
    """Each speech has known answers to a part of it, and not all to the same part."""
    keys = [f"c{number + 1}" for number in range(claims)]
    TopicClaim.objects.bulk_create(
        TopicClaim(project=project, **_claim(project.task, key, "")) for key in keys
    )
    known = min(claims // 2, TESTS_IN_A_LIST)
    _add_known_answers(project.task, {speech: chance.sample(keys, known) for speech in speeches})


def _add_known_answers(task: Task, keys_by_speech: dict[Speech, list[str]]) -> None:
    answers = cycle(_answers_by_turns(task))
    tests = (
        KnownAnswer(speech=speech, answer=next(answers), **_claim(task, key, speech.topic))
        for speech, keys in keys_by_speech.items()
        for key in keys
    )
    KnownAnswer.objects.bulk_create(tests, batch_size=2000)


def _answers_by_turns(task: Task) -> Iterable[str]:
    """Each side comes as often as any other."""
    if not task.has_positive:
        return task.keys
    if task.yes_and_no:
        return task.yes_and_no
    return chain.from_iterable(zip(cycle(task.positive_keys), cycle(task.negative_keys)))


def _claim(task: Task, key: str, topic: str) -> dict[str, str]:
    name = f"{task.claim_name.capitalize()} {key}"
    text = f"{name} on {topic.lower()}." if topic else f"{name}."
    return {"claim_key": key, "claim": text, "fingerprint": fingerprint(text)}
