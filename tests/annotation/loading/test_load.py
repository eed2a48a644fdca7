import json

import pytest

from annotation.db.revisions import revisions_of
from annotation.errors import FileError, InputError
from annotation.loading import Sources, load
from annotation.models import KnownAnswer, Pair, Speech
from tests.support.campaign import TOPIC
from tests.support.csv_files import write_csv


@pytest.fixture
def empty(campaign):
    return campaign(speeches=0)


def faults(action):
    with pytest.raises(FileError) as raised:
        action()
    return [str(fault) for fault in raised.value.faults]


def pairs():
    return sorted(Pair.objects.values_list("speech__key", "claim_key", "claim"))


FILES = {
    "speeches": [("007", TOPIC, "PRO", "One."), ("7", TOPIC, "against", "Two.")],
    "claims": [("007", "NA", "Own claim."), ("007", "k1", "Cages are cruel.")],
    "topic_claims": [(TOPIC, "pro", "k1", "Cages are cruel."), (TOPIC, "con", "k2", "Zoos teach.")],
}
PAIRS = [("007", "NA", "Own claim."), ("007", "k1", "Cages are cruel."), ("7", "k2", "Zoos teach.")]


def test_repeating_a_load_adds_and_changes_nothing(empty):
    files = {**FILES, "tests": [("7", "Said.", "Agree (Explicit)")]}
    assert +empty.load(**files).added == {"speeches": 2, "pairs": 3, "topic claims": 2, "tests": 1}
    again = empty.load(**files)
    assert (again.added.total(), again.changed.total(), again.warnings) == (0, 0, [])
    assert pairs() == PAIRS


@pytest.mark.parametrize(
    "order",
    [
        "speeches claims topic_claims",
        "topic_claims speeches claims",
        "speeches topic_claims claims",
    ],
)
def test_files_give_the_same_pairs_in_any_order(empty, order):
    for kind in order.split():
        empty.load(**{kind: FILES[kind]})
    assert pairs() == PAIRS


def test_every_fault_is_listed_with_file_and_row_and_nothing_changes(empty):
    revision = revisions_of(empty.project)
    found = faults(
        lambda: empty.load(
            speeches=[
                ("a", TOPIC, "pro", "Fine."),
                ("b", TOPIC, "sideways", ""),
                ("a", TOPIC, "pro", "Another text."),
            ],
            claims=[
                ("a", "c1", "Fine."),
                ("b", "c1", "Not blamed."),
                ("z", "c1", "Lost."),
                ("a", "c1", "Other."),
            ],
            tests=[("a", "Test.", "maybe"), ("a", "x" * 2001, "explicit")],
        )
    )
    assert found == [
        'claims.csv, row 4: no speech has the id "z". Load it first, or correct the id.',
        'claims.csv, row 5: the claim id "c1" has another text in claims.csv, row 2. '
        "Give each claim its own id.",
        "speeches.csv, row 3: text is empty. Fill it in, or remove the row.",
        'speeches.csv, row 3: the stance "sideways" is not known. Write pro or con.',
        'speeches.csv, row 4: row 2 has a different speech with the id "a". '
        "Give each speech its own id.",
        'tests.csv, row 2: the answer "maybe" is not known. '
        "Write one of explicit, implicit, no_mention, mentioned.",
        "tests.csv, row 3: claim has 2,001 characters, more than the limit of 2,000 characters "
        "(LABELJURY_MAX_CLAIM_CHARACTERS raises it). Shorten it.",
    ]
    empty.project.refresh_from_db()
    assert (Speech.objects.count(), pairs(), revisions_of(empty.project)) == (0, [], revision)


def test_limit_can_be_raised(empty, monkeypatch):
    monkeypatch.setenv("LABELJURY_MAX_SPEECH_CHARACTERS", "200001")
    assert empty.load(speeches=[("a", TOPIC, "", "x" * 200_001)]).added["speeches"] == 1


def test_dry_run_reports_without_storing(empty):
    assert empty.load(**FILES, dry_run=True).added["pairs"] == 3
    assert not Speech.objects.exists()


def test_missing_column_names_the_option_that_maps_it(empty, tmp_path):
    path = write_csv(tmp_path / "s.csv", "id,topic,body", ("a", TOPIC, "One."))

    def attempt(**renames):
        return load(project=empty.project, sources=Sources(speeches=path, renames=renames))

    [fault] = faults(attempt)
    assert "has no column text" in fault
    assert "--column text=YOUR_COLUMN" in fault
    [fault] = faults(lambda: attempt(text="body", speech_id="id", stance="side"))
    assert fault.startswith('--column stance=side: no file that takes "stance" has a column')
    with pytest.raises(InputError, match='"id" is not a column of ours'):
        attempt(id="speech_id")
    assert attempt(text="body", speech_id="id").added["speeches"] == 1


def test_json_speeches_may_list_their_claims(empty, tmp_path):
    def attempt(claims):
        path = tmp_path / "speeches.json"
        path.write_text(
            json.dumps([{"speech_id": 1, "topic": "T", "text": "X.", "claims": claims}])
        )
        return load(project=empty.project, sources=Sources(speeches=path))

    for wrong in ("Just text.", [3], [{"text": "No claim."}], ["Half \ud800 a pair."]):
        assert "row 1" in faults(lambda wrong=wrong: attempt(wrong))[0]
    attempt(["Bare.", {"claim_id": 2, "claim": "With an id."}])
    assert [(key[:2], text) for _, key, text in pairs()] == [("2", "With an id."), ("c-", "Bare.")]


def test_derived_claim_id_is_fixed_by_the_text_and_yields_to_a_given_one(campaign):
    zoo = campaign(claims=0)
    zoo.load(claims=[("s1", "", "Cages are cruel."), ("s1", "", "cages  are cruel")])
    assert pairs() == [("s1", "c-e6e1e1d04daf", "Cages are cruel.")]
    zoo.load(claims=[("s1", "k1", "Cages are cruel.")])
    zoo.load(claims=[("s1", "", "Cages are cruel.")])
    assert pairs() == [("s1", "k1", "Cages are cruel.")]


def test_claim_ids_may_start_again_in_each_speech(campaign):
    campaign(speeches=2, claims=0).load(claims=[("s1", "1", "This."), ("s2", "1", "That.")])
    assert pairs() == [("s1", "1", "This."), ("s2", "1", "That.")]


CORRECTIONS = [
    {"speeches": [("s1", TOPIC, "pro", "Corrected.")]},
    {"claims": [("s1", "c1", "Corrected.")]},
    {"topic_claims": [(TOPIC, "pro", "c1", "Corrected.")]},
]


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_text_nobody_has_seen_is_corrected_and_reported(campaign, correction):
    zoo = campaign()
    zoo.open()
    assert zoo.load(**correction).changed.total() == 1
    assert "Corrected." in (Speech.objects.get().text, Pair.objects.get(claim_key="c1").claim)


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("work", ["take", "judge"])
def test_text_that_annotators_worked_on_cannot_change(campaign, correction, work):
    zoo = campaign()
    zoo.open()
    getattr(zoo, work)("ana")
    [fault] = faults(lambda: zoo.load(**correction))
    assert "row 2: this would change" in fault
    assert "new id" in fault
    assert (Speech.objects.get().text, pairs()[0][2]) == ("Text of s1.", "Claim 1.")


def test_corrected_stance_swaps_the_topic_claims_until_a_batch_opens(empty):
    empty.load(**FILES)
    empty.load(speeches=[("7", TOPIC, "pro", "Two.")])
    assert pairs()[2:] == [("7", "k1", "Cages are cruel.")]
    empty.open()
    assert "already in a batch" in faults(lambda: empty.load(speeches=FILES["speeches"]))[0]


def test_another_answer_corrects_a_test_aloud(campaign):
    zoo = campaign(tests=1)
    [warning] = zoo.load(tests=[("s1", "Said 1.", "No Mention")]).warnings
    assert "changes from mentioned to no_mention" in warning
    assert KnownAnswer.objects.get(claim="Said 1.").answer == "no_mention"
    contradiction = [("s1", "New.", "explicit"), ("s1", "New.", "no_mention")]
    assert "Keep only the right one" in faults(lambda: zoo.load(tests=contradiction))[0]


def test_claims_and_speeches_that_miss_each_other_are_warned_about(empty):
    report = empty.load(speeches=FILES["speeches"], topic_claims=[("zoos", "pro", "k", "Claim.")])
    assert report.warnings == [
        '1 topic has claims but no speech yet ("zoos"). Topics must match to the letter.',
        "2 speeches have no claims yet (007, 7).",
    ]
