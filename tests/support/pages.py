"""Reads a page and presses its buttons, as a browser without JavaScript would."""

from urllib.parse import urljoin

from bs4 import BeautifulSoup


def words(page):
    return " ".join(_soup(page).main.get_text(" ").split())


def heading(page):
    return " ".join(_soup(page).h1.get_text().split())


def form_values(page, button):
    """What pressing the first button with this text would send."""
    return _submission(page, button)[1]


def press(client, page, button, **typed):
    """`page` is a response or a path. Returns the page that the button leads to."""
    page = client.get(page) if isinstance(page, str) else page
    return client.post(**request_of(page, button, **typed), follow=True)


def request_of(page, button, **typed):
    """The arguments of a client's `post`, which can be sent more than once."""
    here = page.wsgi_request.build_absolute_uri()
    action, values = _submission(page, button)
    values = {name: value for name, value in (values | typed).items() if value is not None}
    return {"path": urljoin(here, action), "data": values, "headers": {"Referer": here}}


def _soup(page):
    assert page.status_code == 200
    return BeautifulSoup(page.text, "html.parser")


def _submission(page, text):
    soup = _soup(page)
    for short_caption in soup.select(".tight-only"):
        short_caption.decompose()
    button = next((of for of in soup.select("button") if of.get_text().strip() == text), None)
    assert button, f"{page.wsgi_request.path} has no button {text!r}"
    form = soup.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
    assert form["method"] == "post"
    assert form.select_one("[name=csrfmiddlewaretoken]")
    values = {button["name"]: button.get("value", "")} if button.has_attr("name") else {}
    for field in form.select("input[name], select[name], textarea[name]"):
        if field.name == "textarea":
            values[field["name"]] = field.get_text().removeprefix("\n")
        elif field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field["type"] not in ("checkbox", "radio"):
            values[field["name"]] = field.get("value", "")
        elif field.has_attr("checked"):
            values[field["name"]] = field.get("value", "on")
    return button.get("formaction") or form.get("action", ""), values
