import io

import pytest
from django.core.management import call_command
from django.db import transaction

from annotation.errors import InputError
from annotation.models import Pair, Speech
from tests.support.saved_forms import INPUTS, forms_of

pytestmark = pytest.mark.usefixtures("zoo")


def load(path, *columns):
    options = [word for column in columns for word in ("--column", column)]
    output = io.StringIO()
    call_command("load", "zoo", "--speeches", path, *options, stdout=output, stderr=output)


def loaded_forms(folder, name, *columns):
    """For the file and each of its forms, the speeches and the number of pairs."""
    for content in ((INPUTS / name).read_bytes(), *forms_of(INPUTS / name).values()):
        (folder / name).write_bytes(content)
        with transaction.atomic():
            load(folder / name, *columns)
            result = dict(Speech.objects.values_list("key", "text")), Pair.objects.count()
            transaction.set_rollback(True)
        yield result


def test_sentences_are_joined_under_ids_from_inside_json(tmp_path):
    texts = {f"d{n}": f'Bridge {n} dates from 1500. It is "listed".' for n in (0, 1)}
    columns = ("speech_id=meta.id", "text=evidence")
    for speeches, _ in loaded_forms(tmp_path, "sentences-as-list.jsonl", *columns):
        assert speeches == texts


def test_texts_without_ids_get_the_same_ones_in_every_form(tmp_path):
    first, *others = loaded_forms(tmp_path, "texts-without-ids.jsonl", "text=response")
    assert (len(first[0]), first[1]) == (2, 4)
    assert others == [first] * len(others)


def test_workbook_with_a_stray_cell_is_refused():
    with pytest.raises(InputError, match=r"1,048,576 rows and 14 columns.*stray cells"):
        load(INPUTS / "stray-small.xlsx")
