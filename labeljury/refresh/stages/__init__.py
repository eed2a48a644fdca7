"""The stages of a refresh, in the order in which they run."""

from typing import Any

from labeljury.refresh.stage import DecidingStage, Stage
from labeljury.refresh.stages.labels import Labels
from labeljury.refresh.stages.models import Models
from labeljury.refresh.stages.promotions import Promotions
from labeljury.refresh.stages.reports import Reports
from labeljury.refresh.stages.rounds import Rounds
from labeljury.refresh.stages.settling import Settling
from labeljury.refresh.stages.summing_up import SummingUp
from labeljury.refresh.stages.verdicts import Verdicts

DECIDING: tuple[DecidingStage[Any], ...] = (Verdicts(), Promotions(), Rounds())
STAGES: tuple[Stage[Any], ...] = (*DECIDING, Settling(), Labels(), Reports(), Models(), SummingUp())
# These stop cheats, so a busy project runs them more often than the rest.
URGENT: tuple[Stage[Any], ...] = (Verdicts(), Promotions(), Settling())
