"""People who reach the server only as its users do: by pages, links, tokens and commands."""

import re
from io import StringIO

from django.core.management import call_command
from django.test import Client

from tests.support.pages import press


def command(line):
    """What an operator's command prints for scripts."""
    out = StringIO()
    call_command(*line.split(), stdout=out, stderr=StringIO())
    return out.getvalue()


def secrets_on(page):
    return re.findall(r'class="secret"><code>([^<]+)', page.text)


def choose_password(link, password):
    """A browser that is signed in by a password link."""
    browser = Client()
    press(browser, link, "Save and sign in", new_password1=password, new_password2=password)
    return browser


def change_password(browser, old, new, path="/account/"):
    typed = {"old_password": old, "new_password1": new, "new_password2": new}
    return press(browser, path, "Save the password", **typed)


def sign_in(name, password):
    browser = Client()
    browser.post("/sign-in/", {"username": name, "password": password})
    return browser


def program(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def own_token(browser):
    [token] = secrets_on(press(browser, "/account/tokens/", "Make a token", name="Script"))
    return token


def role_in(slug, client):
    """None if the project is closed to this browser or program."""
    reply = client.get(f"/api/v1/projects/{slug}/")
    return reply.json()["role"] if reply.status_code == 200 else None


def pseudonym_of(name, slug, admin):
    [member] = admin.get(f"/api/v1/projects/{slug}/members/", {"name": name}).json()["results"]
    return member["pseudonym"]


def browser_of(member):
    browser = Client()
    browser.force_login(member.account)
    return browser
