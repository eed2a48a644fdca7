"""Cycles, export and refresh beside Label Studio, on one private PostgreSQL server.

Install the peer first: uv venv -p 3.12 PEER && uv pip install -p PEER label-studio==1.23.2 gunicorn
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from pathlib import Path
from statistics import fmean

import psycopg

from benchmarks.throughput import campaigns
from benchmarks.throughput.annotators import ApiAnnotator, page_annotator, signed_in
from benchmarks.throughput.driver import ANNOTATORS, CLAIMS, QUOTA, UNITS, Timings, after, repeat
from benchmarks.throughput.label_studio import LabelStudio
from tests.support.servers import postgresql_url, private_postgresql
from tests.support.site import Site

ROUNDS, SECONDS, REST_SECONDS = 3, 12, 8
NAMES = [f"annotator{number}" for number in range(ANNOTATORS)]
SIZE = {"speeches": UNITS, "claims": CLAIMS - 2, "quota": QUOTA}
DROP_PAPERS_LABELS = (
    "DELETE FROM aggregation_label USING annotation_project project "
    "WHERE project.id = project_id AND slug = 'paper'"
)


def compare_cycles(site: Site, peer: LabelStudio) -> None:
    campaigns.open_campaign(site, "cycles", **SIZE)
    campaigns.analyze(site)
    tokens = site.tokens("cycles", *NAMES).values()
    links = campaigns.links(site, "cycles", (f"{name}p" for name in NAMES))
    with campaigns.serving(site) as port:
        crowds: dict[str, list[Callable[[], object]]] = {
            "Label Studio": [peer.annotator(name) for name in NAMES],
            "labeljury's API": [ApiAnnotator(port, "cycles", token).cycle for token in tokens],
            "labeljury's pages": [
                page_annotator(signed_in(port, link), "cycles") for link in links
            ],
        }
        for crowd in crowds.values():
            repeat(crowd, until=after(3))
        rounds: dict[str, list[Timings]] = {name: [] for name in crowds}
        # By turns, so that a busy spell of the machine falls on all of them.
        for name in [*crowds] * ROUNDS:
            time.sleep(REST_SECONDS)  # For the refresh that follows labeljury's work to end.
            rounds[name].append(repeat(crowds[name], until=after(SECONDS)))
    totals = {name: reduce(add, timings) for name, timings in rounds.items()}
    for name, total in totals.items():
        each = ", ".join(f"{timings.per_second:.1f}" for timings in rounds[name])
        ratio = total.per_second / totals["Label Studio"].per_second
        print(f"{name}: {total.per_second:.1f} cycles a second ({each}), {ratio:.1f} times")


def compare_jobs(site: Site, peer: LabelStudio) -> None:
    campaigns.open_campaign(site, "export", **SIZE)
    campaigns.open_campaign(
        site,
        "paper",
        speeches=campaigns.PAPER_SPEECHES,
        claims=campaigns.PAPER_CLAIMS,
        quota=campaigns.PAPER_QUOTA,
    )
    for slug in ("export", "paper"):
        campaigns.fill(site, slug)
    campaigns.analyze(site)
    site.run("refresh", "export")
    theirs, exports, first_refreshes, refreshes = [], [], [], []
    for _ in range(ROUNDS):
        theirs.append(peer.export_seconds())
        exports.append(campaigns.measured(site, "export", "export", site.folder / "export"))
        first_refreshes.append(campaigns.measured(site, "refresh", "paper"))
        refreshes.append(campaigns.measured(site, "refresh", "paper"))
        with site.connect() as database:
            database.execute(DROP_PAPERS_LABELS)
    print(f"Label Studio exports {UNITS * QUOTA:,} judgments as CSV in {summary(theirs)}")
    jobs = {
        "exports as many": exports,
        "refreshes the paper's campaign, storing every label": first_refreshes,
        "refreshes it again": refreshes,
    }
    for name, runs in jobs.items():
        seconds, megabytes = zip(*runs, strict=True)
        ratio = fmean(theirs) / fmean(seconds)
        print(f"labeljury {name} in {summary(seconds)}, {max(megabytes):.0f} MB: {ratio:.1f} times")


def summary(seconds: Sequence[float]) -> str:
    return f"{fmean(seconds):.1f} s ({', '.join(f'{each:.1f}' for each in seconds)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", metavar="PEER", type=Path, help="Label Studio's environment")
    venv = parser.parse_args().peer.resolve()
    with tempfile.TemporaryDirectory() as folder, private_postgresql() as port:
        peer = LabelStudio(venv, Path(folder), port)
        with peer.serving(), campaigns.new_site(Path(folder, "ours"), port) as site:
            with psycopg.connect(postgresql_url(port, "peer"), autocommit=True) as database:
                database.execute("ANALYZE")
                compare_cycles(site, peer)
                peer.fill()
                database.execute("ANALYZE")
            compare_jobs(site, peer)


if __name__ == "__main__":
    main()
