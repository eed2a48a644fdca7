"""What the people of a whole campaign do in their browsers."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from tests.browser.desk import Desk, click, heading
from tests.support.campaign import rightly
from tests.support.servers import wait_until

PASSWORD = "a jury of seven herons"
KEYS = {"explicit": "1", "implicit": "2", "no_mention": "3"}


def go(admin, entry):
    admin.get_by_role("navigation", name="Project").get_by_role("link", name=entry).click()


def fill(page, values):
    for label, value in values.items():
        field = page.get_by_label(label, exact=True)
        is_list = field.evaluate("field => field.localName") == "select"
        (field.select_option if is_list else field.fill)(value)


def reload_until(page, text):
    """For what a refresh brings about in the background."""
    wait_until(lambda: page.reload() and page.get_by_text(text).count(), what=text, seconds=90)


def upload(admin, name, lines, columns, *, ending="Loaded {name}"):
    content = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    admin.get_by_label("Table file").set_input_files(content)
    click(admin, "Upload and preview")
    expect(heading(admin)).to_have_text(f"Check {name} before loading")
    fill(admin, columns)
    click(admin, "Load")
    expect(heading(admin)).to_have_text(ending.format(name=name), timeout=90_000)


def hire(admin, visit, role, *names):
    """Each person's page, once they have joined by an invitation and given their consent."""
    go(admin, "Invitations")
    fill(admin, {"Role": role})
    click(admin, "Make a link")
    link = admin.locator(".secret code").inner_text()
    pages = [visit(link) for _ in names]
    for page, name in zip(pages, names, strict=True):
        fill(page, {"Name": name, "Password": PASSWORD, "Password confirmation": PASSWORD})
        click(page, "Join the project")
        click(page, "I agree")
        expect(page.get_by_text("Your consent is recorded")).to_be_visible()
    return pages


def work(page, answer=rightly, *, units):
    page.reload()
    desk = Desk(page, None, None).start()
    for left in reversed(range(units)):
        page.wait_for_load_state()
        desk.press(KEYS[answer(claim)] for claim in page.locator(".claim-text").all_inner_texts())
        with page.expect_navigation():
            click(page, "Submit and continue" if left else "Submit and stop")


def release(admin):
    """Each table of a new release, by its name."""
    go(admin, "Releases")
    fill(admin, {"Name": "v1", "Creators": "Ada Okafor", "Licence": "cc-by-4.0"})
    fill(admin, {"URL of the dataset": "https://example.org/debates"})
    click(admin, "Freeze release")
    expect(heading(admin)).to_have_text("v1 is ready", timeout=90_000)
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        return {
            name.removesuffix(".csv"): list(
                csv.DictReader(io.StringIO(archive.read(name).decode()))
            )
            for name in archive.namelist()
            if name.endswith(".csv")
        }
