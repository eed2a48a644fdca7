import io

import pytest
from django.core.management import call_command


@pytest.fixture
def zoo(campaign):
    return campaign(speeches=0)


@pytest.fixture
def run_load(tmp_path):
    """Runs the command on the zoo with files of this content, and returns what it printed."""

    def run(*options, **files):
        for kind, content in files.items():
            path = tmp_path / f"{kind}.{'jsonl' if content.startswith('{') else 'csv'}"
            path.write_text(content, encoding="utf-8", newline="")
            options += (f"--{kind}", str(path))
        options += ("--audience", "crowd") if "votes" in files else ()
        output = io.StringIO()
        call_command("load", "zoo", *options, stdout=output, stderr=output)
        return output.getvalue()

    return run
