import pytest

from annotation.errors import InputError
from annotation.models import Judgment, KnownAnswer, ReferenceAnswer
from annotation.task.shipped import SHIPPED


@pytest.fixture
def under(campaign):
    def make(name):
        project = campaign().project
        project.task = SHIPPED[name]
        project.save()
        return project

    return make


def test_labels_are_those_of_the_task_by_key_or_caption(under, run_load):
    project = under("rubric")
    run_load(
        votes="speech_id,claim_id,annotator,label\ns1,c1,ana,very POOR\ns1,c2,ana,4.0\n",
        tests="speech_id,claim_id,answer\ns1,c3,Excellent\n",
        reference="speech_id,claim,model,label\ns1,claim 2,m,3\n",
    )
    assert [project.task.key_of_letter[one] for one in Judgment.objects.get().answers] == ["1", "4"]
    assert KnownAnswer.objects.values_list("claim", "answer").get() == ("Claim 3.", "5")
    assert ReferenceAnswer.objects.values_list("pair__claim_key", "label").get() == ("c2", "3")


def test_label_of_another_task_is_refused_with_the_projects_own(under, run_load):
    under("fact-check")
    with pytest.raises(InputError, match="Write one of supported, contradicted, unknown"):
        run_load(votes="speech_id,claim_id,annotator,label\ns1,c1,ana,explicit\n")
    with pytest.raises(InputError, match="positive does not say which of this task's labels"):
        run_load(tests="speech_id,claim,positive\ns1,New.,false\n")


@pytest.mark.parametrize(
    ("task", "column", "answers"),
    [
        ("claims", "mentioned", ["mentioned", "no_mention"]),
        ("codebook", "positive", ["applies", "absent"]),
    ],
)
def test_true_and_false_stand_for_the_two_sides(under, run_load, task, column, answers):
    under(task)
    run_load(tests=f"speech_id,claim_id,{column}\ns1,c1,TRUE\ns1,c2,0\n")
    assert list(KnownAnswer.objects.order_by("pk").values_list("answer", flat=True)) == answers
