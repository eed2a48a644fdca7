import codecs
import tomllib

import pytest

from annotation.errors import FileError, InputError
from annotation.task.checks import checked_task
from annotation.task.definition import Task, TaskLabel
from annotation.task.files import as_toml, read_task
from annotation.task.language_codes import about_translation
from annotation.task.shipped import SHIPPED
from annotation.task.translating import in_language, shipped_in

ASKS = 'question = "Is it so?"\n'
TWO = 'labels = ["Yes", "No"]\n'
GREEK = 'question = """Είναι\n  έτσι;"""\n' + TWO


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "task.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_task(str(path))[0]

    return read


def labelled(*labels):
    return ASKS + f"labels = [{', '.join(labels)}]\n"


def test_only_the_question_and_the_labels_are_required(read):
    assert read(ASKS + TWO) == Task("Is it so?", (TaskLabel("yes", "Yes"), TaskLabel("no", "No")))


@pytest.mark.parametrize(
    ("label", "key", "caption"),
    [
        ('{key = "off_topic"}', "off_topic", "off_topic"),
        ('{caption = "Can\'t tell (yet)"}', "can_t_tell_yet", "Can't tell (yet)"),
        ('{key = 5, caption = "Best"}', "5", "Best"),
        ("-1", "-1", "-1"),
        ("0", "0", "0"),
        ('"हाँ"', "हाँ", "हाँ"),
    ],
)
def test_label_needs_only_a_key_or_a_caption(read, label, key, caption):
    assert read(labelled(label, "1")).labels[0] == TaskLabel(key, caption)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + GREEK.encode(),
        GREEK.replace("\n", "\r\n").encode(),
        GREEK.encode("utf-16"),
    ],
    ids=["BOM", "CRLF", "UTF-16"],
)
def test_file_as_windows_saves_it_is_the_same_task(read, saved):
    assert read(saved) == read(GREEK)
    assert read(saved).question == "Είναι έτσι;"


FAULTS = {
    "question = Is it so?": "is not TOML: Invalid value (at line 1, column 12)",
    TWO: "question: It is missing.",
    'question = "\\u200b "\n' + TWO: "question: It is missing.",
    ASKS: "labels: A task has 2 to 9 labels, and this has 0.",
    labelled(*map(str, range(10))): "this has 10.",
    ASKS + 'labels = "yes, no"': 'labels: Give a list, such as ["Yes", "No"], not "yes, no".',
    ASKS + TWO + "shufle = false": '"shufle" is unknown. Did you mean shuffle?',
    ASKS + TWO + 'shuffle = "no"': 'shuffle: Give true or false, without quotes, not "no".',
    ASKS + TWO + "text_name = 3": "text_name: Give a text in quotes, not 3.",
    ASKS + TWO + 'scale = "interval"': 'scale: Choose "nominal" or "ordinal", not "interval".',
    ASKS + TWO + 'language = "German"': 'No language has the code "German". Write "de".',
    ASKS + TWO + 'language = "xx"': 'No language has the code "xx".',
    ASKS + TWO + 'language = "de-XY"': 'No language has the code "de-XY".',
    ASKS + '[[labels]]\nkey = "a"\n[[labels]]\nkey = "b"\nlanguage = "de"': "Move it above",
    labelled("1", '{key = "a", postive = true}'): 'label 2: "postive" is unknown. Did you mean',
    labelled("1", "{positive = true}"): "label 2, caption: It is missing.",
    labelled("1", "true"): "label 2, caption: Give a text in quotes, not true.",
    labelled('"Yes"', '{key = "y", caption = "YES"}'): '"YES" is also the caption of label 1.',
    labelled('"A"', '"A-"'): 'label 2, key: "a" is also the key of label 1.',
    labelled("{key = 0, caption = 1}", "{key = 1, caption = 2}"): '"1" is also the caption of',
    labelled("1", '{key = "a b"}'): 'label 2, key: "a b" cannot be part of a column\'s name.',
    labelled("1", '"???"'): "label 2, key: The caption gives nothing for a column's name.",
    labelled("1", '{key = "any_positive"}'): '"any_positive" is reserved',
    labelled("1", f'{{key = "{"k" * 41}"}}'): "It has 41 characters, and can have at most 40.",
    labelled("1", '"a\\u001b[2J"'): "label 2, caption: It has the control character U+001B.",
    labelled("{key = 1, positive = true}", "{key = 2, positive = true}"): "Every label is positive",
}


@pytest.mark.parametrize(("content", "cause"), FAULTS.items(), ids=FAULTS.values())
def test_fault_is_named_with_its_place(read, content, cause):
    with pytest.raises(FileError) as refused:
        read(content)
    [fault] = refused.value.faults
    assert str(fault).startswith("task.toml: ")
    assert cause in str(fault)


def test_all_faults_are_named_at_once(read):
    with pytest.raises(FileError) as refused:
        read('scale = "x"\nlabels = ["a", "a"]')
    assert [fault.message.partition(":")[0] for fault in refused.value.faults] == [
        *("question", "scale", "label 2, caption")
    ]


def test_mistyped_name_lists_the_names_and_a_missing_file_says_so():
    with pytest.raises(InputError, match="Choose from claims, fact-check, codebook, rubric"):
        read_task("factcheck")
    with pytest.raises(FileError, match="there is no such file"):
        read_task("mine.toml")


@pytest.mark.parametrize("language", ["en", "de", "es", "ar", "fr"])
@pytest.mark.parametrize("name", SHIPPED)
def test_printed_task_reads_back_the_same(name, language):
    task = shipped_in(name, language)
    assert checked_task(tomllib.loads(as_toml(task))) == task


def test_quotes_and_backslashes_survive_printing(read):
    task = Task('"A" \\n # [b]', (TaskLabel("a", "'''", '"""'), TaskLabel("b", "\\")))
    assert read(as_toml(task)) == task


@pytest.mark.parametrize(
    ("given", "code", "told"),
    [
        ("EN_gb", "en-GB", ""),
        ("deu", "de", "model-written"),
        ("es-419", "es-419", "model-written"),
        ("pt_br", "pt-BR", "No translation into Brazilian Portuguese ships"),
        ("zh-hant", "zh-Hant", "are in English"),
        ("tpi", "tpi", "No translation into Tok Pisin ships"),
    ],
)
def test_any_real_language_is_taken_and_the_user_is_told_what_pages_show(read, given, code, told):
    assert read(f'{ASKS}{TWO}language = "{given}"').language == code
    notes = " ".join(about_translation(code))
    assert told in notes
    assert bool(notes) == bool(told)


def test_new_language_translates_the_shipped_texts_and_no_others(read):
    edited = as_toml(SHIPPED["fact-check"]).replace("Contradicted", "Wrong")
    german = read(edited.replace('"en"', '"de-AT"'))
    assert (german.question, german.text_name) == ("Laut dem Artikel", "Artikel")
    assert list(german.captions.values()) == ["Belegt", "Wrong", "Nicht genug Informationen"]
    spanish = read(as_toml(german).replace('"de-AT"', '"es"'))
    assert list(spanish.captions.values()) == ["Respaldado", "Wrong", "Información insuficiente"]
    assert in_language(spanish, "en") == read(edited)


def test_own_words_stay_even_where_a_shipped_task_has_the_same(read):
    own = labelled('{key = 2, caption = "Poor"}', '{key = 4, caption = "Good"}')
    task = read(own + 'language = "de"\nclaim_name = "criterion"')
    assert (task.captions, task.claim_name) == ({"2": "Poor", "4": "Good"}, "criterion")
    assert task.text_name == "Text"
    assert in_language(task, "ar").text_name == "النص"
    # It is also the Spanish for our "text".
    assert read(own + 'language = "pt"\ntext_name = "texto"').text_name == "texto"
