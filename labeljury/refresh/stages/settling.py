"""Makes hidden tests of the pairs that the work has settled."""

from annotation.models import Subject
from labeljury.refresh.stage import Publishing, Stage
from labeljury.refresh.stages.verdicts import Verdicts
from labeljury.refresh.state import State
from quality.models import Policy
from quality.scoring.settling import Settled, newly_settled, store_settled


class Settling(Stage[Settled]):
    """A new test marks only later judgments, so it outdates nothing that is stored."""

    name, caption = "settling", "Making tests of settled pairs"
    subjects = (Subject.UNITS, Subject.RULINGS)
    settings = ("hidden_tests",)
    follows = (Verdicts,)
    takes_older_work = True

    def applies(self, state: State) -> bool:
        return state.project.policy != Policy.OFF and state.project.hidden_tests > 0

    def prepare(self, state: State) -> Settled:
        return newly_settled(state.project, state.snapshot, state.verdicts)

    def publish(self, draft: Settled, now: Publishing) -> None:
        if not now.is_overtaken:
            store_settled(now.state.project, draft)
