"""Fills a labeljury site for the benchmarks, through its own commands where that is quick."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.throughput.driver import speech_and_claims
from tests.support.csv_files import write_csv
from tests.support.servers import create_database, private_redis
from tests.support.site import Site

PAPER_SPEECHES, PAPER_CLAIMS, PAPER_QUOTA = 1127, 66, 7
REPOSITORY = Path(__file__).parents[2]


@contextmanager
def new_site(folder: Path, postgresql_port: int | None) -> Iterator[Site]:
    """With a port, on PostgreSQL and Redis; otherwise in the embedded mode."""
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        settings = {"TRUSTED_PROXIES": "127.0.0.1"}
        if postgresql_port:
            settings["DATABASE_URL"] = create_database(postgresql_port)
            settings["REDIS_URL"] = stack.enter_context(private_redis())
        site = Site(folder, **settings)
        site.environment["PYTHONPATH"] = str(REPOSITORY)
        site.run("migrate")
        yield site


@contextmanager
def serving(site: Site, *, workers: int = 2) -> Iterator[int]:
    """Web processes and the background work. Yields the port."""
    with ExitStack() as stack:
        if "LABELJURY_REDIS_URL" in site.environment:
            stack.enter_context(site.start("worker", log=site.folder / "worker.log"))
        url, _ = stack.enter_context(site.serving("--workers", workers))
        yield urlsplit(url).port or 80


def files_for(folder: Path, *, speeches: int, claims: int, tests: int) -> list[str]:
    """The arguments of `load`. Half of the tests are mentioned."""
    content = [speech_and_claims(number, claims + tests) for number in range(speeches)]
    numbered = list(enumerate(content))
    tables = {
        "speeches": (
            "speech_id,topic,text",
            ((s, f"Topic {s // 4}", text) for s, (text, _) in numbered),
        ),
        "claims": (
            "speech_id,claim",
            ((s, claim) for s, (_, of) in numbered for claim in of[tests:]),
        ),
        "tests": (
            "speech_id,claim,answer",
            (
                (s, of[n], "no_mention" if n % 2 else "mentioned")
                for s, (_, of) in numbered
                for n in range(tests)
            ),
        ),
    }
    return [
        f"--{name}={write_csv(folder / f'{name}.csv', header, *rows)}"
        for name, (header, rows) in tables.items()
    ]


def open_campaign(site: Site, slug: str, *, speeches: int, claims: int, quota: int) -> None:
    """Every unit has two hidden tests. Levels are computed, but nobody is ever past `pending`."""
    tests = 2 * -(-claims // 18)
    site.run("project", "create", slug, "min_units=10000", "min_seconds=0")
    site.run("load", slug, *files_for(site.folder, speeches=speeches, claims=claims, tests=tests))
    site.run("batch", "open", slug, "first", "--judgments", quota)


def fill(site: Site, slug: str) -> None:
    """Complete the batch with the judgments of a simulated crowd, stored directly."""
    site.run("shell", "-c", f"from benchmarks.filling import fill; fill({slug!r})")


def links(site: Site, slug: str, names: Iterable[str]) -> list[str]:
    return site.run("member", "add", slug, *names).stdout.split()[1::2]


def analyze(site: Site) -> None:
    """What autovacuum would have done by the time that annotators came."""
    code = "from django.db import connection; connection.cursor().execute('ANALYZE')"
    if "LABELJURY_DATABASE_URL" in site.environment:
        site.run("shell", "-c", code)


def measured(site: Site, *arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a command, its start included. Linux only."""
    # A child's peak includes its parent's size at the fork, so a small process stands between.
    watcher = Site(site.folder, program=[sys.executable, "-c", WATCHER, *site.program])
    watcher.environment = site.environment
    seconds, megabytes = watcher.run(*arguments).stdout.split()[-2:]
    return float(seconds), float(megabytes)


WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
