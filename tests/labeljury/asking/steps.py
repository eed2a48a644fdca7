from annotation.models import ReferenceAnswer
from labeljury.asking.asks import start_ask
from labeljury.asking.plans import Wish, plan_ask
from labeljury.asking.running import run_ask


def plan(zoo, model="tiny", **wish):
    zoo.project.refresh_from_db()
    return plan_ask(project=zoo.project, wish=Wish(model, **wish))


def start(zoo, model="tiny", **wish):
    return start_ask(project=zoo.project, plan=plan(zoo, model, **wish))


def ask(zoo, model="tiny", *, progress=lambda ask: None, **wish):
    started = start(zoo, model, **wish)
    run_ask(started, progress)
    return started


def answers(name="tiny"):
    """By pairs that read like `s1 c2`."""
    rows = ReferenceAnswer.objects.filter(reference__name=name)
    columns = rows.values_list("pair__speech__key", "pair__claim_key", "label")
    return {f"{speech} {claim}": label for speech, claim, label in columns}
