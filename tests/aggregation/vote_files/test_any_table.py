"""Whatever a file holds, it is read or refused in words, and a refusal's advice works."""

from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation.vote_files import code_votes, read_references, read_votes
from annotation.errors import InputError
from tests.aggregation.vote_files.helpers import advice_in, save

WORDS = (
    "id item annotator worker_id annotators label labels annotations responses label_counts user "
    "rater1 rater2 q.yes q.no q:::a text key model HITId WorkerId Answer.a Answer.taskAnswers"
)
NAMES = st.sampled_from(WORDS.split())
PLAIN = st.sampled_from([None, "", "yes", "no", "w1", "w1,w2", "NA", 0, 1, 2.5, True])
CELLS = st.recursive(
    PLAIN, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3)
)


@st.composite
def tables(draw):
    columns = draw(st.lists(NAMES, min_size=1, max_size=4, unique=True))
    return draw(st.lists(st.fixed_dictionaries(dict.fromkeys(columns, CELLS)), max_size=3))


def read_or_follow_advice(source, columns):
    try:
        file = read_votes(source, columns=columns)
    except InputError as error:
        for more in advice_in(str(error)) if "=NAME" not in str(error) else ():
            assert len(read_votes(source, columns=columns | more).frame)
    else:
        assert len(code_votes(file).votes.item) == len(file.frame) > 0


@settings(max_examples=60)
@given(
    tables(), st.dictionaries(st.sampled_from(["item", "annotator", "label"]), NAMES, max_size=1)
)
def test_any_frame(rows, columns):
    read_or_follow_advice(pd.DataFrame(rows), columns)


@settings(max_examples=40)
@given(document=st.dictionaries(st.sampled_from(["a", "b", "label"]), CELLS))
def test_any_json_object(tmp_path_factory, document):
    path = save(tmp_path_factory.mktemp("any"), document)
    read_or_follow_advice(path, {})
    with suppress(InputError):
        assert all(len(model.labels) for model in read_references(path).values())
