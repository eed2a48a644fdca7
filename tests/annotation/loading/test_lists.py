"""Claims that apply to every speech."""

from dataclasses import replace

import pytest

from annotation.errors import InputError
from annotation.models import KnownAnswer, Pair, TopicClaim
from annotation.task.shipped import CLAIMS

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


def test_claim_put_between_loaded_ones_is_said_to_come_last(zoo, run_load):
    zoo.project.task = replace(CLAIMS, shuffle=False)
    zoo.project.save()
    run_load(speeches=SPEECHES, claims="claim_id,claim\na,First\nc,Third\n")
    said = run_load(claims="claim_id,claim\na,First\nb,Second\nc,Third\n")
    assert ("new ones come after them" in said, claims_of("a")) == (True, "acb")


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
