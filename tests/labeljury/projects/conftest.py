import pytest

from tests.support.api import Api


@pytest.fixture
def zoo(campaign, client):
    """With an open batch. Its admin is signed in to `client`, and holds its `api`."""
    zoo = campaign(speeches=3, claims=2)
    zoo.batch = zoo.open(quota=2)
    boss = zoo.member("boss", "admin")
    client.force_login(boss.account)
    zoo.api, zoo.boss = Api.of(boss), boss.account
    return zoo
