import json
import time

import pytest

from labeljury.asking import truncation
from labeljury.models import Ask
from tests.labeljury.asking.steps import answers, ask, plan
from tests.support.model_server import KEY, Response, completion, error, labelled, model_server

FIRST = '{"1": "explicit", "2": "explicit"}'


@pytest.fixture
def zoo(campaign):
    return campaign(speeches=2, claims=2)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "Slow down."),
        error(500, "Oops."),
        Response(502, "<html>Bad gateway</html>"),
        Response(200, '{"choices": [{"mess'),
        Response(200, {"error": {"message": "The provider is down."}}),
    ],
    ids=["429", "500", "502", "bad JSON", "no choices"],
)
def test_a_fault_that_passes_costs_no_answer(zoo, model, fault):
    model.script = [fault, fault]
    assert ask(zoo).outcomes == {"answered": 4}
    assert model.texts == ["Text of s1."] * 3 + ["Text of s2."]


def test_it_waits_as_long_as_the_server_says(zoo, model):
    model.script = [error(429, "Slow down.", Retry_After="0.4")]
    began = time.monotonic()
    assert ask(zoo).state == "done"
    assert time.monotonic() - began >= 0.4


def test_a_speech_that_times_out_holds_up_no_other_and_is_asked_next_time(zoo, model, settings):
    settings.MODEL_TIMEOUT = 0.5
    model.script = [model.stall, model.stall]
    asked = ask(zoo)
    assert (asked.state, asked.outcomes) == ("failed", {"failed": 2, "answered": 2})
    assert "did not reply within 0.5 s" in asked.error
    assert ask(zoo).outcomes == {"answered": 2}
    assert len(answers()) == 4


def test_it_gives_up_on_a_broken_server_and_next_time_begins_elsewhere(campaign, model):
    zoo = campaign(speeches=5, claims=1)
    broken = {f"Text of s{number}." for number in (1, 2, 3)}
    model.usually = lambda request: (
        error(500, "Oops.") if request.material["text"] in broken else labelled(request)
    )
    asked = ask(zoo)
    assert (asked.state, asked.requests_done) == ("failed", 3)
    assert asked.error == "The model server replied with 500: “Oops.”"
    ask(zoo)
    assert answers().keys() == {"s4 c1", "s5 c1"}


@pytest.mark.parametrize(
    "fault", [Response(403, "<html>Blocked</html>"), error(422, "Bad input: insufficient credit")]
)
def test_an_error_that_one_text_can_cause_does_not_end_the_ask(zoo, model, fault):
    model.usually = lambda sent: fault if "s1" in sent.material["text"] else labelled(sent)
    assert ask(zoo).outcomes == {"failed": 2, "answered": 2}


def test_a_server_that_is_down_is_named(zoo, model, settings):
    with model_server() as gone:
        settings.MODEL_URL = gone.url
    assert f"at {gone.url.split('/')[2]} could not be reached" in ask(zoo).error


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (error(401, f"Incorrect API key: {KEY}"), "Check LABELJURY_MODEL_KEY"),
        (error(404, "No such model."), "has no model named tiny"),
        (error(429, "Check your plan.", code="insufficient_quota"), "no quota or credit left"),
        (error(429, "Tomorrow.", Retry_After="86400"), "rate limit does not let up"),
        (error(307, "Moved.", Location="/elsewhere"), "redirects"),
    ],
    ids=["401", "404", "quota", "daily limit", "redirect"],
)
def test_what_no_request_could_pass_stops_it_at_once(zoo, model, settings, fault, cause):
    settings.MODEL_REQUESTS, model.usually = 4, fault
    asked = ask(zoo)
    assert (asked.state, len(model.received)) == ("failed", 1)
    assert cause in asked.error
    assert not zoo.project.references.exists()


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (completion(None, refusal="I cannot help with that."), "refused"),
        (completion(FIRST, finish_reason="content_filter"), "refused"),
        (error(400, "The prompt was filtered.", code="content_filter"), "refused"),
        (completion(FIRST, finish_reason="length"), "cut_short"),
        (completion("They are all fine."), "not_a_label"),
        (completion('{"1": "expl'), "not_a_label"),
        (error(400, "Reduce it.", code="context_length_exceeded"), "too_long"),
        (error(400, "request (9000 tokens) exceeds the available context size"), "too_long"),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), "too_long"),
        (Response(413, "<html>Too large</html>"), "too_long"),
    ],
)
def test_no_answer_is_counted_by_kind_and_asked_again_only_on_request(
    zoo, model, response, outcome
):
    model.script = [response]
    asked = ask(zoo)
    assert (asked.state, asked.outcomes) == ("done", {outcome: 2, "answered": 2})
    assert answers().keys() == {"s2 c1", "s2 c2"}
    assert not plan(zoo).requests
    assert ask(zoo, retry=True).outcomes == {"answered": 2}
    assert model.texts == ["Text of s1.", "Text of s2.", "Text of s1."]


def test_thoughts_that_come_as_a_part_of_their_own_are_not_read(zoo, model):
    thought = {"type": "thinking", "thinking": '{"1": "implicit"}'}
    model.usually = completion([thought, {"type": "text", "text": FIRST}])
    ask(zoo)
    assert set(answers().values()) == {"explicit"}


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0."),
        ("response_format", "response_format is not supported."),
        ("response_format", "Bad request."),
    ],
)
def test_an_option_that_the_server_rejects_is_left_out_from_then_on(zoo, model, option, said):
    model.usually = lambda sent: error(400, said) if option in sent.body else labelled(sent)
    assert ask(zoo).outcomes == {"answered": 4}
    kept = {"model", "messages", "temperature", "response_format"} - {option}
    assert [request.body.keys() for request in model.received[1:]] == [kept, kept]


def tokens_in(request):
    return sum(len(message["content"].split()) for message in request.body["messages"]) * 13 // 10


@pytest.mark.parametrize(
    ("context", "kept", "words"), [(2048, 2048, 1500), (3000, 1502, 2500)], ids=["all", "half"]
)
def test_a_text_that_the_server_cuts_silently_gets_no_answer(campaign, model, context, kept, words):
    zoo = campaign(speeches=0)
    lengths = {"s1": words, "s2": words + 100, "s3": 10}
    zoo.load(
        speeches=[(key, "Zoos", "pro", "word " * length) for key, length in lengths.items()],
        claims=[(key, "c1", "Claim 1.") for key in lengths],
    )
    model.usually = lambda sent: labelled(
        sent, prompt_tokens=kept if tokens_in(sent) > context else tokens_in(sent)
    )
    assert ask(zoo).outcomes == {"too_long": 2, "answered": 1}
    assert answers().keys() == {"s3 c1"}
    assert len(model.received) == 4


def test_a_whole_text_that_only_looks_cut_keeps_its_answer(zoo, model):
    model.script = [lambda sent, n=n: labelled(sent, prompt_tokens=n) for n in (2048, 2068)]
    asked = ask(zoo)
    assert (asked.outcomes, asked.prompt_tokens) == ({"answered": 4}, 2048 + 2068 + 100)


def test_a_cut_is_suspected_in_a_script_without_spaces():
    messages = [{"content": "动物园应该关闭" * 1000}]
    assert truncation.may_be_cut(messages, tokens_read=1500)
    assert not truncation.may_be_cut(messages, tokens_read=4500)


@pytest.mark.parametrize("status", [200, 400, 401, 404, 429, 500])
def test_a_key_that_the_server_echoes_is_kept_nowhere(zoo, model, settings, caplog, status):
    settings.MODEL_URL = model.url.replace("/v1", "/gateway-secret/v1")
    echo = f"Bad key {KEY}, or {KEY[:14]}..., or sk-***{KEY[-4:]} at /gateway-secret/v1"
    model.script = [Response(200, labelled_as(echo))]
    model.usually = error(status, echo)
    assert ask(zoo).error
    kept = json.dumps([*Ask.objects.values(), *zoo.project.log.values()], default=str) + caplog.text
    assert not [part for part in (KEY[:10], KEY[-4:], "gateway-secret") if part in kept]


def labelled_as(served_by):
    return completion(FIRST).body | {"model": served_by}


@pytest.mark.parametrize("key", [KEY, ""])
def test_nothing_of_the_openai_variables_is_used(zoo, model, settings, monkeypatch, key):
    settings.MODEL_KEY = key
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/ambient")
    ask(zoo)
    request = model.received[0]
    assert request.path == "/v1/chat/completions"
    assert "ambient" not in str(request.headers)
    assert request.headers.get("authorization") == (f"Bearer {key}" if key else None)
