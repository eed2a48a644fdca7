import pytest
from django.test import Client

from annotation.models import Job
from labeljury.mail.sending import LOOK_EVERY
from labeljury.runtime.background import run_job, sweep
from tests.support.api import Api
from tests.support.mail import link_in, mail_server, use_mail_server
from tests.support.pages import press


@pytest.fixture
def post(settings):
    with mail_server() as post:
        use_mail_server(settings, post.url)
        yield post


@pytest.fixture
def deliver(post, clock):
    """Lets some time pass, sweeps, runs the mail jobs, and returns the mail that they sent."""

    def deliver(**span):
        clock(**span or {"seconds": LOOK_EVERY.total_seconds()})
        before = len(post.received)
        for job in Job.objects.filter(pk__in=sweep(), kind="mail").order_by("pk"):
            run_job(job.pk)
        return post.received[before:]

    return deliver


@pytest.fixture
def zoo(campaign, deliver, post):
    """`zoo.subscribe("ana")` gives and confirms ana@example.org."""
    zoo = campaign(speeches=3, title="Zoo debates")
    zoo.admin = zoo.member("boss", "admin").account

    def subscribe(name, **choices):
        address = f"{name}@example.org"
        Api.of(zoo.member(name)).patch("/mail/", address=address, **choices)
        deliver()
        link = link_in(post.to(address, "Confirm")[-1], "/confirm/")
        press(Client(), link, "Confirm the address")

    zoo.subscribe = subscribe
    return zoo
