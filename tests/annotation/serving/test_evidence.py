import pytest

from annotation.planning.known_answers import make_tests_from_experts
from annotation.sentences.paragraphs import paragraphs, sentences_by_paragraph
from annotation.sentences.splitting import split_sentences
from annotation.serving.evidence import evidence_spans
from labeljury.projects.lifecycle import change_settings
from tests.support.sentences import CAGES, CLAIMS, PACING, SENTENCES, TEXT, zoo_with_sentences

SMALL, DEAR, BORED = CLAIMS.values()
UNSAID = "Zoos save species."


@pytest.fixture
def zoo(campaign):
    zoo = zoo_with_sentences(campaign, tests=[(UNSAID, "no_mention")])
    zoo.open()
    return zoo


class Annotator:
    def __init__(self, client, zoo, name="ana"):
        self.client = client
        client.force_login(zoo.member(name).account)
        self.keys = {claim["text"]: claim["key"] for claim in self.unit()["claims"]}

    def unit(self):
        return self.client.post("/api/v1/projects/zoo/next/").json()["assignment"]

    def send(self, evidence, answer="explicit", **draft):
        body = {
            "answers": dict.fromkeys(self.keys.values(), answer),
            "evidence": {self.keys.get(claim, claim): marks for claim, marks in evidence.items()},
        }
        method, action = (self.client.put, "draft") if draft else (self.client.post, "submit")
        url = f"/api/v1/assignments/{self.unit()['id']}/{action}/"
        return method(url, body | draft, content_type="application/json")


def test_marked_sentences_are_read_back_with_their_offsets(client, zoo):
    ana = Annotator(client, zoo)
    assert [TEXT[start:end] for start, end in ana.unit()["sentences"]] == SENTENCES
    assert ana.send({SMALL: [3, 1, 1], DEAR: []}).status_code == 200
    spans = list(evidence_spans(zoo.project.task, zoo.project.judgments.all()))
    assert [(s.claim_id, s.label, s.start, s.end, s.sentence, s.is_test) for s in spans] == [
        ("small", "explicit", 20, 44, CAGES, False),
        ("small", "explicit", 69, 102, PACING, False),
    ]


def test_hidden_test_takes_evidence_like_any_claim(client, zoo):
    replies = [
        Annotator(client, zoo, name).send({claim: [0]})
        for name, claim in (("a", DEAR), ("b", UNSAID))
    ]
    assert {(reply.status_code, reply.content) for reply in replies} == {
        (200, b'{"state":"submitted"}')
    }
    assert [
        span.is_test for span in evidence_spans(zoo.project.task, zoo.project.judgments.all())
    ] == [False, True]


def test_draft_keeps_evidence_even_beside_no_mention(client, zoo):
    ana = Annotator(client, zoo)
    saved = ana.send({SMALL: [2, 1]}, "no_mention", revision=1).json()
    assert saved["evidence"] == ana.unit()["evidence"] == {ana.keys[SMALL]: [1, 2]}


@pytest.mark.parametrize(
    ("evidence", "answer", "complaint"),
    [
        ({SMALL: [4]}, "explicit", "numbered from 0 to 3"),
        ({SMALL: [-1]}, "explicit", "numbered from 0 to 3"),
        ({SMALL: ["one"]}, "explicit", "valid integer"),
        ({SMALL: 1}, "explicit", "a list"),
        ({"stray": [1]}, "explicit", "not items of this unit: stray"),
        ({SMALL: [1]}, "no_mention", "take no evidence"),
    ],
)
def test_bad_evidence_is_refused_and_nothing_is_stored(client, zoo, evidence, answer, complaint):
    reply = Annotator(client, zoo).send(evidence, answer)
    assert (reply.status_code, zoo.project.judgments.count()) == (400, 0)
    assert complaint in reply.text


def test_project_can_turn_evidence_off(client, zoo):
    change_settings(project=zoo.project, settings={"evidence": "false"})
    assert Annotator(client, zoo).unit()["sentences"] == []
    assert 'id="evidence"' not in client.get(zoo.take("ana").get_absolute_url()).text


def test_researcher_sees_the_evidence_beside_the_votes(client, zoo):
    for name in ("ana", "ben"):
        Annotator(client, zoo, name).send({SMALL: [1]})
    client.force_login(zoo.member("ria", "researcher").account)
    pair = client.get("/api/v1/projects/zoo/pairs/").json()["results"][0]
    assert [vote["evidence"] for vote in pair["votes"]] == [[[20, 44]], [[20, 44]]]
    page = client.get(f"/projects/zoo/speeches/{zoo.project.speeches.get().pk}/").text
    assert f'{CAGES}</q> <span class="tag">Marked by 2' in page


def test_sentence_that_every_expert_marked_goes_with_the_test(client, campaign):
    zoo = zoo_with_sentences(campaign)
    batch = zoo.open(audience="experts", quota=2)
    for name, marks in (("eve", {SMALL: [0, 1], DEAR: [2]}), ("eli", {SMALL: [1, 3]})):
        zoo.member(name, "expert")
        Annotator(client, zoo, name).send(marks)
    make_tests_from_experts(batch=batch)
    tests = zoo.project.speeches.get().known_answers.all()
    assert {t.claim: t.sentence for t in tests} == {SMALL: (20, 44), DEAR: None, BORED: None}


@pytest.mark.parametrize(
    "text",
    [
        "  One. Two\r\nlines.\n\n\n* * *\n\nThree\u00a0🦒!\u2003Four",
        "no stops at all " * 150,
        "甲说。乙说。" * 3,
        "Dr. No spoke at length about it all. " * 40,
    ],
    ids=["white space", "no punctuation", "no spaces", "one long paragraph"],
)
def test_page_has_the_same_paragraphs_and_sentences_as_are_stored(text):
    laid_out = sentences_by_paragraph(text, "en")
    assert ["".join(gap + words for gap, _, words in of) for of in laid_out] == paragraphs(text)
    for number, (start, end) in enumerate(split_sentences(text, "en")):
        shown = [words for of in laid_out for _, at, words in of if at == number]
        assert " ".join(shown).split() == text[start:end].split()
