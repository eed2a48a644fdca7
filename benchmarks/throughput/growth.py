"""Load, refresh and export at the paper's size and at ten times that, each as a whole command."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.throughput import campaigns
from tests.support.servers import private_postgresql
from tests.support.site import Site


def measure(site: Site, times: int) -> dict[str, tuple[float, float]]:
    speeches = times * campaigns.PAPER_SPEECHES
    files = campaigns.files_for(
        site.folder, speeches=speeches, claims=campaigns.PAPER_CLAIMS, tests=8
    )
    site.run("project", "create", "size")
    figures = {"load": campaigns.measured(site, "load", "size", *files)}
    figures["batch open"] = campaigns.measured(site, "batch", "open", "size", "first")
    campaigns.fill(site, "size")
    campaigns.analyze(site)
    export = ("export", "size", site.folder / "export")
    figures["export before a refresh"] = campaigns.measured(site, *export)
    figures["refresh"] = campaigns.measured(site, "refresh", "size")
    campaigns.analyze(site)
    figures["export"] = campaigns.measured(site, *export)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    on_postgresql, sizes = parser.parse_args().postgresql, []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        port = stack.enter_context(private_postgresql()) if on_postgresql else None
        for times in (1, 10):
            with campaigns.new_site(folder / str(times), port) as site:
                sizes.append(measure(site, times))
    for step, (seconds, megabytes) in sizes[0].items():
        more_seconds, more_megabytes = sizes[1][step]
        print(
            f"{step}: {seconds:.1f} s and {megabytes:.0f} MB; at ten times the size, "
            f"{more_seconds / seconds:.1f} times as long and {more_megabytes:.0f} MB"
        )


if __name__ == "__main__":
    main()
