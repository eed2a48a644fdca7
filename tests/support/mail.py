"""A real SMTP server on loopback, which keeps what it is sent.

For a real `serve` or worker: `with mail_server() as post: Site(folder, EMAIL_URL=post.url)`, and
then `post.wait_for("ana@example.org", "Confirm")`. Within a test's process, use `use_mail_server`.
"""

import asyncio
import re
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from labeljury import environment
from tests.support.servers import free_port, wait_until


class Post:
    def __init__(self, **options):
        self.port, self._options, self._controller = free_port(), options, None
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.received = []  # Each message, with the envelope's addresses as `recipients`.
        self.refused = set()  # Addresses that it knows nothing of.
        self.stalls = self.has_stalled = False

    def start(self):
        self._controller = Controller(
            self, hostname="127.0.0.1", port=self.port, ready_timeout=60, **self._options
        )
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refused:
            return f"550 No such mailbox: {address}"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        while self.stalls:
            # A line now and then keeps the client from timing out.
            self.has_stalled = True
            await server.push("250-One moment")
            await asyncio.sleep(0.2)
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        self.received.append(message)
        return "250 OK"

    def to(self, address, subject=""):
        return [
            message
            for message in self.received
            if address in message.recipients and subject in message["Subject"]
        ]

    def wait_for(self, address, subject=""):
        """The newest mail to the address with these words in its subject, once there is one."""
        return wait_until(lambda: self.to(address, subject), what=f"mail to {address}")[-1]


@contextmanager
def mail_server(**options):
    """`options` are aiosmtpd's, such as `tls_context`."""
    post = Post(**options)
    post.start()
    try:
        yield post
    finally:
        post.stop()


def use_mail_server(settings, url):
    """Set this process up as LABELJURY_EMAIL_URL would. `settings` is pytest-django's fixture."""
    settings.SENDS_MAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    for name, value in environment.mail_server(url)._asdict().items():
        setattr(settings, f"EMAIL_{name.upper()}", value)


def text_of(message):
    return message.get_content().replace("\r\n", "\n")


def link_in(message, part):
    """The first link with this in it, such as "/confirm/"."""
    return next(link for link in re.findall(r"https?://\S+", text_of(message)) if part in link)
