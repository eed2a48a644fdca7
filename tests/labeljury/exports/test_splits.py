import pytest

from annotation.errors import InputError
from tests.support.exported import exported


def test_without_topics_splits_go_by_text(campaign):
    zoo = campaign(speeches=0, policy="off")

    def load(numbers):
        speeches = [(f"{n}{copy}", "", "", f"Text {n}.") for n in numbers for copy in "ab"]
        zoo.load(
            speeches=speeches,
            claims=[(key, "c", "Claim.") for key, *_ in speeches],
            votes=[(key, "c", "ana", "explicit") for key, *_ in speeches],
        )

    load(range(2))
    with pytest.raises(InputError, match="at least 3 texts with labels"):
        exported(zoo.project, splits=True)
    load(range(2, 20))
    tables = exported(zoo.project, splits=True)
    assert [len(tables[split]) for split in ("train", "dev", "test")] == [28, 6, 6]
    assert set(tables["speeches"].groupby("text")["split"].nunique()) == {1}
