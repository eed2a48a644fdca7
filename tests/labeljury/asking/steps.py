from aggregation.labels.model_answers import read_model_answers
from annotation.models import Project, ReferenceAnswer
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
    """Those that stand, by pairs that read like `s1 c2`."""
    rows = ReferenceAnswer.objects.filter(reference__name=name)
    standing = {
        tuple(ids)
        for project in Project.objects.all()
        for ids in read_model_answers(project)[["model", "pair"]].to_numpy().tolist()
    }
    return {
        f"{row.pair.speech.key} {row.pair.claim_key}": row.label
        for row in rows.select_related("pair__speech")
        if (row.reference_id, row.pair_id) in standing
    }
