"""Seeded random histories of work, corrections and their undoing.

After each step the quota, the budget and the ledger hold, and the pages, the API and the export
give the same figures. Undoing a correction at once restores the labels.
"""

from collections import Counter
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.db.models import Q
from django.utils import timezone

from annotation import world
from annotation.errors import InputError
from annotation.models import Assignment, Unit
from annotation.planning.batches import change_batch
from annotation.task.shipped import CLAIMS
from labeljury.refresh.running import refresh
from quality.models import LedgerEntry
from quality.pay.ledger import entries_of
from tests.labeljury.refresh.corrections import CORRECTIONS
from tests.labeljury.refresh.stories import Story, attempt
from tests.labeljury.refresh.test_equivalence import LENIENT
from tests.support.api import Api
from tests.support.exported import exported

pytestmark = pytest.mark.slow
SEEDS = 3


class Books:
    """What must hold in the database, and what may only ever be added to."""

    def __init__(self, project):
        self.project, self.entries, self.judgments = project, set(), set()

    def check(self):
        for unit in Unit.objects.prefetch_related("judgments", "assignments"):
            counted = sum(not judgment.exclusion for judgment in unit.judgments.all())
            held = sum(assignment.state == "held" for assignment in unit.assignments.all())
            assert (unit.counted, unit.held) == (counted, held)
            assert counted <= unit.quota
            assert (unit.queue_position is not None) == unit.belongs_in_queue
            assert not (unit.is_withdrawn and held)
        for batch in self.project.batches.exclude(budget=None):
            funded = Assignment.objects.filter(unit__batch=batch, funded=True)
            assert sum(one.price for one in funded) == batch.committed <= batch.budget

        entries = set(entries_of(self.project).values_list("assignment", "kind", "amount"))
        earning = Assignment.objects.filter(
            Q(state="submitted", funded=True) | ~Q(recalled_at=None)
        )
        assert entries == {(one.pk, "work", one.price) for one in earning}
        assert len(entries) == LedgerEntry.objects.count()
        judgments = set(self.project.judgments.values_list("pk", "unit", "member"))
        assert self.entries <= entries
        assert self.judgments <= judgments
        self.entries, self.judgments = entries, judgments

    @property
    def total(self):
        return sum((amount for *_, amount in self.entries), Decimal(0))


class Readers:
    """An admin with a browser, a program and an export."""

    def __init__(self, zoo, client):
        boss = zoo.member("boss", "admin")
        client.force_login(boss.account)
        self.project, self.client, self.api = zoo.project, client, Api.of(boss)

    def page(self, path):
        response = self.client.get(f"/projects/zoo/{path}")
        assert response.status_code == 200
        return BeautifulSoup(response.text, "html.parser")

    def figure(self, page, caption):
        return page.find("dt", string=caption).find_next("dd").get_text().split()[0]

    def check(self, tables, spent):
        self.check_overview(tables, spent)
        self.check_batches()
        self.check_pairs(tables)
        self.check_annotators(tables)

    def check_overview(self, tables, spent):
        page, overview, labels = self.page(""), self.api.get("overview/"), tables["labels"]
        results = overview["results"]
        assert results["labels"] == Counter(labels["label"])
        assert results["speeches"] == len(tables["speeches"])
        full = int(self.figure(page, "Pairs with a full quota"))
        assert full == results["complete_pairs"] == labels["complete"].sum()
        money = [
            self.figure(page, "Money spent"),
            self.figure(self.page("pay/"), "Money spent"),
            overview["money"]["spent"],
            self.api.get("pay/")["wages"]["spent"],
        ]
        assert set(map(Decimal, money)) == {spent}

    def check_batches(self):
        rows = reversed(self.page("batches/").select("tbody tr"))
        for row, batch in zip(rows, self.api.rows("batches/"), strict=True):
            assert batch["status"] in row.select_one(".tag")["class"]
            judged = f"{batch['counted_judgments']} of {batch['wanted_judgments']}"
            assert row.select_one(".meter").get_text().strip() == judged

    def check_pairs(self, tables):
        labels = tables["labels"].set_index(["speech_id", "claim_id"])
        answers = tables["answers"]
        votes = answers[
            answers["counted"] & ~answers["is_test"] & (answers["sentence_start"] == "")
        ]
        voted = Counter(zip(votes["speech_id"], votes["claim_id"], strict=True))
        speeches = self.project.speeches.order_by("pk")
        shown = {
            (speech.key, pair.claim_key): card.summary
            for speech in speeches
            for pair, card in zip(
                speech.pairs.order_by("pk"),
                self.page(f"speeches/{speech.pk}/").select(".pair"),
                strict=True,
            )
        }
        pairs = self.api.rows("pairs/")
        assert len(pairs) == len(shown)
        for pair in pairs:
            key, tally, result = (
                (pair["speech_id"], pair["claim_id"]),
                pair["tally"],
                pair["result"],
            )
            tag = shown[key].select_one(".tag").get_text()
            assert int(shown[key].small.get_text().split()[0]) == tally["votes"]
            assert tally["votes"] + tally["outvoted"] == voted[key]
            if key not in labels.index:
                assert result is None
                assert tag == ("Withdrawn" if pair["withdrawn_at"] else "No label yet")
                continue
            row = labels.loc[key]
            assert (tag, result["label"]) == (CLAIMS.captions[row["label"]], row["label"])
            assert (result["complete"], pair["claim"]) == (row["complete"], row["claim"])
            if row["scheme"] == "speech":
                assert tally["votes"] == row.filter(regex="^n_").sum()
                assert tally["agreement"] == result["agreement"]

    def check_annotators(self, tables):
        columns = ["annotator", "audience", "level", "units"]
        in_export = sorted(tables["annotators"][columns].to_numpy().tolist())
        by_api = [
            [row["annotator"], row["audience"], row["level"], row["measures"]["units"]]
            for row in self.api.rows("annotators/")
        ]
        on_page = [
            [
                row.a.get_text(),
                row.a["href"].split("/")[-2],
                row.select_one(".tag")["class"][1],
                int(row.select_one(".number").get_text()),
            ]
            for row in self.page("annotators/").select(".scores tbody tr")
        ]
        assert in_export == sorted(by_api) == sorted(on_page)


def labels_in(tables):
    """`complete` is left out: an adaptive batch may have opened a round in between."""
    return tables["labels"].drop(columns="complete").to_dict("records")


@pytest.mark.parametrize("seed", range(SEEDS))
def test_work_corrections_and_their_undoing(campaign, clock, client, seed):
    zoo = campaign(speeches=4, claims=5, tests=2, max_claims=5, quiz_units=1, **LENIENT)
    with world.simulated(clock=timezone.now, seed=seed):
        story = Story(zoo, clock, seed)
        change_batch(batch=zoo.project.batches.get(), budget="20.00")
        books, readers = Books(zoo.project), Readers(zoo, client)

        def settle():
            refresh(zoo.project)
            books.check()
            tables = exported(zoo.project)
            readers.check(tables, books.total)
            return labels_in(tables)

        def open_the_next_batch():
            zoo.open(f"next{zoo.project.batches.count()}", quota=3, budget="6.00")

        others = [story.rule, story.open_a_batch, open_the_next_batch, story.finish_late]
        to_undo, undone_at_once = [], 0
        for correction in story.chance.sample(CORRECTIONS, len(CORRECTIONS)):
            for step in (story.pick(others), story.work, story.amend):
                attempt(step)
                books.check()
            before = settle()
            try:
                undo = correction(story)
            except InputError:
                continue
            settle()
            if undo and story.chance.random() < 0.6:
                undo()
                assert settle() == before, correction
                undone_at_once += 1
            elif undo:
                to_undo.append(undo)
        for undo in story.chance.sample(to_undo, len(to_undo)):
            attempt(undo)
            story.work()
            settle()
    assert undone_at_once
    assert len(books.judgments) >= 15
