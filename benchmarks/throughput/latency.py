"""What annotators feel: during a refresh, beside slow downloads, and as their number grows."""

import argparse
import random
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urljoin

from benchmarks.throughput import campaigns
from benchmarks.throughput.annotators import LABELS, ApiAnnotator, signed_in
from benchmarks.throughput.driver import ANNOTATORS, CLAIMS, Client, Timings, after, repeat
from tests.support.downloads import UNBUFFERABLE_BYTES, slow_downloads, write_noise
from tests.support.servers import private_postgresql, wait_until
from tests.support.site import Site

PAUSE_SECONDS, SLOW_DOWNLOADS = 1.5, 50
AUDIO_BYTES = 4_000_000  # Four minutes of mp3.
# A person takes four minutes for a unit, and the page saves each answer.
UNIT_SECONDS = 240
COMFORTABLE_MS = 500
CROWDS = (1000, 2000, 2500, 3000, 3500, 4000)


def prepare(site: Site) -> None:
    campaigns.open_campaign(site, "work", speeches=1000, claims=CLAIMS - 2, quota=50)
    write_noise(site.folder / "audio" / "0.wav", AUDIO_BYTES)
    write_noise(site.folder / "audio" / "1.wav", UNBUFFERABLE_BYTES)
    site.run("load", "work", "--audio", site.folder / "audio")
    size = {"speeches": campaigns.PAPER_SPEECHES, "claims": campaigns.PAPER_CLAIMS}
    campaigns.open_campaign(site, "paper", **size, quota=campaigns.PAPER_QUOTA)
    campaigns.fill(site, "paper")
    site.run("refresh", "paper")
    campaigns.analyze(site)


def page_weight(client: Client) -> int:
    """The annotation page with its styles, images and modules, uncompressed."""
    pending = [client.send("POST", "/projects/work/work/", form={}).headers["Location"]]
    sizes: dict[str, int] = {}
    while pending:
        if (path := pending.pop()) not in sizes:
            body = client.send("GET", path).body
            sizes[path] = len(body)
            named = re.findall(r'"(/static/[^"]+|\./[\w-]+\.js)"', body.decode())
            pending += [urljoin(path, name) for name in named]
    return sum(sizes.values())


def between_and_during_refreshes(
    site: Site, cycles: list[Callable[[], None]]
) -> tuple[Timings, Timings]:
    """By turns, so that a busy spell of the machine falls on both.

    The server's own workers refresh the paper's campaign. A new method makes them rewrite labels.
    """
    running = (
        "SELECT 1 FROM annotation_job job JOIN annotation_project project "
        "ON project.id = project_id WHERE slug = 'paper' AND state = 'running'"
    )

    def watch(ended: threading.Event) -> None:
        with closing(site.connect()) as database:
            wait_until(lambda: not database.execute(running).fetchall(), what="its end")
        ended.set()

    between = during = Timings([], 0)
    for method in ("majority", "auto") * 6:
        between += repeat(cycles, until=after(6), pause=PAUSE_SECONDS)
        site.run("project", "set", "paper", f"method={method}")
        wait_until(lambda: site.query(running), what="the refresh", seconds=300)
        threading.Thread(target=watch, args=[ended := threading.Event()]).start()
        during += repeat(cycles, until=ended.is_set, pause=PAUSE_SECONDS)
    return between, during


def steps_of(annotator: ApiAnnotator, audio: str) -> Iterator[object]:
    """One request at a time, for ever: take a unit, get its audio, save each answer, submit."""
    while True:
        yield (unit := annotator.take())
        yield annotator.client.send("GET", audio)
        answers = {}
        for revision, claim in enumerate(unit["claims"], start=1):
            answers[claim["key"]] = random.choice(LABELS)
            draft = {"answers": answers, "revision": revision, "active_seconds": revision}
            yield annotator.client.send(
                "PUT", f"/api/v1/assignments/{unit['id']}/draft/", data=draft
            )
        yield annotator.submit(unit)


def at_human_pace(annotators: list[ApiAnnotator], audio: str) -> None:
    """The clients hurry, so that together they make the requests of a larger crowd."""
    people = [steps_of(annotator, audio) for annotator in annotators]
    for steps in people:
        for _ in range(random.randrange(CLAIMS + 3)):
            next(steps)
    for crowd in CROWDS:
        wanted = crowd * (CLAIMS + 3) / UNIT_SECONDS
        requests = [steps.__next__ for steps in people]
        timings = repeat(requests, until=after(20), pause=len(people) / wanted)
        reached = timings.per_second * UNIT_SECONDS / (CLAIMS + 3)
        print(
            f"  the requests of {reached:,.0f} annotators: p95 {timings.p95_ms:.0f} ms", flush=True
        )
        if timings.p95_ms > COMFORTABLE_MS:
            return


def measure(site: Site) -> None:
    prepare(site)
    tokens = [*site.tokens("work", *(f"annotator{number}" for number in range(200))).values()]
    [link] = campaigns.links(site, "work", ["visitor"])
    with campaigns.serving(site) as port:
        annotators = [ApiAnnotator(port, "work", token) for token in tokens]
        audio = annotators[0].take()["audio_url"]
        annotators[0].cycle()
        long_audio = annotators[0].take()["audio_url"]
        print(f"  the annotation page: {page_weight(signed_in(port, link)) / 1000:.0f} KB")
        cycles = [annotator.cycle for annotator in annotators[:ANNOTATORS]]
        repeat(cycles, until=after(5))
        time.sleep(15)
        calm, refreshing = between_and_during_refreshes(site, cycles)
        print(f"  a cycle: p95 {calm.p95_ms:.0f} ms, of {len(calm.seconds)}")

        def compare(name: str, timings: Timings) -> None:
            print(f"  {name}: {timings.p95_ms:.0f} ms, {timings.p95_ms / calm.p95_ms:.2f} times")

        compare("during a refresh", refreshing)
        with slow_downloads(port, long_audio, token=tokens[0], count=SLOW_DOWNLOADS):
            compare("beside slow downloads", repeat(cycles, until=after(20), pause=PAUSE_SECONDS))
        at_human_pace(annotators, audio)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    on_postgresql = parser.parse_args().postgresql
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        port = stack.enter_context(private_postgresql()) if on_postgresql else None
        print("PostgreSQL and Celery" if port else "SQLite, embedded")
        measure(stack.enter_context(campaigns.new_site(folder, port)))


if __name__ == "__main__":
    main()
