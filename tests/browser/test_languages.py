"""Translated projects on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import unique
from tests.browser.desk import Desk, click, heading, phone
from tests.browser.test_accessibility import check
from tests.support.wording import english_in, read_on

TEXT = (
    "يفيض النهر كل ربيع، وقد بلغ 4.5 أمتار في عام 2024. بنى الناس بيوتهم على أعمدة، ولا يرحل أحد."
)
CLAIMS = ["يفيض النهر في الربيع.", "هجر السكان القرية.", "البيوت مبنية من الخشب."]
PASSWORD = "نهر-طويل-جدا-1"


def invitation_to(slug):
    from annotation.log import COMMAND_LINE
    from annotation.models import Project
    from annotation.people.invitations import invite
    from annotation.task.default_texts import default_consent
    from annotation.texts import CONSENT

    project = Project.objects.get(slug=slug)
    CONSENT.publish(project=project, markdown=default_consent(project.task))
    return invite(project=project, actor=COMMAND_LINE)[1]


@pytest.fixture
def invitation(backstage, tmp_path):
    def invitation(language):
        slug, task = unique("project"), tmp_path / "task.toml"
        backstage.run("project", "create", slug, "title=النهر", "--task", "fact-check")
        english = backstage.run("project", "task", slug)
        task.write_text(english.replace('language = "en"', f'language = "{language}"'))
        backstage.run("project", "task", slug, task)
        backstage.load(slug, speeches=[{"text": TEXT, "claims": CLAIMS}])
        backstage.run("batch", "open", slug, "first")
        return backstage.call(invitation_to, slug)

    return invitation


def look_at(page, title=None):
    check(page, title)
    assert english_in(read_on(page.content())) == []
    assert page.evaluate("getComputedStyle(document.body).direction") == "rtl"
    assert fits(page)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_arabic_project_is_annotated_on_a_phone(visit, invitation):
    page = visit(invitation("ar"), **phone(), locale="en-US")
    look_at(page, "الانضمام إلى النهر")
    brand = page.locator(".brand").bounding_box()
    assert brand["x"] > page.viewport_size["width"] / 2
    page.get_by_label("الاسم").fill("ليلى")
    for name in ("password1", "password2"):
        page.locator(f"[name={name}]").fill(PASSWORD)
    click(page, "الانضمام إلى المشروع")
    look_at(page, "قبل أن تبدأ")
    click(page, "قرأت هذا وأوافق عليه")
    look_at(page, "يوجد عمل لك")
    click(page, "بدء التوسيم")

    page.wait_for_url("**/assignments/*/")
    desk = Desk(page, None, None)
    for row in range(len(CLAIMS)):
        desk.claims.nth(row).locator("label").first.tap()
    expect(desk.status).to_have_text("تم الحفظ")
    look_at(page)
    desk.submit_button.tap()
    expect(page.get_by_text("أُرسلت إجاباتك")).to_be_visible()
    expect(page.get_by_text("أرسلت وحدة واحدة.")).to_be_visible()

    page.get_by_role("link", name="الأرباح").tap()
    look_at(page, "كسبت")
    expect(page.get_by_role("cell", name="مكتسب")).to_be_visible()


def test_long_german_words_fit_a_small_phone(visit, invitation):
    page = visit(invitation("de"), **phone(320, 640))
    page.get_by_label("Name").fill(unique("jörg"))
    for name in ("password1", "password2"):
        page.locator(f"[name={name}]").fill(PASSWORD)
    for title in ("beitreten", "Bevor Sie beginnen", "Es gibt Arbeit", "Artikel"):
        expect(heading(page)).to_contain_text(title)
        assert fits(page), title
        page.locator("button.primary").first.tap()
    for row in (".tools > :visible", ".sheet-foot button"):
        assert len({part.bounding_box()["y"] for part in page.locator(row).all()}) == 1, row
