"""LABELJURY_EMAIL_URL, and the servers that it can name."""

import ssl

import pytest
from aiosmtpd.smtp import AuthResult

from annotation.errors import InputError
from labeljury import environment
from tests.support.api import Api
from tests.support.certificates import make_certificates
from tests.support.mail import mail_server, use_mail_server


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://a%40b.org:p%2Fw@mail.example", ("mail.example", 587, "a@b.org", "p/w", 1, 0)),
        ("smtps://a:b@mail.example", ("mail.example", 465, "a", "b", 0, 1)),
        ("smtp://mail.example:2525/", ("mail.example", 2525, "", "", 1, 0)),
        ("smtp://localhost", ("localhost", 25, "", "", 0, 0)),
        ("smtp+plain://relay", ("relay", 25, "", "", 0, 0)),
    ],
)
def test_url_says_where_and_how(url, expected):
    assert environment.mail_server(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        "mail.example",
        "https://mail.example",
        "smtp://",
        "smtp://mail.example:port",
        "smtp://me:hunter2/x@mail.example",
        "smtp://me:hunter2#x@mail.example",
        "smtp://me:hunter2é@mail.example",
        "smtp://me@mail.example",
        "smtp://mail example",
        "smtp://mail.example?tls=no",
        "smtp+plain://me:hunter2@mail.example",
    ],
)
def test_bad_url_is_refused_without_showing_its_password(url):
    with pytest.raises(InputError, match="LABELJURY_EMAIL_URL") as refusal:
        environment.mail_server(url)
    assert "hunter2" not in str(refusal.value)


def test_sender_is_the_user_unless_another_is_given(monkeypatch):
    assert environment.mail_sender("me@example.org", "") == "labeljury <me@example.org>"
    assert "labeljury@labels.example" in environment.mail_sender("", "https://labels.example:8443")
    monkeypatch.setenv("LABELJURY_EMAIL_FROM", "Lab <lab@example.org>")
    assert environment.mail_sender("me@example.org", "") == "Lab <lab@example.org>"
    monkeypatch.setenv("LABELJURY_EMAIL_FROM", "Lab")
    with pytest.raises(InputError, match="LABELJURY_EMAIL_FROM"):
        environment.mail_sender("", "")


def knows_me(server, session, envelope, mechanism, login):
    return AuthResult(success=login == (b"me", b"p/w"), handled=False)


@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
@pytest.mark.parametrize(
    ("url", "is_trusted", "error"),
    [
        ("smtp+tls://me:p%2Fw", True, ""),
        ("smtps://me:p%2Fw", True, ""),
        ("smtp+tls://me:wrong", True, "does not accept the user and password"),
        ("smtp+tls://me:p%2Fw", False, "certificate verify failed"),
    ],
)
def test_encrypted_server_is_verified_and_signed_in_to(
    zoo, deliver, settings, tmp_path, monkeypatch, url, is_trusted, error
):
    make_certificates(tmp_path, "localhost")
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")
    options = {"tls_context": context, "require_starttls": True, "auth_required": True}
    if url.startswith("smtps"):
        options = {"ssl_context": context, "auth_require_tls": False}
    boss = Api.of(zoo.member("boss"))

    with mail_server(authenticator=knows_me, **options) as post:
        use_mail_server(settings, f"{url}@localhost:{post.port}")
        boss.patch("/mail/", address="boss@example.org")
        deliver()

    reported = boss.get("status/")["mail_error"]
    assert (error in reported, bool(reported)) == (True, bool(error))
    assert len(post.received) == (0 if error else 1)
