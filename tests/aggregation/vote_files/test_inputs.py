import pytest

from aggregation.vote_files import read_votes
from labeljury import aggregate
from tests.aggregation.vote_files.helpers import advice_in, refused
from tests.support.saved_forms import INPUTS, forms_of

PARTS = ["100+{0}", "100+{1}", "101+{0}", "101+{1}"]
TASKS = ["100", "101", "102", "103"]
PAIRS = ["p0", "p1", "p2", "p3"]
HITS = ["H0", "H1", "H2", "H3"]
# The items that are yes, no, maybe and no.
ITEMS = {
    "figure-eight-id-column.csv": ["50", "51", "52", "53"],
    "keyed-lists.json": ["1", "2", "3", "4"],
    "label-lists.jsonl": PAIRS,
    "label-studio-per-region.json": [part.format("0-2", "3-5") for part in PARTS],
    "label-studio-repeater.json": [part.format(0, 1) for part in PARTS],
    "label-studio-taxonomy.json": TASKS,
    "label-studio.csv": TASKS,
    "mturk-one-hot.csv": HITS,
    "mturk-several-items.csv": PAIRS,
    "mturk-task-answers.csv": HITS,
    "nested-responses.jsonl": [f"Report {number}.+1" for number in range(4)],
    "potato.tsv": ["i0", "i1", "i2", "i3"],
    "task-is-a-category.csv": ["0", "1", "2", "3"],
    "toloka-no-task-id.tsv": ["kettle+pot", "kettle+stool", "ladder+pot", "ladder+stool"],
    "wide-raters.csv": ["ph0", "ph1", "ph2", "ph3"],
}
RESULTS = {
    name: dict(zip(items, ["yes", "no", "maybe", "no"], strict=True))
    for name, items in ITEMS.items()
} | {
    "missing-as-text.csv": {"a": "4", "b": "5", "c": "4"},
    "figure-eight-checkboxes.csv": {"50": "blue\nred", "52": "green"},  # 51 is a tie.
    "votes-nbsp-annotator.csv": {f"i{n}": "yes" if n in (2, 6) else "no" for n in range(1, 7)},
}
OPTIONS = {
    "mturk-task-answers.csv": {"label": "fits"},
    "task-is-a-category.csv": {"annotator": "rater", "label": "answer", "item": "pair_id"},
}


def untied_labels(path):
    result = aggregate(path, "majority", columns=OPTIONS.get(path.name), warn=lambda _: None)
    return result[~result["tie"]].set_index("item")["label"].to_dict()


@pytest.mark.parametrize("name", RESULTS)
def test_file_and_its_other_forms_give_the_right_labels_from_three_people(tmp_path, name):
    assert untied_labels(INPUTS / name) == RESULTS[name]
    assert read_votes(INPUTS / name, columns=OPTIONS.get(name)).frame["annotator"].nunique() == 3
    for form, content in forms_of(INPUTS / name).items():
        (path := tmp_path / name).write_bytes(content)
        expected = RESULTS[name]
        if (name, form) == ("mturk-one-hot.csv", "header in capitals"):  # Its labels are there.
            expected = {item: label.upper() for item, label in expected.items()}
        assert untied_labels(path) == expected, form


def test_fields_of_json_in_a_cell_are_questions():
    message, _ = refused(INPUTS / "mturk-task-answers.csv")
    assert '"Answer.fits", "Answer.note"' in message
    assert advice_in(message) == [{"label": "fits"}]


def test_category_is_refused_as_the_item():
    message, _ = refused(INPUTS / "task-is-a-category.csv", annotator="rater", label="answer")
    assert advice_in(message) == [{"item": "pair_id"}]


def test_missing_values_bring_a_warning():
    [warning] = read_votes(INPUTS / "missing-as-text.csv").warnings
    assert warning == 'missing-as-text.csv: took "NA" for no answer, in 4 cells'


def test_tests_and_times_are_kept():
    toloka = read_votes(INPUTS / "toloka-no-task-id.tsv").frame
    assert set(toloka.loc[toloka["is_test"], "item"]) == {"kettle+stool"}
    assert read_votes(INPUTS / "label-studio.csv").frame["seconds"].tolist() == [5, 6, 7] * 4
    slots = read_votes(INPUTS / "mturk-several-items.csv").frame
    assert slots.groupby("page")["seconds"].agg(list).tolist()[:2] == [[40, 40], [40, 40]]
