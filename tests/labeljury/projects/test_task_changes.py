import tomllib
from dataclasses import asdict, replace

import pytest

from aggregation.adjudication.rulings import rule, withdraw
from annotation.errors import ConflictError, FileError, InputError
from annotation.loading import Sources
from annotation.loading.load import load_files, read_files
from annotation.models import Project
from annotation.people.consent import consent_of
from annotation.planning import batches
from annotation.task.default_texts import default_consent, default_guidelines, pace_rules
from annotation.task.definition import TaskLabel
from annotation.task.shipped import CLAIMS, CODEBOOK, FACT_CHECK, RUBRIC
from annotation.task.translating import in_language, shipped_in
from annotation.texts import CONSENT, GUIDELINES, guidelines_of
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.projects.task_changes import change_task
from tests.support.api import Api
from tests.support.csv_files import write_csv
from tests.support.pages import words
from tests.support.visitors import command

EXPLICIT, IMPLICIT, NO_MENTION = CLAIMS.labels


def with_labels(*labels):
    return replace(CLAIMS, labels=labels)


def stored(slug="zoo"):
    return Project.objects.get(slug=slug)


OTHER_MEANINGS = [
    with_labels(replace(EXPLICIT, key="said"), IMPLICIT, NO_MENTION),
    with_labels(IMPLICIT, EXPLICIT, NO_MENTION),
    with_labels(EXPLICIT, NO_MENTION),
    with_labels(*CLAIMS.labels, TaskLabel("unsure", "Unsure")),
    with_labels(EXPLICIT, replace(IMPLICIT, positive=False), NO_MENTION),
    with_labels(replace(EXPLICIT, caption="implicit!"), replace(IMPLICIT, caption="X"), NO_MENTION),
    replace(
        with_labels(replace(EXPLICIT, caption="Implizit"), IMPLICIT, NO_MENTION), language="de"
    ),
]
USES = {
    "judgments": lambda zoo: zoo.load(votes=[("s1", "c1", "ana", "explicit")]),
    "batches": lambda zoo: zoo.open(),
    "known answers": lambda zoo: zoo.load(tests=[("s1", "Said.", "explicit")]),
    "rulings": lambda zoo: rule(
        pair=zoo.pair("s1", "c1"), label="explicit", author=zoo.member("eva", "expert").account
    ),
    "a model's answers": lambda zoo: zoo.project.references.create(name="parrot"),
    "spot checks": lambda zoo: zoo.project.spot_checks.create(population=1),
}


@pytest.mark.parametrize("use", USES)
def test_labels_keep_their_meaning_once_anything_uses_them(campaign, use):
    zoo = campaign()
    for task in (*OTHER_MEANINGS, CLAIMS):
        change_task(project=zoo.project, task=task)
        assert stored().task == task
    USES[use](zoo)
    for task in OTHER_MEANINGS:
        with pytest.raises(ConflictError, match=f"because the project has .*{use}"):
            change_task(project=zoo.project, task=task)
    assert stored().task == CLAIMS


def test_refused_rewording_of_a_label_without_a_key_names_the_key_to_add(campaign, tmp_path):
    zoo, file = campaign(), tmp_path / "task.toml"

    def set_labels(labels):
        file.write_text(f'question = "What does it say?"\nlabels = [{labels}]')
        command(f"project task zoo {file}")

    set_labels('"Praise", "Nothing"')
    zoo.project.refresh_from_db()
    zoo.open()
    with pytest.raises(ConflictError, match=r'If “Not said” .* “Nothing”, add key = "nothing" to'):
        set_labels('"Praise", "Not said"')
    with pytest.raises(ConflictError, match=r"would be nothing, praise\. Captions"):
        set_labels('"Nothing", "Praise"')
    set_labels('"Praise", {caption = "Not said", key = "nothing"}')
    assert stored().task.captions["nothing"] == "Not said"


def test_words_language_and_scale_change_at_any_time_and_are_logged(campaign):
    zoo = campaign()
    zoo.open()
    zoo.judge("ana")
    said = replace(EXPLICIT, caption="Said", help="Outright.")
    task = replace(with_labels(said, IMPLICIT, NO_MENTION), text_name="talk", scale="ordinal")
    change_task(project=zoo.project, task=task)
    detail = zoo.project.log.get(action="Changed the task").detail
    assert "caption of explicit: “Explicit” to “Said”" in detail
    assert "text_name: “speech” to “talk”" in detail
    change_task(project=zoo.project, task=in_language(task, "de"))
    assert stored().task.question == "In der Rede wird vertreten:"
    assert stored().task.captions["explicit"] == "Said"


def test_question_is_fixed_by_the_first_judgment_but_for_its_spelling(campaign):
    zoo = campaign()
    zoo.open()
    change_task(project=zoo.project, task=replace(CLAIMS, question="Was it argued?"))
    zoo.judge("ana")
    change_task(project=zoo.project, task=replace(CLAIMS, question="Was it ARGUED…"))
    with pytest.raises(ConflictError, match="the project's judgments answer it"):
        change_task(project=zoo.project, task=replace(CLAIMS, question="Was it not argued?"))
    assert stored().task.question == "Was it ARGUED…"


def test_shuffle_changes_for_later_batches_only(campaign):
    zoo = campaign()
    zoo.open()
    change_task(project=zoo.project, task=replace(CLAIMS, shuffle=False))
    zoo.open("second", all_pairs=True)
    in_order = dict(zoo.project.batches.values_list("name", "is_in_order"))
    assert in_order == {"first": False, "second": True}


def test_marks_stay_on_their_sentences_when_the_language_changes(campaign):
    zoo, text = campaign(speeches=0), "Es war am 3. Oktober kalt. Dann kam Regen. Ende."
    zoo.load(speeches=[("s1", "Wetter", "pro", text)], claims=[("s1", "c1", "Es regnete.")])
    zoo.open()
    ana = Api.of(zoo.member("ana"))
    held = ana.post("next/")["assignment"]
    rain = [text[start:end] for start, end in held["sentences"]].index("Dann kam Regen.")
    key = held["claims"][0]["key"]
    change_task(project=zoo.project, task=in_language(CLAIMS, "de"))

    assert Api.of(zoo.member("ben")).post("next/")["assignment"]["sentences"] != held["sentences"]
    assert ana.post("next/")["assignment"]["sentences"] == held["sentences"]
    ana.post(
        f"/assignments/{held['id']}/submit/", answers={key: "explicit"}, evidence={key: [rain]}
    )
    [[_, start, end]] = zoo.project.judgments.get().evidence
    assert text[start:end] == "Dann kam Regen."


def test_files_that_were_read_under_the_former_task_store_none_of_its_labels(campaign, tmp_path):
    zoo = campaign()
    tests = write_csv(tmp_path / "t.csv", "speech_id,claim,answer", ("s1", "Said.", "explicit"))
    files = read_files(Sources(tests=tests), task=CLAIMS, stored_speeches=["s1"])
    change_task(project=stored(), task=RUBRIC)
    with pytest.raises(FileError, match="explicit"):
        load_files(project=zoo.project, files=files)
    assert not zoo.speech("s1").known_answers.exists()


def test_batch_that_was_planned_under_the_former_task_is_planned_again(campaign, monkeypatch):
    zoo, plan_batch = campaign(labels="binary"), batches.plan_batch

    def plan_and_be_overtaken(**options):
        plan = plan_batch(**options)
        change_task(project=stored(), task=RUBRIC)
        return plan

    monkeypatch.setattr(batches, "plan_batch", plan_and_be_overtaken)
    batch = zoo.open()
    assert (batch.labels, batch.is_in_order) == ("three", True)


def test_ruling_from_a_page_of_the_former_task_is_refused(campaign):
    zoo = campaign()
    pair, expert = zoo.pair("s1", "c1"), zoo.member("eva", "expert").account
    assert pair.speech.project.task == CLAIMS
    change_task(project=stored(), task=RUBRIC)
    with pytest.raises(InputError, match="1, 2, 3, 4, 5"):
        rule(pair=pair, label="explicit", author=expert)


def test_nothing_that_was_derived_under_the_former_task_outlives_it(campaign, client):
    zoo = campaign()
    boss = zoo.member("boss", "admin").account
    ruling = rule(pair=zoo.pair("s1", "c1"), label="explicit", author=boss)
    command("refresh zoo")
    withdraw(ruling=ruling, actor=boss)
    with pytest.raises(ConflictError, match="results from before its next refresh"):
        change_task(project=zoo.project, task=RUBRIC)
    command("refresh zoo")
    change_task(project=zoo.project, task=RUBRIC)
    client.force_login(boss)
    for page in ("", "speeches/", f"speeches/{zoo.speech('s1').pk}/", "hard-cases/"):
        assert "Explicit" not in words(client.get(f"/projects/zoo/{page}"))


def test_default_texts_follow_the_task_until_they_are_edited(db):
    project, spanish = create_project(slug="zoo"), shipped_in("codebook", "es")
    first_release = default_guidelines(CLAIMS).removesuffix(pace_rules(CLAIMS))
    GUIDELINES.publish(project=project, markdown=first_release)
    CONSENT.publish(project=project, markdown=default_consent(CLAIMS))
    notes = change_task(project=project, task=spanish)
    assert guidelines_of(project).markdown == default_guidelines(spanish)
    assert consent_of(project).markdown == default_consent(spanish)
    assert "asked to agree again" in " ".join(notes)

    notes = change_task(project=project, task=replace(spanish, question="¿Sí?"))
    assert "no worked examples now" in " ".join(notes)
    assert project.consent_version == 2

    GUIDELINES.publish(project=project, markdown="Ours.")
    CONSENT.publish(project=project, markdown="Ours.")
    notes = change_task(project=project, task=RUBRIC)
    assert guidelines_of(project).markdown == consent_of(project).markdown == "Ours.\n"
    assert sum("your own" in note for note in notes) == 2


@pytest.mark.parametrize(
    ("task", "meaningless"),
    [
        (CLAIMS, set()),
        (CODEBOOK, {"labels"}),
        (FACT_CHECK, {"labels", "min_sentence_seconds"}),
        (RUBRIC, {"labels", "min_sentence_seconds", "min_accept_rate", "max_accept_rate"}),
    ],
    ids=["claims", "codebook", "fact-check", "rubric"],
)
def test_setting_without_a_meaning_is_not_offered_and_not_taken(
    campaign, client, task, meaningless
):
    zoo = campaign(speeches=0, task=task)
    boss = zoo.member("boss", "admin")
    client.force_login(boss.account)
    page, in_api = client.get("/projects/zoo/settings/").text, Api.of(boss).get("settings/")
    printed = command("project show zoo")
    rates = {"min_accept_rate": 0.2, "max_accept_rate": 0.8}
    for key, value in {"labels": "binary", "min_sentence_seconds": 3, **rates}.items():
        offered = {f'name="{key}"' in page, key in in_api, f"\n{key}=" in printed}
        assert offered == {key not in meaningless}
        change_settings(project=zoo.project, settings={key: str(getattr(stored(), key))})
        if key in meaningless:
            with pytest.raises(InputError, match=f"{key} has no meaning under this project's task"):
                change_settings(project=zoo.project, settings={key: value})
        else:
            change_settings(project=zoo.project, settings={key: value})


def test_command_creates_prints_changes_and_copies_a_task(db, tmp_path):
    command("project create zoo --task fact-check")
    file = tmp_path / "task.toml"
    file.write_text(command("project task zoo"))
    assert tomllib.loads(file.read_text())["question"] == FACT_CHECK.question
    assert "already has this task" in command(f"project task zoo {file}")
    file.write_text(file.read_text().replace('"en"', '"de"'))
    assert "The guidelines follow the task" in command(f"project task zoo {file}")

    command("project create same --like zoo")
    command("project create other --like zoo --task rubric")
    assert stored("same").task == shipped_in("fact-check", "de")
    assert guidelines_of(stored("other")).markdown == default_guidelines(shipped_in("rubric", "de"))
    with pytest.raises(InputError, match="labels has no meaning"):
        command("project create bad --task rubric labels=binary --dry-run")


def test_api_creates_reads_and_changes_a_task(campaign):
    zoo = campaign()
    boss, ana = Api.of(zoo.member("boss", "admin")), Api.of(zoo.member("ana"))
    boss.post("/projects/", slug="named", task="rubric")
    own = {"question": "Gentil ?", "labels": ["Oui", "Non"], "language": "fr"}
    assert "into French" in boss.post("/projects/", slug="own", task=own)["notes"][0]
    boss.post("copy/", slug="copy", task="codebook")
    assert (stored("named").task, stored("copy").task) == (RUBRIC, CODEBOOK)
    assert stored("own").task.keys == ("oui", "non")
    for bad in ("nothing", 3, {"question": "Only this"}, {"name": ["rubric"]}):
        boss.post("/projects/", slug="bad", task=bad, status=400)

    changed = boss.send("put", "task/", {"name": "fact-check"})
    assert boss.send("put", "task/", changed)["notes"] == []
    assert ana.get("task/")["labels"] == [asdict(label) for label in FACT_CHECK.labels]
    zoo.open()
    assert "has batches" in boss.send("put", "task/", {"name": "rubric"}, status=409)["detail"]
    assert zoo.project.log.get(action="Changed the task").actor.username == "boss"
