"""What it costs a cycle to notice a dead connection: our check against `CONN_HEALTH_CHECKS`.

Run it with --postgresql, on Linux. Cycles go through Django's real handler, with each check in
turn, and the CPU time is that of this process and of its PostgreSQL backend together.
"""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_started
from django.db import connection
from django.test import RequestFactory

from benchmarks.scratch import scratch_site
from labeljury.runtime.connections import drop_closed_connection

ROUNDS = 1000
OURS, DJANGOS = CHECKS = ("drop_closed_connection", "CONN_HEALTH_CHECKS")


def build() -> Callable[[], None]:
    """Return a function that takes and submits a unit of 20 claims through the API."""
    # Models can be imported only once `scratch_site` has set Django up.
    from annotation.models import Pair, Speech
    from annotation.people.accounts import issue_token
    from annotation.people.members import add_members
    from annotation.planning.batch_plans import BatchRequest
    from annotation.planning.batches import open_batch
    from labeljury.projects.lifecycle import create_project

    project = create_project(slug="zoo", settings={"hidden_tests": "0", "min_seconds": "0"})
    speeches = Speech.objects.bulk_create(
        Speech(project=project, key=str(number), topic="T", text="Seven words. " * 350)
        for number in range(ROUNDS * len(CHECKS))
    )
    Pair.objects.bulk_create(
        Pair(speech=speech, claim_key=str(number), claim=f"Claim {number}.")
        for speech in speeches
        for number in range(20)
    )
    open_batch(project=project, request=BatchRequest(name="first"))
    [member] = add_members(project=project, names=["ana"])
    token = issue_token(account=member.account, name="benchmark")
    connection.cursor().execute("ANALYZE")
    handler = WSGIHandler()
    requests = RequestFactory(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})

    def post(path: str, **body: Any) -> Any:
        environ = requests.post(f"/api/v1/{path}", body, "application/json").environ
        reply = handler(environ, lambda status, headers: None)
        reply.close()
        assert reply.status_code < 300, reply.content
        return json.loads(reply.content)

    def cycle() -> None:
        unit = post("projects/zoo/next/")["assignment"]
        answers = {claim["key"]: "explicit" for claim in unit["claims"]}
        post(f"assignments/{unit['id']}/submit/", answers=answers)

    return cycle


def use(check: str) -> None:
    connection.health_check_enabled = check == DJANGOS
    if check == OURS:
        request_started.connect(drop_closed_connection)
    else:
        request_started.disconnect(drop_closed_connection)


def cpu_seconds() -> float:
    backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return time.process_time() + int(backend.read_text().split()[0]) / 1e9


def main() -> None:
    assert connection.vendor == "postgresql", "SQLite needs no check. Give --postgresql."
    cycle = build()
    costs: dict[str, list[float]] = {check: [] for check in CHECKS}
    for number in range(ROUNDS):
        for check in CHECKS if number % 2 else reversed(CHECKS):
            use(check)
            started = cpu_seconds()
            cycle()
            costs[check].append((cpu_seconds() - started) * 1000)
    for check, milliseconds in costs.items():
        print(f"{check}: {statistics.median(milliseconds):.2f} ms of CPU time a cycle")
    extra = [theirs - ours for ours, theirs in zip(costs[OURS], costs[DJANGOS], strict=True)]
    print(f"Django's costs {statistics.median(extra):.2f} ms more, by the median of the rounds")


if __name__ == "__main__":
    with scratch_site(__doc__):
        main()
