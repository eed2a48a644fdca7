"""Nothing that an annotator can see tells a hidden test from a claim."""

import re
from collections import Counter

import pytest
from scipy.stats import chisquare

from annotation.models import Assignment, KnownAnswer
from annotation.serving.served_unit import served_unit_of
from labeljury.refresh.running import refresh
from tests.support.campaign import rightly, wrongly
from tests.support.crews import settled_project


def is_test(text):
    return not text.startswith("Claim")


@pytest.fixture
def zoo(campaign):
    zoo = campaign(claims=8, tests=1)
    zoo.open()
    return zoo


def signed_in(client, zoo, name):
    client.force_login(zoo.member(name).account)
    return client


def test_api_gives_tests_and_claims_the_same_form(client, zoo):
    reply = signed_in(client, zoo, "ana").post("/api/v1/projects/zoo/next/")
    claims = reply.json()["assignment"]["claims"]
    assert sum(is_test(claim["text"]) for claim in claims) == 2
    assert {tuple(claim) for claim in claims} == {("key", "text", "note")}
    assert all(re.fullmatch("[0-9a-f]{16}", claim["key"]) for claim in claims)


def all_that_is_sent(client, assignment):
    page = client.get(assignment.get_absolute_url()).text
    reply = client.post("/api/v1/projects/zoo/next/").json()
    del reply["assignment"]["expires_at"]
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", page), reply


def test_page_is_the_same_whichever_claims_are_tests(client, zoo):
    assignment = zoo.take("ana")
    before = all_that_is_sent(signed_in(client, zoo, "ana"), assignment)
    # Turn every test into an ordinary pair with the same text, and a pair into a test.
    speech = assignment.unit.speech
    for question in assignment.unit.questions.exclude(test=None):
        known = question.test
        question.pair = speech.pairs.create(claim_key=known.claim_key, claim=known.claim)
        question.test = None
        question.save()
    first = assignment.unit.questions.get(position=0)
    first.test = speech.known_answers.create(claim=first.pair.claim, answer="explicit")
    first.save()
    assert "Unsaid 1." in before[0]
    assert all_that_is_sent(client, assignment) == before


def test_page_is_the_same_whichever_pairs_are_settled(client, campaign):
    zoo = settled_project(campaign)
    assignment = zoo.take("eve")
    before = all_that_is_sent(signed_in(client, zoo, "eve"), assignment)
    settled = KnownAnswer.objects.filter(origin="settled", speech=assignment.unit.speech_id)
    assert settled.delete()[0] == 2
    assert all_that_is_sent(client, assignment) == before


def test_nothing_differs_after_passing_and_failing_a_settled_pair(client, campaign, clock):
    zoo = settled_project(campaign)
    tests = {test.claim for test in KnownAnswer.objects.filter(speech__key="s1")}

    def seen_by(name, on_tests):
        signed_in(client, zoo, name)
        unit = client.post("/api/v1/projects/zoo/next/").json()["assignment"]
        answers = {
            claim["key"]: (on_tests if claim["text"] in tests else rightly)(claim["text"])
            for claim in unit["claims"]
        }
        path = f"/api/v1/assignments/{unit['id']}/submit/"
        reply = client.post(path, {"answers": answers}, content_type="application/json")
        refresh(zoo.project)
        pages = [client.get(f"/projects/zoo/{page}/").text for page in ("work", "earnings")]
        corrections = client.get(f"/assignments/{unit['id']}/corrections/").status_code
        own = rf'value="\w{{64}}"|\b{name}\b|{unit["id"]}'
        return reply.content, corrections, [re.sub(own, "", page) for page in pages]

    assert seen_by("eve", rightly) == seen_by("fay", wrongly)
    assert [zoo.member(name).scores.get().tests_failed for name in ("eve", "fay")] == [0, 2]


def test_keys_differ_between_annotators_but_tests_do_not(zoo):
    ana, ben = (served_unit_of(zoo.take(name)).lines for name in ("ana", "ben"))
    assert {line.key for line in ana}.isdisjoint(line.key for line in ben)
    assert {line.text for line in ana} == {line.text for line in ben}


def test_tests_land_on_every_position_alike(zoo):
    taken = zoo.take("ana")
    others = (Assignment(unit=taken.unit, member=taken.member, seed=str(n)) for n in range(400))
    positions = Counter(
        position
        for assignment in others
        for position, line in enumerate(served_unit_of(assignment).lines)
        if is_test(line.text)
    )
    assert chisquare([positions[position] for position in range(10)]).pvalue > 0.01


def test_replies_are_the_same_after_passing_and_failing_tests(client, zoo):
    def replies(name, said, unsaid):
        signed_in(client, zoo, name)
        assignment = client.post("/api/v1/projects/zoo/next/").json()["assignment"]
        answers = {
            claim["key"]: {"Said 1.": said, "Unsaid 1.": unsaid}.get(claim["text"], "implicit")
            for claim in assignment["claims"]
        }
        submitted = client.post(
            f"/api/v1/assignments/{assignment['id']}/submit/",
            {"answers": answers},
            content_type="application/json",
        )
        page = re.sub(rf'value="\w{{64}}"|\b{name}\b', "", client.get("/projects/zoo/work/").text)
        return submitted.status_code, submitted.content, page

    assert replies("ana", "explicit", "no_mention") == replies("ben", "no_mention", "explicit")


def texts_of_next_units(zoo, name, units):
    texts = []
    for _ in range(units):
        assignment = zoo.take(name)
        texts += [line.text for line in served_unit_of(assignment).lines]
        zoo.submit(assignment)
    return texts


@pytest.mark.parametrize("tests", [2, 3, 4, 9])
def test_nothing_repeats_among_the_units_of_a_speech(campaign, tests):
    zoo = campaign(claims=66, tests=tests)
    zoo.open()
    texts = texts_of_next_units(zoo, "ana", 4)
    assert sum(map(is_test, texts)) == min(2 * tests, 8)
    assert len(set(texts)) == len(texts)


def test_later_batch_of_new_claims_brings_new_tests(campaign):
    zoo = campaign(tests=2)
    zoo.open()
    zoo.load(claims=[("s1", "c4", "Claim 4.")])
    zoo.open("second")
    texts = texts_of_next_units(zoo, "ana", 2)
    assert len(set(texts)) == len(texts) == 8


def test_later_batch_of_the_same_claims_brings_the_same_tests(campaign):
    zoo = campaign(tests=9)
    zoo.open(), zoo.open("again", all_pairs=True)
    assert set(Counter(texts_of_next_units(zoo, "ana", 2)).values()) == {2}
