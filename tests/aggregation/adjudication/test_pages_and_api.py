from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from aggregation.adjudication.spot_checks import draw_spot_check
from labeljury.refresh.running import outdate, refresh
from tests.support.pages import heading, press, words

API, JSON = "/api/v1/projects/zoo", "application/json"


def url(name, *arguments):
    return reverse(name, args=["zoo", *arguments])


def test_expert_works_through_the_queue_by_api(bench):
    eve = bench.client(bench.eve)
    listed = eve.get(f"{API}/adjudication/")
    assert [row["claim_id"] for row in listed.json()["results"]] == ["c3", "c2", "c4"]
    assert "voter" not in listed.text
    assert "voter" in bench.client(bench.admin).get(f"{API}/adjudication/").text

    case = eve.post(f"{API}/adjudication/next/").json()
    assert (case["speech"]["text"], len(case["votes"])) == ("Text of s1.", 5)
    ruling = {"speech_id": "s1", "claim_id": "c3", "answer": "no_mention", "as_test": True}
    made = eve.post(f"{API}/rulings/", ruling, JSON).json()
    assert (made["answer"], made["as_test"]) == ("no_mention", True)
    assert made["author"] == bench.zoo.member("eve").pseudonym
    assert bench.client(bench.eli).post(f"{API}/rulings/", ruling, JSON).status_code == 409
    for _ in range(2):
        eve.post(f"{API}/adjudication/{eve.post(f'{API}/adjudication/next/').json()['id']}/skip/")
    assert eve.post(f"{API}/adjudication/next/").status_code == 204
    assert eve.delete(f"{API}/rulings/{made['id']}/").status_code == 204
    assert eve.get(f"{API}/rulings/").json()["count"] == 0


def test_only_an_admin_opens_a_pair_that_is_not_in_doubt(bench):
    page = url("case", bench.pair("c1").pk)
    statuses = [bench.client(who).get(page).status_code for who in (bench.eve, bench.admin)]
    assert statuses == [404, 200]


def test_expert_can_finish_a_pair_that_a_refresh_took_out_of_the_queue(bench, monkeypatch):
    eve = bench.client(bench.eve)
    page = eve.post(url("next-case")).url
    monkeypatch.setattr("aggregation.adjudication.queue.QUEUE_LENGTH", 0)
    outdate(bench.project)
    refresh(bench.project)
    assert "Ruled: Explicit" in eve.post(page, {"label": "explicit"}, follow=True).text


def test_page_tells_of_a_ruling_made_meanwhile_before_replacing_it(bench):
    eve, page = bench.client(bench.eve), url("case", bench.pair("c3").pk)
    older = eve.get(page)
    bench.rule("c3", "explicit", bench.eli)
    refused = press(eve, older, "Rule and go on", label="no_mention")
    assert "the page showed nothing, and it is now “Explicit”" in words(refused)
    assert bench.label("c3") == ("explicit", "ruling")
    press(eve, refused, "Change the ruling")
    assert bench.label("c3") == ("no_mention", "ruling")


def test_spot_check_by_api_is_blind(bench):
    eve, admin = bench.client(bench.eve), bench.client(bench.admin)
    assert admin.post(f"{API}/audits/", {"size": 4}, JSON).json()["mention"] is None
    assert eve.get(url("case", bench.pair("c3").pk)).status_code == 404
    while (offer := eve.post(f"{API}/audited-pairs/next/")).status_code == 200:
        assert offer.json().keys() == {"id", "question", "claim", "note", "speech"}
        eve.post(f"{API}/audited-pairs/{offer.json()['id']}/answer/", {"answer": "explicit"}, JSON)
    researcher = bench.client(bench.zoo.member("rita", "researcher").account)
    [spot_check] = researcher.get(f"{API}/audits/").json()["results"]
    assert (spot_check["mention"]["share"], spot_check["three_labels"]["share"]) == (0.75, 0.5)


def test_running_spot_check_shows_no_estimate(bench):
    eve = bench.client(bench.eve)
    draw_spot_check(project=bench.project, size=2, actor=bench.admin)
    second = eve.post(eve.post(url("next-sampled")).url, {"label": "explicit"}).url
    assert "Hidden until the end" in eve.get(url("spot-checks")).text
    assert "of the labels are right" in eve.post(second, {"label": "explicit"}, follow=True).text


def test_queue_takes_as_many_queries_for_one_pair_as_for_three(bench):
    eve = bench.client(bench.eve)

    def queries():
        with CaptureQueriesContext(connection) as captured:
            eve.get(url("adjudication")), eve.get(f"{API}/adjudication/")
        return len(captured)

    of_three = queries()
    bench.rule("c3", "explicit"), bench.rule("c2", "explicit")
    assert queries() == of_three


def test_each_list_of_the_queue_follows_its_doubt_column(bench):
    bench.zoo.open()
    bench.zoo.judge("ana", "explicit"), bench.zoo.judge("ben", "no_mention")
    refresh(bench.project)
    page = BeautifulSoup(bench.client(bench.eve).get(url("adjudication")).text, "html.parser")
    lists = {
        table.find_previous("h2").text: [cell.text for cell in table.select("td.number")]
        for table in page.select("table")
    }
    assert list(lists.items()) == [
        ("Mentioned or not", ["40%", "20%"]),
        ("Explicit or Implicit", ["40%"]),
        ("Mentioned or not, with votes still missing", ["50%"]),
    ]


def test_pairs_held_for_a_spot_check_are_still_in_doubt_and_still_ruled(bench):
    bench.rule("c2", "no_mention")
    draw_spot_check(project=bench.project, size=4, actor=bench.admin)
    eve = bench.client(bench.eve)
    queue, ruled = eve.get(url("adjudication")), eve.get(url("rulings"))
    assert (heading(queue), heading(ruled)) == ("2 pairs are in doubt", "1 ruling")
    assert "They are hidden until a spot check" in words(queue)
    assert "Claim" not in words(queue) + words(ruled)
    backlog = eve.get(f"{API}/adjudication/backlog/").json()
    assert backlog == {"in_doubt": 2, "queued": 0, "held_for_spot_check": 2, "has_more": False}


def test_full_queue_that_was_ruled_through_does_not_say_that_nothing_is_in_doubt(
    bench, monkeypatch
):
    monkeypatch.setattr("aggregation.adjudication.queue.QUEUE_LENGTH", 1)
    outdate(bench.project)
    refresh(bench.project)
    bench.rule("c3", "implicit")
    page = bench.client(bench.eve).get(url("adjudication"))
    assert heading(page) == "The queue is being filled again"
