"""Sets small projects up through the command line."""

from tests.support.campaign import TOPIC
from tests.support.csv_files import write_csv
from tests.support.servers import create_database
from tests.support.site import Site


def site_on_postgresql(folder, port, **settings):
    site = Site(folder, DATABASE_URL=create_database(port), **settings)
    site.run("migrate")
    return site


def open_project(site, slug, *settings, speeches=1, claims=3, batch=()):
    """One unit a speech. Claim N of speech S reads "Claim N of sS."; two tests come with them."""
    keys = [f"s{number}" for number in range(speeches)]
    tables = {
        "speeches": ("speech_id,topic,text", [(key, TOPIC, f"Text of {key}.") for key in keys]),
        "claims": (
            "speech_id,claim",
            [(key, f"Claim {number} of {key}.") for key in keys for number in range(claims)],
        ),
        "tests": (
            "speech_id,claim,answer",
            [
                (key, *test)
                for key in keys
                for test in (("Said.", "mentioned"), ("Unsaid.", "no_mention"))
            ],
        ),
    }
    files = [
        f"--{name}={write_csv(site.folder / f'{slug}-{name}.csv', header, *rows)}"
        for name, (header, rows) in tables.items()
    ]
    site.run("project", "create", slug, *settings)
    site.run("load", slug, *files)
    site.run("batch", "open", slug, "first", *batch)
