import pytest

from tests.access.specimens import specimens
from tests.forms.trials import Scene
from tests.support.prolific import mock_prolific


@pytest.fixture
def scenes(campaign, settings, clock):
    """Makes a `Scene` of one project, as often as it is called."""
    zoo = campaign(speeches=5, claims=2, tests=1)
    for role in ("annotator", "admin"):
        zoo.member(role, role)
    rows = specimens(zoo)
    settings.SENDS_MAIL = True
    settings.MODEL_URL = "nowhere://model"
    with mock_prolific() as prolific:
        for name, url in prolific.settings.items():
            setattr(settings, name, url)
        yield lambda: Scene(zoo, rows)
