"""Tests, measures, labels, rounds and sentences under tasks other than the paper's."""

from dataclasses import replace

import pytest

from annotation.errors import InputError
from annotation.models import KnownAnswer
from annotation.planning.known_answers import make_tests_from_experts
from annotation.serving import judging
from annotation.task.definition import TaskLabel
from annotation.task.shipped import CODEBOOK, FACT_CHECK, RUBRIC
from labeljury.projects.task_changes import change_task
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import refresh
from tests.support.campaign import TOPIC, answers_to
from tests.support.csv_files import read_csv
from tests.support.visitors import command

GRADED = replace(
    CODEBOOK,
    labels=(
        TaskLabel("none", "None"),
        TaskLabel("some", "Some", positive=True),
        TaskLabel("all", "All", positive=True),
    ),
)


@pytest.fixture
def under(campaign):
    def under(task, *, claims=2, tests=(), **settings):
        zoo = campaign(speeches=0, **{"policy": "off", **settings})
        zoo.project.task = task
        zoo.project.save()
        zoo.load(
            speeches=[("s1", TOPIC, "pro", "It is so. It is not so.")],
            claims=[("s1", f"c{n}", f"Claim {n}.") for n in range(claims)],
            tests=[("s1", *test) for test in tests],
        )
        return zoo

    return under


def labels_of(zoo):
    refresh(zoo.project)
    return list(zoo.project.pair_labels.order_by("pk").values_list("label", flat=True))


@pytest.mark.parametrize(
    ("task", "known", "given", "failed", "accept_rate"),
    [
        (FACT_CHECK, "contradicted", "unknown", 0, 0),
        (FACT_CHECK, "contradicted", "supported", 1, 1),
        (RUBRIC, "4", "4", 0, None),
        (RUBRIC, "4", "5", 1, None),
    ],
)
def test_tests_are_marked_on_the_side_or_else_on_the_label(
    under, task, known, given, failed, accept_rate
):
    zoo = under(task, tests=[("Known.", known)])
    zoo.open()
    zoo.judge("ana", given)
    assert labels_of(zoo) == [given, given]
    score = zoo.member("ana").scores.get()
    assert (score.tests, score.tests_failed, score.accept_rate) == (1, failed, accept_rate)


@pytest.mark.parametrize(
    ("task", "answers"), [(CODEBOOK, ["absent"]), (FACT_CHECK, []), (RUBRIC, [])]
)
def test_opposing_claims_are_tests_only_where_one_label_says_absent(under, task, answers):
    zoo = under(task)
    zoo.load(topic_claims=[(TOPIC, "con", "t1", "Zoos save species.")])
    zoo.open()
    assert list(KnownAnswer.objects.values_list("answer", flat=True)) == answers


@pytest.mark.parametrize(
    ("task", "given", "answers"),
    [
        (FACT_CHECK, ["contradicted", "contradicted", "unknown"], {"contradicted"}),
        (GRADED, ["some", "all", "all"], {"any_positive"}),
        (RUBRIC, ["3", "3", "3"], {"3"}),
        (RUBRIC, ["3", "3", "4"], set()),
    ],
)
def test_experts_make_tests_of_what_they_agree_on(under, task, given, answers):
    zoo = under(task)
    batch = zoo.open(audience="experts", quota=3)
    for number, answer in enumerate(given):
        zoo.member(f"expert{number}", "expert")
        zoo.judge(f"expert{number}", answer)
    make_tests_from_experts(batch=batch)
    assert set(KnownAnswer.objects.values_list("answer", flat=True)) == answers


def test_adaptive_batch_asks_again_where_ratings_differ_and_keeps_the_order(under):
    zoo = under(RUBRIC, claims=10, method="auto")
    batch = zoo.open(adaptive=True)
    zoo.member("cat")
    zoo.judge("ana", lambda claim: str(int(claim[6]) % 5 + 1))
    zoo.judge("ben", lambda claim: str(int(claim[6]) % 5 + 1) if claim < "Claim 6" else "1")
    refresh(zoo.project)
    asked = list(
        batch.units.get(round=2)
        .questions.order_by("position")
        .values_list("pair__claim_key", flat=True)
    )
    assert asked == sorted(asked)
    assert {"c6", "c7", "c8", "c9"} <= set(asked)


@pytest.mark.parametrize(
    ("task", "yes", "no"), [(CODEBOOK, "applies", "absent"), (GRADED, "any_positive", "none")]
)
def test_sentences_label_their_pair_by_the_tasks_own_yes_and_no(under, task, yes, no, tmp_path):
    zoo = under(task)
    zoo.open(scheme="sentence", quota=1)
    zoo.judge("ana", lambda claim: yes if claim == "Claim 0." else no)
    assert labels_of(zoo) == [yes, no]
    command(f"export zoo {tmp_path}/out")
    rows = read_csv(tmp_path / "out" / "sentences.csv")
    assert {row["label"] for row in rows} == {yes, no}
    for row in rows:
        assert float(row[f"p_{row['label']}"]) > 0.5
        assert float(row[f"p_{yes}"]) + float(row[f"p_{no}"]) == pytest.approx(1)


@pytest.mark.parametrize("task", [FACT_CHECK, RUBRIC])
def test_sentence_scheme_is_refused_where_no_has_several_meanings(under, task):
    with pytest.raises(InputError, match="exactly one label is not positive"):
        under(task).open(scheme="sentence")


@pytest.mark.parametrize(
    ("task", "answer", "is_taken"),
    [(FACT_CHECK, "contradicted", True), (RUBRIC, "1", True), (CODEBOOK, "absent", False)],
)
def test_evidence_goes_with_any_label_but_absent(under, task, answer, is_taken):
    zoo = under(task)
    zoo.open()
    assignment = zoo.take("ana")
    answers = answers_to(assignment, answer)
    sent = {"assignment": assignment, "answers": answers, "evidence": {key: [1] for key in answers}}
    if is_taken:
        assert len(judging.submit(**sent, address=None).evidence) == 2
    else:
        with pytest.raises(InputError, match="evidence"):
            judging.submit(**sent, address=None)


def test_alpha_follows_a_change_of_scale_and_no_caption_outdates_the_results(under):
    zoo = under(RUBRIC, claims=4)
    zoo.open()
    zoo.judge("ana", lambda claim: "1245"[int(claim[6])])
    zoo.judge("ben", lambda claim: "2154"[int(claim[6])])

    def alpha():
        refresh(zoo.project)
        return zoo.project.group_reports.get().figures["alpha"]["value"]

    assert alpha() == pytest.approx(0.65)
    change_task(project=zoo.project, task=replace(RUBRIC, text_name="letter"))
    assert not is_stale(zoo.project)
    change_task(project=zoo.project, task=replace(RUBRIC, scale="nominal"))
    assert alpha() == pytest.approx(-1 / 6)
