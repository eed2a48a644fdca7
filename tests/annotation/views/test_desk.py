from annotation.serving.served_unit import Line
from annotation.task.shipped import SHIPPED
from annotation.views.desk import sample_desk


def test_sample_desk_needs_nothing_stored():
    lines = [Line("a", "It has a thesis.")]
    page = sample_desk(SHIPPED["rubric"], text="Cats rule.", lines=lines, guidelines="Be *fair*.")
    for shown in (SHIPPED["rubric"].question, "Cats rule.", "a thesis", "Excellent", "<em>fair"):
        assert shown in page
