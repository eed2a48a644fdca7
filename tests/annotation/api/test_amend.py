import pytest

from tests.support.campaign import answers_to


@pytest.fixture
def assignment(campaign, client):
    zoo = campaign()
    zoo.open()
    client.force_login(zoo.member("ana").account)
    return zoo.take("ana")


def post(client, assignment, action, label, **fields):
    path = f"/api/v1/assignments/{assignment.public_id}/{action}/"
    body = {"answers": answers_to(assignment, label), **fields}
    return client.post(path, body, content_type="application/json")


def test_other_answers_are_refused_with_the_route_that_takes_them(client, assignment):
    route = f"/api/v1/assignments/{assignment.public_id}/amend/"
    assert [post(client, assignment, "submit", "explicit").status_code for _ in "12"] == [200, 200]
    refusal = post(client, assignment, "submit", "implicit")
    assert refusal.status_code == 409
    assert route in refusal.json()["detail"]

    assert post(client, assignment, "amend", "implicit").json() == {"state": "submitted"}
    assert post(client, assignment, "submit", "implicit").status_code == 200
    assert "only once" in post(client, assignment, "submit", "explicit").json()["detail"]


def test_other_evidence_is_not_dropped_either(client, assignment):
    first, second, _ = answers_to(assignment, "explicit")
    post(client, assignment, "submit", "explicit", evidence={first: [0]})
    repeats = ({"evidence": {first: [0]}}, {}, {"evidence": {second: [0]}})
    replies = [post(client, assignment, "submit", "explicit", **fields) for fields in repeats]
    assert [reply.status_code for reply in replies] == [200, 200, 409]


def test_submitted_unit_can_be_read_for_as_long_as_it_can_be_amended(client, assignment, clock):
    route = f"/api/v1/assignments/{assignment.public_id}/amend/"
    answers = answers_to(assignment, "implicit")
    evidence = {next(iter(answers)): [0]}
    post(client, assignment, "submit", "implicit", evidence=evidence)
    unit = client.get(route).json()
    assert (unit["answers"], unit["evidence"], unit["text"]) == (answers, evidence, "Text of s1.")
    clock(minutes=11)
    assert client.get(route).status_code == 409
    assert post(client, assignment, "amend", "explicit").status_code == 409
