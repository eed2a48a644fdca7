import pytest
import yaml
from markdown_it import MarkdownIt

from aggregation.adjudication.spot_checks import answer_sampled, draw_spot_check
from annotation.models import Member
from annotation.people.consent import accept_consent
from annotation.planning.batches import change_batch
from annotation.texts import CONSENT, GUIDELINES
from labeljury.refresh.running import refresh
from quality.scoring.verdicts import overrule


def card_in(folder):
    return (folder / "README.md").read_text(encoding="utf-8")


@pytest.fixture
def work(clock):
    def work(zoo, **minutes):
        for name, taken in minutes.items():
            if zoo.project.consent_version:
                accept_consent(member=zoo.member(name), version=zoo.project.consent_version)
            assignment = zoo.take(name)
            clock(minutes=taken)
            zoo.submit(assignment, lambda claim: "explicit" if "1" in claim else "no_mention")

    return work


def test_card_worked_by_hand(campaign, write, work):
    zoo = campaign(claims=4, policy="off", min_units=1, min_seconds=60)
    CONSENT.publish(project=zoo.project, markdown="You may stop at any time.")
    GUIDELINES.publish(project=zoo.project, markdown="Read it all.")
    zoo.open(price="1.00")
    work(zoo, annabel=3, benedict=5, cornelia=10)
    GUIDELINES.publish(project=zoo.project, markdown="Nobody saw this.")
    refresh(zoo.project)
    overrule(member=zoo.member("annabel"), audience="crowd", level="unreliable", note="Annabel!")
    expert = zoo.member("evelyn", "expert").account
    for sampled in draw_spot_check(project=zoo.project, size=4, actor=expert).sample.all():
        answer_sampled(sampled=sampled, answer="no_mention", author=expert)

    card = card_in(write(zoo, pay=True))
    for line in (
        "4 labelled pairs over 1 speech, with the 12 answers behind them",
        "| `explicit` | 1 | 25.0% |",
        "with its method `majority`",
        "| Measure | crowd | crowd, without work set aside |",
        "| Krippendorff's alpha | 1.00 | 1.00 |",
        "| 4 | 4 | 75.0% (19.4% to 99.4%) |",
        "| `admin` | 4 | An admin set the annotator's work aside |",
        "| Total | 3.00 |",
        "| Hourly wage | 12.00 |",
        "Version 2, as annotators saw it:\n\n```markdown\nRead it all.\n```",
        "accepted by 3 annotators:\n\n```markdown\nYou may stop at any time.\n```",
    ):
        assert line in card
    secrets = ("annabel", "benedict", "cornelia", "evelyn", "nobody saw", "simulated")
    assert not [secret for secret in secrets if secret in card.lower()]


def test_pay_of_two_people_is_left_out(campaign, write, work):
    zoo = campaign()
    zoo.open(price="7.31")
    work(zoo, ana=3, ben=5)
    card = card_in(write(zoo, pay=True))
    assert "would reveal individual pay" in card
    assert "2 annotators accepted no consent text" in card
    assert not [amount for amount in ("7.31", "14.62") if amount in card]


@pytest.mark.parametrize(("currency", "total"), [("JPY", "1,500"), ("KWD", "1,500.000")])
def test_amounts_have_their_currencys_decimals(campaign, write, work, currency, total):
    zoo = campaign(currency=currency)
    zoo.open(price="500")
    work(zoo, ana=3, ben=5, cat=7)
    assert f"| Total | {total} |" in card_in(write(zoo, pay=True))


def test_card_says_what_did_not_come_from_people_here(campaign, write, work):
    zoo = campaign()
    zoo.load(votes=[("s1", "c1", "w1", "explicit")])
    zoo.open(all_pairs=True)
    work(zoo, bot=2)
    zoo.project.members.filter(name="bot").update(origin=Member.Origin.SIMULATED)
    card = card_in(write(zoo))
    assert "**Simulated annotators: 1 of 2.**" in card
    assert "behind imported votes are not recorded" in card


def test_users_text_stays_text(campaign, write, work):
    zoo = campaign(title="<b>Zoos</b> | *all*")
    GUIDELINES.publish(project=zoo.project, markdown="```\n<script>x</script>\n````\n# Not ours")
    zoo.open("a|b")
    work(zoo, ana=2)
    _, front, body = card_in(write(zoo, licence='Ours: "all" #1')).split("---\n", 2)
    html = MarkdownIt().enable("table").render(body)
    assert "<h1>&lt;b&gt;Zoos&lt;/b&gt; | *all*</h1>" in html
    assert ("<td>a|b</td>" in html, "<script>" in html, html.count("<h1>")) == (True, False, 1)
    metadata = yaml.safe_load(front)
    assert (metadata["license"], metadata["license_name"]) == ("other", "ours-all-1")
    assert metadata["configs"][0]["data_files"] == [{"split": "train", "path": "labels.csv"}]


def test_card_says_which_batches_ended_unfinished_or_void(campaign, write, work):
    zoo = campaign(speeches=2)
    for name, state in (("pilot", "void"), ("second", "closed")):
        batch = zoo.open(name)
        work(zoo, annabel=3)
        change_batch(batch=batch, state=state)
    card = card_in(write(zoo))
    assert "**Batch pilot.** It is void" in card
    assert "**Batch second.** It was closed with work left undone." in card
