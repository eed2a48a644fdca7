"""Reads and checks the LABELJURY_* variables that the settings are built from."""

import os
import re
from email.utils import parseaddr
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

import environ

from annotation.db.disk import stored_key
from annotation.errors import InputError
from annotation.people.addresses import IPNetwork, parse_networks

SQLITE_OPTIONS = {
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    "timeout": 60,
    # A deferred transaction that starts to write fails at once instead of waiting its turn.
    "transaction_mode": "IMMEDIATE",
}
# The threshold concerns only the statements of `annotation.db.prepared`.
POSTGRESQL_OPTIONS = {"connect_timeout": 10, "prepare_threshold": 0}
# Without these, Celery accepts any certificate.
REDIS_TLS_OPTIONS = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
# Scheme -> its usual port. `smtp+tls` and `smtp+ssl` mean what they do to django-environ.
MAIL_PORTS = {"smtp": 587, "smtp+tls": 587, "smtps": 465, "smtp+ssl": 465, "smtp+plain": 25}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def variable(name: str) -> str:
    return os.environ.get(f"LABELJURY_{name}", "").strip()


def templates_dir() -> Path:
    """A wheel carries the templates inside this package; a checkout has them beside it."""
    package = Path(__file__).resolve().parent
    return (package if (package / "templates").is_dir() else package.parent) / "templates"


def data_dir() -> Path:
    return Path(variable("DATA_DIR") or "labeljury-data").expanduser().resolve()


def make_data_dir(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot use {folder} as the data folder: {error.strerror}. "
            "Set LABELJURY_DATA_DIR to a folder that you can write to."
        ) from error


def secret_key_path(folder: Path) -> Path:
    return folder / "secret-key"


def stored_secret_key(folder: Path) -> str:
    make_data_dir(folder)
    return stored_key(secret_key_path(folder))


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(folder / "labeljury.sqlite3"),
    }
    if url := variable("DATABASE_URL"):
        refusal = InputError(
            "LABELJURY_DATABASE_URL must look like postgresql://user:password@host:5432/name, "
            "with special characters percent-encoded. Leave it unset to use SQLite."
        )
        if url.partition("://")[0] not in ("postgres", "postgresql", "sqlite"):
            raise refusal
        try:
            config = environ.Env.db_url_config(url)
        except ValueError:
            raise refusal from None
        if config.get("NAME") in (None, "", ":memory:"):
            raise refusal
    defaults = SQLITE_OPTIONS if config["ENGINE"].endswith("sqlite3") else POSTGRESQL_OPTIONS
    options = {**defaults, **config.get("OPTIONS", {})}
    return {**config, "OPTIONS": options, "CONN_MAX_AGE": 600}


def redis_url() -> str:
    url = variable("REDIS_URL")
    is_url = re.fullmatch(r"rediss?://(.*@)?([^:/]+|\[.+\])(:\d+)?(/\d*)?(\?.*)?", url)
    # Celery reads what follows a semicolon as another URL, and drops what follows a hash.
    if url and (not is_url or ";" in url or "#" in url):
        raise InputError(
            "LABELJURY_REDIS_URL must look like redis://host:6379/0, "
            "with special characters percent-encoded."
        )
    if not url.startswith("rediss:"):
        return url
    address, _, query = url.partition("?")
    return f"{address}?{urlencode(REDIS_TLS_OPTIONS | dict(parse_qsl(query)))}"


def public_url() -> str:
    """The origin that people type, without a closing slash; empty when it is not set."""
    url = variable("PUBLIC_URL").rstrip("/")
    if not url:
        return ""
    refusal = InputError(
        "LABELJURY_PUBLIC_URL must look like https://labels.example.org, with no path, "
        f'not "{url}".'
    )
    try:
        parts = urlsplit(url.lower())
        port = parts.port
    except ValueError:
        raise refusal from None
    default_port = {"http": 80, "https": 443}.get(parts.scheme)
    if not default_port or not parts.hostname or parts.path or parts.query:
        raise refusal
    # Browsers leave the default port out of the Origin header that CSRF checks compare with this.
    host = parts.netloc.rpartition(":")[0] if port == default_port else parts.netloc
    return f"{parts.scheme}://{host}"


def trusted_proxies() -> tuple[IPNetwork, ...]:
    try:
        return parse_networks(variable("TRUSTED_PROXIES"))
    except ValueError as error:
        raise InputError(
            f"LABELJURY_TRUSTED_PROXIES takes addresses or networks, comma-separated: {error}."
        ) from None


def model_url() -> str:
    """It may hold no credentials, so that only the key has to be kept out of what is shown."""
    url = variable("MODEL_URL").rstrip("/").removesuffix("/chat/completions")
    shape = r"https?://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?(/[^\s?#]*)?"
    if url and not re.fullmatch(shape, url):
        raise InputError(
            "LABELJURY_MODEL_URL must look like https://host/v1, with no user, password or query. "
            "A key goes in LABELJURY_MODEL_KEY."
        )
    return url


def model_key() -> str:
    key = variable("MODEL_KEY")
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError("LABELJURY_MODEL_KEY must be the key alone, in ASCII and without spaces.")
    return key


class MailServer(NamedTuple):
    """Django's `EMAIL_*` settings."""

    host: str = ""
    port: int = 0
    host_user: str = ""
    host_password: str = ""
    use_tls: bool = False  # By STARTTLS.
    use_ssl: bool = False


def mail_server(url: str) -> MailServer:
    """Mail leaves this machine unencrypted only if the URL asks for that, and a password never."""
    if not url:
        return MailServer()
    refusal = InputError(
        "LABELJURY_EMAIL_URL must look like smtp://user:password@host:587 for STARTTLS, or "
        "smtps://user:password@host:465 for TLS, with special characters percent-encoded. "
        "Leave it unset to send no mail."
    )
    try:
        parts = urlsplit(url)
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError:
        raise refusal from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in MAIL_PORTS or not re.fullmatch(r"[\w.:-]+", host) or has_more:
        raise refusal
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if bool(user) != bool(password) or not f"{user}{password}".isascii():
        raise InputError(
            "LABELJURY_EMAIL_URL needs both a user and a password, in ASCII, or else neither."
        )
    if parts.scheme == "smtp+plain" and password:
        raise InputError(
            "LABELJURY_EMAIL_URL would send its password unencrypted. Use smtp:// or smtps://."
        )
    scheme = "smtp+plain" if parts.scheme == "smtp" and host in THIS_MACHINE else parts.scheme
    return MailServer(
        host=host,
        port=port or MAIL_PORTS[scheme],
        host_user=user,
        host_password=password,
        use_tls=scheme in ("smtp", "smtp+tls"),
        use_ssl=scheme in ("smtps", "smtp+ssl"),
    )


def mail_sender(user: str, site: str) -> str:
    """Most providers send only in the name of the user who signs in."""
    if sender := variable("EMAIL_FROM"):
        if not sender.isprintable() or not re.fullmatch(r"[!-~]+@\S+", parseaddr(sender)[1]):
            raise InputError(
                "LABELJURY_EMAIL_FROM must look like labels@example.org, or like "
                f'Labels <labels@example.org>, not "{sender}".'
            )
        return sender
    address = user if "@" in user else f"labeljury@{urlsplit(site).hostname or 'localhost'}"
    return f"labeljury <{address}>"
