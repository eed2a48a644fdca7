"""What a real browser sends on a double click, on a reload and from an older tab."""

from playwright.sync_api import expect

from tests.browser.desk import click


def test_double_click_and_reload_make_one_invitation(visit, backstage):
    slug = backstage.project()
    page = visit(f"/projects/{slug}/invitations/", backstage.member(slug, role="admin"))
    # The reply to the first click is lost, as when a second click comes before it.
    page.evaluate(
        "form => fetch('', {method: 'POST', body: new FormData(form)}).then(() => {})",
        page.locator("form.card").element_handle(),
    )
    click(page, "Make a link")
    link = page.locator(".secret code").inner_text()
    page.reload()
    expect(page.locator(".secret code")).to_have_text(link)
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_older_tab_is_told_of_newer_guidelines_and_keeps_its_text(visit, backstage):
    slug = backstage.project()
    admin = backstage.member(slug, role="admin")
    older, newer = (visit(f"/projects/{slug}/guidelines/", admin) for _ in range(2))
    for tab, text in ((newer, "Theirs.\n\nIn two parts."), (older, "Mine.\n\nIn two parts.")):
        tab.get_by_label("Text, in Markdown").fill(text)
        click(tab, "Save as a new version")
        expect(tab.get_by_label("Text, in Markdown")).to_contain_text(text)
        expect(tab.locator(".notice")).to_be_visible()
    expect(older.get_by_role("alert")).to_contain_text("it is now “Theirs. In two parts.”")
    click(older, "Save as a new version")
    expect(older.get_by_text("Version 3 is in force.")).to_be_visible()
