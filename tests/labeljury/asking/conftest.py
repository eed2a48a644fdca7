import pytest

from labeljury.asking import client, running
from tests.support.model_server import KEY, model_server


@pytest.fixture
def model(settings, monkeypatch):
    """The model server, asked one request at a time and with a thousandth of the waits."""
    for name in ("WAITS_WHEN_LIMITED", "WAITS_AFTER_FAILURE", "WAITS_AFTER_TIME_OUT"):
        monkeypatch.setattr(client, name, [wait / 1000 for wait in getattr(client, name)])
    monkeypatch.setattr(running, "RENEW_SECONDS", 0.02)
    with model_server() as server:
        settings.MODEL_URL, settings.MODEL_KEY, settings.MODEL_REQUESTS = server.url, KEY, 1
        yield server
