import json
import os
import re
import subprocess
import sys
from io import StringIO

import krippendorff
import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

from annotation.errors import InputError
from annotation.task.shipped import CLAIMS
from labeljury import audit
from labeljury.exports import schemas
from labeljury.standalone.auditing import FILES
from tests.quality.stats.crowds import Crowd
from tests.support import advised_crowd as simulated
from tests.support.programs import ROOT, require_data

WORDS = ["no", "yes", "maybe"]


def frame(*rows, extra=()):
    return pd.DataFrame(rows, columns=["item", "annotator", "label", *extra])


def votes_of(crowd):
    return frame(
        *(
            (f"i{item}", f"a{annotator}", WORDS[label])
            for annotator, answers in enumerate(crowd.answers)
            for item, label in enumerate(answers)
        )
    )


@pytest.fixture
def crowd():
    """a0 to a6 work, a7 copies a0, a8 clicks at random and a9 always says no."""
    crowd = Crowd()
    crowd.add(crowd.copy(crowd.answers[0], 0.8))
    crowd.add(crowd.clicks())
    crowd.add([0] * 200)
    return crowd


def column(result, name):
    return result.annotators.set_index("annotator")[name].to_dict()


def run(*arguments):
    call_command("audit", *map(str, arguments), stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def test_command_writes_files_that_agree(crowd, tmp_path):
    votes_of(crowd).to_csv(tmp_path / "votes.csv", index=False)
    printed = run(
        tmp_path / "votes.csv", "-o", out := tmp_path / "new" / "out", "--positive", "yes"
    )
    assert sorted(path.name for path in out.iterdir()) == sorted(FILES)
    assert "Under calibrated: 6 reliable, 0 pending, 1 low quality, 3 unreliable." in printed
    assert "Under paper: 8 reliable, 1 low quality, 1 unreliable." in printed

    annotators = pd.read_csv(out / "annotators.csv", dtype=str)
    assert list(annotators)[:12] == schemas.annotators(CLAIMS).names[:12]
    assert annotators["annotator"][annotators["set_aside"] == "true"].tolist() == [
        "a0",
        "a7",
        "a8",
        "a9",
    ]
    assert annotators["reasons"][7].startswith("gave the same answer as a0 on ")
    assert annotators[["test_failure", "mean_seconds", "shared_ip"]].isna().all(axis=None)

    summary = json.loads((out / "summary.json").read_text())
    assert (summary["annotators"], summary["items"], summary["answers"]) == (10, 200, 2_000)
    assert (summary["rings"], summary["counted"]["answers"]) == ([["a0", "a7"]], 1_200)
    assert summary["counted"]["alpha"] > summary["alpha"]
    assert list(summary["missing"]) == ["test_failure", "mean_seconds", "shared_ip"]
    assert set(pd.read_csv(out / "labels.csv")["counted"]) == {6}
    assert "4 of 10 annotators are set aside" in (out / "report.html").read_text()


def test_reasons_name_the_items_to_look_at(crowd):
    result = audit(votes_of(crowd))
    in_table = re.search(r"\(see (.*?)\)", column(result, "reasons")["a7"])[1].split(", ")
    assert len(in_table) == 3
    for item in (int(name[1:]) for name in in_table):
        assert crowd.answers[7][item] == crowd.answers[0][item] != crowd.truth[item]
    assert f"Items to look at: {', '.join(in_table)}, " in result.report()


def test_suspected_people_are_shown_and_their_work_counts(tmp_path):
    crowd = Crowd(accuracy=0.9, items=40)
    for _ in range(2):
        crowd.add(crowd.truth ^ (np.arange(40) < 3))
    votes_of(crowd).to_csv(tmp_path / "votes.csv", index=False)
    printed = run(tmp_path / "votes.csv", "-o", out := tmp_path / "out")
    assert "Suspected of copying, on too little evidence to convict: a7, a8." in printed
    annotators = pd.read_csv(out / "annotators.csv")
    assert list(annotators)[-2:] == ["paper_reasons", "suspected"]
    assert annotators["annotator"][annotators["suspected"]].tolist() == ["a7", "a8"]
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["suspected"], summary["rings"]) == (["a7", "a8"], [])
    assert summary["counted"]["answers"] == summary["answers"]
    assert "Suspected, and counted (2)" in (out / "report.html").read_text()
    assert audit(votes_of(crowd), policy="paper").summary["suspected"] == []


def test_pending_annotator_counts_toward_the_labels():
    result = audit(pd.concat([votes_of(Crowd()), frame(("lonely", "newcomer", "yes"))]))
    assert column(result, "level")["newcomer"] == "pending"
    assert not result.annotators["set_aside"].any()
    assert result.labels.set_index("item").loc["lonely", "source"] == "votes"
    assert "No annotator is set aside" in result.report()
    assert "Pending (1)" in result.report()


def test_nobody_is_reliable_on_fewer_than_ten_real_answers():
    votes = pd.read_csv(require_data("summaries/votes.csv"))
    votes["item"] = votes.pop("speech_id") + " " + votes.pop("claim_id")
    annotators = audit(votes).annotators
    few = annotators[annotators["answers"] < 10]
    assert (len(annotators), len(few)) == (162, 110)
    assert (set(few["level"]), few["set_aside"].any()) == ({"pending"}, False)
    assert (annotators["level"] == "reliable").sum() > 26  # That is most of the other 52.


def test_paper_policy_decides_when_it_is_chosen(crowd):
    result = audit(votes_of(crowd), policy="paper", positive="yes")
    assert column(result, "level") == column(result, "paper_level")
    assert column(result, "reasons")["a9"].startswith("accept rate 0.0% is under 5%")
    assert result.summary["counted"]["annotators"] == 8


def test_accept_rate_rule_is_off_without_a_positive_label(crowd):
    result = audit(votes_of(crowd))
    assert column(result, "level")["a9"] == column(result, "paper_level")["a9"] == "low_quality"
    assert result.summary["positive"] is None
    assert "--positive" in result.summary["missing"]["accept_rate"]


def test_labels_come_from_those_who_are_not_set_aside():
    crowd = Crowd(honest=5, accuracy=0.88)
    sheet = crowd.work(0.7)
    for _ in range(6):
        crowd.add(sheet)
    votes = pd.concat([votes_of(crowd), frame(("lonely", "a9", "yes"))])
    result = audit(votes, method="majority")
    labels = result.labels.set_index("item")
    truth = pd.Series({f"i{item}": WORDS[label] for item, label in enumerate(crowd.truth)})
    assert (labels["label"][truth.index] == truth).mean() > 0.97
    assert result.summary["labels_changed"] == pytest.approx((sheet != crowd.truth).sum(), abs=6)
    assert labels.loc["lonely", ["label", "source", "counted"]].tolist() == ["yes", "set_aside", 0]


def test_positive_reduces_agreement_tests_and_labels_to_two_classes():
    answers = ["yes", "maybe", "maybe", "yes", "maybe", "no", "no", "no", "no"]
    rows = [("split", name, label, None) for name, label in enumerate(answers)]
    rows += [("test", 0, "maybe", "yes"), ("test", 1, "no", "yes")]
    votes = frame(*rows, extra=["gold"])
    plain, reduced = (audit(votes, positive=p, method="majority") for p in (None, "yes, maybe"))
    assert plain.labels["label"].tolist() == ["yes", "no"]
    assert reduced.labels[["label", "source"]].to_numpy().tolist() == [
        ["yes", "test"],
        ["maybe", "votes"],
    ]
    assert (plain.summary["tests_failed"], reduced.summary["tests_failed"]) == (2, 1)
    assert (column(reduced, "accept_rate")["1"], reduced.summary["positive"]) == (1, 1)


@pytest.mark.parametrize(
    ("labels", "positive", "understood"),
    [
        (["same, but odd", "same", "other"], "same, but odd,same", ["same", "same, but odd"]),
        ([0, 1, 2], [1, 2], ["1", "2"]),
        ([0, 1], 0, ["0"]),
        ([True, False], True, ["true"]),
        (["Explicit", "No mention"], "mentioned", ["explicit", "implicit", "mentioned"]),
        (["no", "no"], "yes", ["yes"]),
    ],
)
def test_positive_labels_as_people_give_them(labels, positive, understood):
    votes = frame(*((item, "ana", label) for item, label in enumerate(labels)))
    assert audit(votes, positive=positive).summary["positive_labels"] == understood


def timed(crowd, usual):
    votes = votes_of(crowd)
    votes["page"] = votes["item"].str[1:].astype(int) // 20
    return votes.assign(seconds=votes["annotator"].map({"a1": usual / 10}).fillna(usual))


@pytest.mark.parametrize(
    ("usual", "chosen", "too_fast", "by_paper"),
    [(300, None, 1, 1), (12, None, 1, 7), (12, 5, 1, 1), (12, 0, 0, 0), (12, 60, 7, 7)],
)
def test_minimum_time_follows_a_short_task_unless_it_is_set(usual, chosen, too_fast, by_paper):
    result = audit(timed(Crowd(), usual), min_seconds=chosen)
    assert result.summary["levels"]["unreliable"] == too_fast
    assert result.summary["paper_levels"]["unreliable"] == by_paper
    assert set(result.annotators["units"]) == {10}
    assert len(result.labels) == 200
    assert "By pace" in result.report()


def test_shared_private_and_unreadable_addresses():
    addresses = ["203.0.113.5"] * 2 + ["10.0.0.1"] * 2 + ["hidden"] * 2
    votes = frame(*(("i", name, "x", ip) for name, ip in enumerate(addresses)), extra=["ip"])
    with pytest.warns(UserWarning, match='1 IP address as unreadable: "hidden"'):
        result = audit(votes)
    assert result.annotators["shared_ip"].tolist() == [True, True, False, False, pd.NA, pd.NA]
    assert audit(votes.head(4), exempt_networks="").summary["shared_ip"] == 4


def test_reference_answer_that_nobody_chose_is_named():
    votes = frame(("i", "a", "yes"), ("j", "a", "no"))
    model = pd.DataFrame({"item": ["i", "j"], "label": ["yes", "**no**"]})
    with pytest.warns(UserWarning, match=r'took 1 answer .* such as "\*\*no\*\*" for "j"'):
        audit(votes, references={"oracle": model})


def test_reference_finds_the_one_who_pasted():
    crowd = Crowd()
    crowd.add(crowd.work(0.8))
    votes = votes_of(crowd)
    model = votes.loc[votes["annotator"] == "a7", ["item", "label"]]
    plain, checked = audit(votes), audit(votes, references={"oracle": model})
    assert (column(plain, "level")["a7"], column(checked, "level")["a7"]) == (
        "reliable",
        "unreliable",
    )
    assert "the language model oracle" in column(checked, "reasons")["a7"]
    assert checked.summary["kappa"] == plain.summary["kappa"]


def test_test_that_most_reliable_annotators_fail_is_listed():
    tests = [
        (item, f"a{n}", "no", gold)
        for n in range(4)
        for item, gold in (("sound", "no"), ("faulty", "yes"))
    ]
    result = audit(pd.concat([votes_of(Crowd()), frame(*tests, extra=["gold"])]))
    assert result.summary["doubtful_tests"] == [{"item": "faulty", "failed": 4, "answered": 4}]


def test_row_order_changes_nothing(crowd):
    votes = timed(crowd, 100)
    one, other = audit(votes), audit(votes.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(one.annotators, other.annotators)
    pd.testing.assert_frame_equal(one.labels, other.labels)
    assert (one.summary, one.report()) == (other.summary, other.report())


@pytest.mark.parametrize("positive", [None, "yes"])
@pytest.mark.parametrize(
    ("votes", "alpha"),
    [
        (frame(*((item, name, "no") for item in range(30) for name in "ab")), None),
        (frame(*((item, name, WORDS[item % 2]) for item in range(30) for name in "abc")), 1),
        (frame(("i", "a", "yes", 0), extra=["seconds"]), None),
        (frame(("i", "a", "yes", "yes"), ("i", "b", "no", "yes"), extra=["gold"]), None),
    ],
    ids=["constant twins", "team of three", "one judgment", "only tests"],
)
def test_smallest_campaigns_give_valid_json_and_a_page(votes, alpha, positive, tmp_path):
    audit(votes, positive=positive).save(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text(), parse_constant=pytest.fail)
    assert (summary["kappa"], summary["alpha"]) == (None, alpha)
    # Only the team of three has answers that show work.
    assert summary["levels"]["reliable" if alpha else "pending"] == summary["annotators"]
    assert summary["counted"]["answers"] == summary["answers"]
    assert ("alpha" in summary["missing"]) == (alpha is None)
    page = (tmp_path / "report.html").read_text().partition("</style>")[2]
    assert "Missing: kappa" in page
    assert not re.search(r"\b(nan|None|inf)\b", page)


def test_users_text_stays_text_and_the_report_loads_nothing(crowd, tmp_path):
    markup = '"><script>alert(1)</script>'
    votes = votes_of(crowd).replace({"a0": markup, "a7": "=1+1", "yes": f"{markup}!"})
    audit(votes, positive=[f"{markup}!"]).save(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)
    assert "\n'=1+1," in (tmp_path / "annotators.csv").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "off"}, "Choose calibrated or paper"),
        ({"positive": "Yes"}, '"Yes", which nobody chose. The labels are "no", "yes"'),
        ({"positive": "yes,no"}, "names every label"),
        ({"positive": ""}, "needs a label"),
        ({"min_seconds": -1}, "0 or more"),
        ({"min_seconds": float("nan")}, "0 or more"),
        ({"method": "best"}, "not a method"),
        ({"exempt_networks": "office"}, "--exempt-networks: 'office'"),
        ({"references": {"model": frame(("other", "m", "yes"))}}, "none of its answers fits"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        audit(frame(("i", "a", "yes"), ("i", "b", "no")), **options)


def test_input_is_never_overwritten(tmp_path):
    (votes := tmp_path / "labels.csv").write_text(text := "item,annotator,label\ni,a,x\n")
    with pytest.raises(InputError, match="is being read"):
        run(votes, "-o", tmp_path)
    with pytest.raises(InputError, match="Give -o a folder"):
        run(votes, "-o", votes)
    assert votes.read_text() == text


def test_python_needs_no_settings_and_the_command_no_data_folder(crowd, tmp_path):
    timed(crowd, 100).to_csv(tmp_path / "votes.csv", index=False)
    script = (
        "import sys, labeljury, labeljury.cli, django.conf\n"
        "labeljury.audit('votes.csv').save('python')\n"
        "assert not django.conf.settings.configured\n"
        "sys.argv[1:] = ['audit', 'votes.csv', '-o', 'command']\n"
        "labeljury.cli.main()"
    )
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("DJANGO", "LABELJURY"))}
    environment = {**clean, "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["command", "python", "votes.csv"]
    for name in FILES:
        assert (tmp_path / "command" / name).read_text() == (tmp_path / "python" / name).read_text()


@pytest.mark.parametrize(
    ("name", "question", "counts"),
    [
        ("figure-eight-relations.csv", "verify_relationship", [1_480, 75, 186, 597, 5]),
        ("figure-eight-video.csv", None, [1_000, 50, 50, 0, 5]),
        ("mturk-paraphrase.csv", None, [450, 16, 150, 0, None]),
        ("toloka-brackets.tsv", None, [750, 24, 130, 250, None]),
    ],
)
def test_real_exports(name, question, counts):
    path = require_data(f"platform-exports/{name}")
    result = audit(path, columns={"label": question} if question else None, warn=print)
    keys = ("answers", "annotators", "items", "tests", "shared_ip")
    assert [result.summary[key] for key in keys] == counts
    assert f"{result.summary['platform']} export" in result.report()
    if question:
        assert result.summary["tests_failed"] == 151


def test_reference_figures_of_rte():
    path = require_data("crowd-labels/rte/labels.csv")
    summary = audit(path).summary
    keys = ("kappa", "annotators_with_kappa", "high_agreement", "low_agreement")
    assert [round(summary[key], 4) for key in keys] == [0.1476, 21, 0.5075, 0.2875]
    table = pd.read_csv(path).pivot(index="annotator", columns="item", values="label")
    alpha = krippendorff.alpha(table.to_numpy(float), level_of_measurement="nominal")
    assert summary["alpha"] == pytest.approx(alpha)


@pytest.mark.parametrize("name", ["labels.csv", "models.csv", "annotators.csv", "summary.json"])
def test_only_an_earlier_audits_files_are_replaced(name, tmp_path):
    _, votes, models = simulated.crowd(items=40, people={"a": 0.9, "b": 0.9}, models={"m": 0.9})
    result = audit(votes, references=models)
    for _ in range(2):
        result.save(tmp_path)
    (tmp_path / name).write_text("item,annotator,label\n")
    with pytest.raises(InputError, match=f"{name} is not from an audit, and would be lost"):
        result.save(tmp_path)
    assert (tmp_path / name).read_text() == "item,annotator,label\n"


@pytest.mark.filterwarnings("error")
def test_models_fractions_are_scored_by_their_distance_on_an_ordered_scale():
    people = {"a": 0.7, "b": 0.7, "c": 0.7}
    truth, votes, _ = simulated.crowd(items=100, people=people, models={"m": 1}, labels=(1, 2, 3))
    near = (truth + 0.01).rename_axis("item").reset_index(name="label")
    others = (votes.groupby("item")["label"].transform("sum") - votes["label"]) / 2
    wins = (votes["item"].map(truth) + 0.01 - others).abs() <= (votes["label"] - others).abs()
    advantage = audit(votes, scale="interval", references=near).models["advantage"][0]
    assert advantage == pytest.approx(wins.mean())
