"""Claims that apply to every speech."""

import html
import re

import pytest

from annotation.errors import ConflictError, InputError
from annotation.models import KnownAnswer, Pair, Question, TopicClaim
from tests.support.api import Api
from tests.support.pages import press
from tests.support.visitors import browser_of, command

pytestmark = pytest.mark.usefixtures("zoo")

SPEECHES = "speech_id,topic,stance,text\na,,,One.\nb,Zoos,pro,Two.\n"
LIST = "claim_id,claim,note,family\nz,Trust,In whom?,x\na,Cost,,x\nm,Time,,y\n"


def claims_of(speech):
    pairs = Pair.objects.filter(speech__key=speech).order_by("pk")
    return "".join(pairs.values_list("claim_key", flat=True))


def test_list_applies_in_its_order_to_speeches_of_any_load(run_load):
    run_load(speeches=SPEECHES)
    assert "Added 3 claims for every speech, 6 pairs." in run_load(claims=LIST)
    run_load(speeches="speech_id,text\nc,Three.\n", claims="claim_id,claim\nb,Risk\n")
    assert [claims_of(speech) for speech in "abc"] == ["zamb"] * 3
    assert set(Pair.objects.filter(claim_key="z").values_list("note", "from_topic")) == {
        ("In whom?", True)
    }
    assert set(TopicClaim.objects.values_list("topic", "stance")) == {("", "")}
    assert "Added nothing new.\nzoo" in run_load(speeches=SPEECHES, claims=LIST)


def test_new_topic_leaves_the_lists_pairs_alone(run_load):
    run_load(speeches=SPEECHES, claims=LIST)
    before = set(Pair.objects.values_list("pk"))
    run_load(speeches=SPEECHES.replace("Zoos", "Parks"))
    assert set(Pair.objects.values_list("pk")) == before


@pytest.mark.parametrize(
    ("file", "option"),
    [
        ("belongs to,claim\na,This.\nb,That.\n", "speech_id=belongs to"),
        ('{"claim": "This.", "meta": {"of": "a"}}\n', "speech_id=meta.of"),
        ("Article,claim\nunloaded,This.\n", "speech_id=Article"),
        ("bill_id,claim\n8,This.\n8,That.\n", "speech_id=bill_id"),
        ("about,stance,claim\nZoos,pro,This.\n", "topic=YOUR_COLUMN"),
        ("about,claim\nZoos,This.\n", "topic=about"),
        ("source,claim\nOne.,This.\n", "text=source"),
        ("topic,claim\nZoos,This.\n", "topic=\\)"),
    ],
)
def test_speech_column_under_another_name_is_not_taken_for_a_list(run_load, file, option):
    with pytest.raises(InputError, match=f"--column {option}"):
        run_load(speeches=SPEECHES, claims=file)


def test_user_may_say_that_it_is_a_list(run_load):
    options = ("--column", "speech_id=", "--column", "topic=")
    run_load(*options, speeches=SPEECHES, claims="article,topic,claim_id,claim\n5,Law,k,This.\n")
    assert (claims_of("a"), claims_of("b")) == ("k", "k")


def test_long_list_is_refused_before_it_is_multiplied(run_load):
    with pytest.raises(InputError, match="301 claims would apply to every speech"):
        run_load(speeches=SPEECHES, claims="claim\n" + "".join(f"No. {n}\n" for n in range(301)))


@pytest.mark.parametrize("step", [1, -1])
def test_list_and_a_speechs_own_claim_do_not_overwrite_each_other(run_load, step):
    first, second = [LIST, "speech_id,claim_id,claim\na,z,Its own.\n"][::step]
    run_load(speeches=SPEECHES, claims=first)
    with pytest.raises(InputError, match="Give each claim its own id"):
        run_load(claims=second)


def test_known_answers_name_a_lists_claim_by_id_or_text(run_load):
    tests = "speech_id,claim_id,claim,answer\na,z,,explicit\nb,,trust,no_mention\n"
    run_load(speeches=SPEECHES, claims=LIST, tests=tests)
    trust = TopicClaim.objects.get(claim_key="z")
    assert (
        list(KnownAnswer.objects.values_list("fingerprint", "note"))
        == [(trust.fingerprint, "In whom?")] * 2
    )
    with pytest.raises(InputError, match='speech "a" has no claim with the id "q"'):
        run_load(tests="speech_id,claim_id,answer\na,q,explicit\n")


def test_file_with_a_part_of_the_joined_id_is_not_taken_for_a_list(run_load):
    files = {"speeches": "run,n,text\nx,1,One.\nx,2,Two.\n", "claims": "n,claim\n1,This.\n"}
    with pytest.raises(InputError, match='"n" looks like the speech_id'):
        run_load("--column", "speech_id=run+n", **files)


NUMBERED = "id,text\n1,One.\n2,Two.\n"


@pytest.mark.parametrize(
    ("ids", "options", "fault"),
    [
        ("12", ("--column", "claim_id=id"), "cannot be both the speech_id and the claim_id"),
        ("xy", (), "has ids that no speech has"),
        ("13", (), "has ids that no speech has"),
    ],
)
def test_lists_own_ids_are_not_taken_for_speeches(run_load, ids, options, fault):
    codebook = "id,claim\n{},Rent\n{},Wages\n".format(*ids)
    with pytest.raises(InputError, match=rf"{fault}.*\(--column claim_id=id\).*\nFound 1 fault"):
        run_load("--column", "speech_id=id", *options, speeches=NUMBERED, claims=codebook)
    run_load("--column", "speech_id=id", speeches=NUMBERED)
    run_load("--column", "claim_id=id", claims=codebook)
    assert (claims_of("1"), claims_of("2")) == (ids, ids)


def test_id_that_may_be_either_is_said_to_be_read_as_the_speechs(run_load):
    files = {"speeches": NUMBERED, "claims": "id,claim\n1,Rent\n2,Wages\n"}
    assert "each claim is for one speech only" in run_load("--column", "speech_id=id", **files)


ARTICLES = "Headline,text,lang,stars\nFall,One.,en,1\nWin,Two.,en,2\n"
PER_ARTICLE = "Headline,claim\nFall,It fell\nWin,It won\n"


@pytest.mark.parametrize("is_stored", [False, True])
def test_column_shared_with_the_speeches_is_not_taken_for_a_list(run_load, is_stored):
    if is_stored:
        run_load("--keep", "Headline", speeches=ARTICLES)
    files = {"claims": PER_ARTICLE} | ({} if is_stored else {"speeches": ARTICLES})
    with pytest.raises(InputError, match=r"Load both files .*--column speech_id=Headline"):
        run_load(**files)
    with pytest.raises(InputError, match='"on" has the same values as the column "Headline"'):
        run_load(**files | {"claims": PER_ARTICLE.replace("Headline", "on")})
    run_load("--column", "speech_id=Headline", speeches=ARTICLES, claims=PER_ARTICLE)
    assert set(Pair.objects.values_list("speech__key", "claim")) == {
        ("Fall", "It fell"),
        ("Win", "It won"),
    }


def test_list_may_share_a_constant_or_some_numbers_with_the_speeches(run_load):
    said = run_load(speeches=ARTICLES, claims="claim,lang,weight\nRent,en,1\nWages,en,2\n")
    assert "2 claims for every speech, 4 pairs" in said


def test_respelt_claim_is_reported_beside_a_new_one(run_load):
    run_load(speeches=SPEECHES, claims="claim\nRent\nWgaes\nFamily\n")
    said = run_load(claims="claim\nHealth\nRent\nWages\nFamily\n")
    assert '"Wages" has no claim_id, so it is a new claim beside "Wgaes"' in said
    assert "Health" not in said


def withdraw(options):
    return command(f"withdraw zoo {options}")


def in_use():
    pairs = Pair.objects.in_use().order_by("speech__key", "pk")
    return " ".join(
        speech + claim for speech, claim in pairs.values_list("speech__key", "claim_key")
    )


def test_claim_is_withdrawn_from_every_speech_and_from_later_ones(zoo, run_load):
    run_load(speeches=SPEECHES, claims=LIST)
    zoo.open(quota=1)
    zoo.work_through("ana")
    assert "2 answers stop counting" in withdraw("--claim z --dry-run")
    withdraw("--speech b --claim z")
    assert "1 answer stops counting" in withdraw("--claim z --reason Vague")
    run_load(speeches="speech_id,text\nc,Three.\n")
    run_load(speeches="speech_id,text\nd,Four.\n", claims=LIST)
    assert in_use() == "aa am ba bm ca cm da dm"
    assert zoo.project.log.filter(action="Withdrew a claim for every speech").count() == 1
    with pytest.raises(ConflictError, match="withdrawn from every speech"):
        withdraw("--speech a --claim z --undo")
    with pytest.raises(ConflictError, match="Withdraw it instead"):
        withdraw("--claim z --delete")

    assert "1 answer counts again" in withdraw("--claim z --undo")
    assert in_use() == "az aa am ba bm cz ca cm dz da dm"


def test_unseen_claim_is_deleted_from_the_list_and_its_units(zoo, run_load):
    run_load(speeches=SPEECHES, claims=LIST, tests="speech_id,claim_id,answer\na,z,explicit\n")
    zoo.open(quota=1)
    with pytest.raises(InputError, match='"Trust" has the id "z"'):
        withdraw("--claim trust --delete")
    with pytest.raises(InputError, match="Name a speech"):
        withdraw("--delete")
    withdraw("--claim z --delete")
    run_load(speeches="speech_id,text\nc,Three.\n")
    assert (in_use(), KnownAnswer.objects.count()) == ("aa am ba bm ca cm", 0)
    assert sorted(Question.objects.values_list("position", flat=True)) == [0, 0, 1, 1]


def test_console_and_api_act_on_a_claim_in_every_speech(zoo, run_load):
    run_load(speeches=SPEECHES, claims=LIST)
    boss = zoo.member("boss", "admin")
    browser, page = browser_of(boss), f"/projects/zoo/speeches/{zoo.speech('a').pk}/"

    def follow(response, text):
        return browser.get(html.unescape(re.search(f'href="([^"]+)">{text}<', response.text)[1]))

    review = follow(browser.get(page), "Withdraw from every speech")
    done = press(browser, review, "Withdraw the claim for every speech")
    assert in_use() == "aa am ba bm"
    press(browser, follow(done, "Restore for every speech"), "Restore the claim for every speech")
    assert in_use() == "az aa am bz ba bm"
    press(browser, follow(review, "delete it for good"), "Delete the claim for every speech")
    Api.of(boss).post("speeches/withdraw/", claim_id="m")
    assert (in_use(), TopicClaim.objects.count()) == ("aa ba", 2)
