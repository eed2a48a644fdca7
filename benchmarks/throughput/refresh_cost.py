"""What a refresh costs beside that of an earlier release, on the same data and in the same run.

The release makes the data, so the exports also show whether its data folder opens whole.
"""

import argparse
import filecmp
import json
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks.throughput import campaigns
from benchmarks.throughput.released import RELEASE, released_code, site_of
from tests.support.servers import create_database, private_postgresql
from tests.support.site import Site

TURNS = 5
TABLES = ["labels.csv", "answers.csv", "annotators.csv", "speeches.csv"]

# Each side defines what its worker does about a stale project, and how far that is to a verdict.
RELEASED = """
from labeljury.freshness import freshness_of
from labeljury.refresh import refresh
def catch_up(project):
    if freshness_of(project).is_stale:
        refresh(project)
reach_verdict = catch_up
"""
CURRENT = """
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
def catch_up(project):
    if is_stale(project):
        refresh(project)
def reach_verdict(project):
    if is_stale(project):
        refresh(project, stages=URGENT)
"""
PROBE = """
import json, os, time
from django.core.management import call_command
from django.test import Client
from annotation.models import Project

def timed(step):
    project = Project.objects.get()
    wall, cpu = time.perf_counter(), time.process_time()
    step(project)
    return time.perf_counter() - wall, time.process_time() - cpu

def judge():
    headers = {"Authorization": f"Bearer {os.environ['TOKEN']}", "Host": "localhost"}
    def post(path, **body):
        return Client().post(f"/api/v1/{path}/", body, "application/json", headers=headers).json()
    unit = post("projects/size/next")["assignment"]
    post(f"assignments/{unit['id']}/submit", answers={c["key"]: "explicit" for c in unit["claims"]})

def units_scored():
    return Project.objects.get().members.get(name="new").scores.get().units

judge()
figures = {"refresh": timed(catch_up)[0]}
before = units_scored()
judge()
figures["verdict"] = timed(reach_verdict)[0]
assert units_scored() == before + 1
timed(catch_up)
with open("guidelines.md", "w") as file:
    file.write(f"Version of {time.time()}.")
call_command("project", "guidelines", "size", "guidelines.md")
figures["guidelines"] = timed(catch_up)[1]
print(json.dumps(figures))
"""


def both_sides(release: Path, folder: Path, times: int, port: int | None) -> dict[str, Site]:
    """Two sites with the same campaign, which neither has refreshed yet."""
    folder.mkdir()
    url = create_database(port, f"released_{times}") if port else ""
    old = site_of(release, folder / "released", DATABASE_URL=url)
    size = {"speeches": times * campaigns.PAPER_SPEECHES, "claims": campaigns.PAPER_CLAIMS}
    old.run("migrate")
    old.run("project", "create", "size", "min_units=10000", "min_seconds=0")
    old.run("load", "size", *campaigns.files_for(old.folder, **size, tests=8))
    old.run("batch", "open", "size", "first")
    campaigns.fill(old, "size")
    old.run("batch", "open", "size", "more", "--all-pairs", "--sample", 5)
    token = old.tokens("size", "new")["new"]
    campaigns.analyze(old)
    url = create_database(port, template=f"released_{times}") if port else ""
    new = site_of(campaigns.REPOSITORY, folder / "current", DATABASE_URL=url)
    shutil.copytree(old.folder / "data", new.folder / "data")
    new.run("migrate")
    old.environment["TOKEN"] = new.environment["TOKEN"] = token
    return {RELEASE: old, "now": new}


def compare(name: str, figures: dict[str, float], unit: str) -> None:
    then, now = figures[RELEASE], figures["now"]
    print(f"{name}: {now:,.3f} {unit}, against {then:,.3f}: {now / then:.1%}", flush=True)


def first_refresh(sites: dict[str, Site]) -> None:
    runs = {side: campaigns.measured(site, "refresh", "size") for side, site in sites.items()}
    compare("  The first `labeljury refresh`", {side: run[0] for side, run in runs.items()}, "s")
    compare("  Its peak memory", {side: run[1] for side, run in runs.items()}, "MB")
    for site in sites.values():
        site.run("export", "size", "export")
    folders = [site.folder / "export" for site in sites.values()]
    same, _, _ = filecmp.cmpfiles(*folders, TABLES, shallow=False)
    print(f"  Exported tables that are equal, byte for byte: {len(same)} of {len(TABLES)}")


def news(sites: dict[str, Site]) -> None:
    turns: dict[str, list[dict[str, float]]] = {side: [] for side in sites}
    for _ in range(TURNS):
        for side, site in sites.items():
            code = (RELEASED if side == RELEASE else CURRENT) + PROBE
            printed = site.run("shell", "-c", f"exec({code!r}, {{}})").stdout
            turns[side].append(json.loads(printed.splitlines()[-1]))
    for name, key, unit in (
        ("  A new judgment's verdict", "verdict", "s"),
        ("  A full refresh", "refresh", "s"),
        ("  An edit of the guidelines", "guidelines", "s of CPU"),
    ):
        compare(name, {side: median(turn[key] for turn in turns[side]) for side in sites}, unit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--paper-size-only", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        port = stack.enter_context(private_postgresql()) if options.postgresql else None
        release = released_code(folder)
        print("At the paper's size")
        sites = both_sides(release, folder / "1", 1, port)
        first_refresh(sites)
        news(sites)
        if not options.paper_size_only:
            print("At ten times that size")
            first_refresh(both_sides(release, folder / "10", 10, port))


if __name__ == "__main__":
    main()
