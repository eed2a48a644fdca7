"""Fuzzes the API with schemathesis, as an annotator and as an admin of a filled project.

Each operation gets seeded requests that fit its schema and that break it, and a sound request with
each field in turn set to awkward values. A server error, a reply that breaks the schema or a failed
background job is a fault.

The server is on loopback. Its project has no Prolific token, the operation that sets one is left
out, and Prolific's address is that of a local mock.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from benchmarks.scratch import scratch_site
from tests.support.prolific import mock_prolific
from tests.support.servers import free_port, wait_until
from tests.support.site import Site

SEED, EXAMPLES = 8, 4
LEFT_OUT = "PUT /api/v1/projects/{slug}/studies/token/"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# Random data seldom hits what a database cannot hold.
TEXTS = ["a\0b", "x" * 3000, "9" * 30, "9999999999999.99", "NaN", "9999-12-31T23:59:59-23:00"]
NUMBERS = [0, 2**31 - 1, 2**63, 1e300, 10**400]
AWKWARD: dict[str, list[Any]] = {
    "boolean": [True, None],
    "integer": NUMBERS,
    "number": [*NUMBERS, "NaN"],
    "string": [*TEXTS, None],
    "array": [["a\0b"], [2**63], [None], []],
    "object": [{"a\0b": "a\0b"}, {"a\0b": "1"}, {"a": [2**63]}, {"a": None}],
}


class Fuzzer:
    def __init__(self, url: str, subject: Any) -> None:
        self.url, self.subject = url, subject
        self.session = requests.Session()
        self.session.trust_env = False  # No proxy.
        self.schema = self.session.get(f"{url}/api/v1/schema/?format=json", timeout=120).json()
        self.statuses: Counter[int] = Counter()
        self.faults: set[str] = set()
        self.accepted: set[str] = set()

    def operations(self) -> list[Any]:
        found = schemathesis.openapi.from_dict(self.schema).get_all_operations()
        return [each.ok() for each in found if each.ok().label != LEFT_OUT]

    def fuzz(self, operation: Any, role: str) -> None:
        body = self.fields(operation)
        if self.send(operation, role, changes={}) in (403, 404) and role != "admin":
            return
        for name, kind in body.items():
            for value in AWKWARD[kind]:
                self.send(operation, role, changes={name: value})
        for parameter in operation.query:
            # Every list is paged by the same code, so one is enough.
            is_tried = parameter.name.startswith("page") and not operation.path.endswith("/log/")
            for text in () if is_tried else TEXTS:
                self.send(operation, role, changes={}, query={parameter.name: text})
        for parameter in operation.path_parameters:
            for text in ("a\0b", "9" * 30) if parameter.name != "slug" else ():
                self.send(operation, role, changes={}, path={parameter.name: text})
        for mode in GenerationMode if body or len(operation.query) else ():
            for case in generated(operation, mode, self.subject.path(operation.path)):
                self.check(case, role)

    def fields(self, operation: Any) -> dict[str, str]:
        """The type of each field of a JSON body."""
        properties = self.body_schema(operation).get("properties", {})
        return {name: field.get("type", "string") for name, field in properties.items()}

    def body_schema(self, operation: Any) -> dict[str, Any]:
        content = operation.definition.raw.get("requestBody", {}).get("content", {})
        if "application/json" not in content:
            return {}
        name = content["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return self.schema["components"]["schemas"][name]

    def send(
        self, operation: Any, role: str, *, changes: Any, path: Any = None, **parts: Any
    ) -> int:
        """A sound request, but for the changes."""
        values = self.subject.path(operation.path) | (path or {})
        if schema := self.body_schema(operation):
            body = self.subject.body(operation.path, schema) | changes
            parts |= {"body": body, "media_type": "application/json"}
        return self.check(operation.Case(path_parameters=values, **parts), role)

    def check(self, case: Any, role: str) -> int:
        reply = case.call(
            base_url=self.url,
            session=self.session,
            headers={"Authorization": f"Bearer {self.subject.tokens[role]}"},
            allow_redirects=False,
            timeout=120,
        )
        self.statuses[reply.status_code // 100] += 1
        if reply.status_code < 300:
            self.accepted.add(case.operation.label)
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as group:
            failure = group.exceptions[0]
            sent = f"{reply.request.path_url[:150]} {str(reply.request.body or '')[-150:]}"
            kind = f"{reply.status_code} {failure.title}"
            self.fault(f"{case.operation.label}: {kind}", f"{sent} {failure.message[:200]}")
        return reply.status_code

    def fault(self, kind: str, example: str) -> None:
        if kind not in self.faults:
            self.faults.add(kind)
            print(f"{kind}\n    {example!r}", flush=True)


def generated(operation: Any, mode: GenerationMode, path: dict[str, Any]) -> list[Any]:
    cases = []

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode, path_parameters=path))
    def collect(case: Any) -> None:
        cases.append(case)

    try:
        collect()
    except Unsatisfiable:
        print(f"No {mode.value} request can be made for {operation.label}", file=sys.stderr)
    return cases


def in_order(operations: list[Any]) -> Iterator[tuple[Any, str]]:
    """What takes things away comes last. Then all is read again, with whatever was stored."""
    reads = [each for each in operations if each.method.upper() == "GET"]
    writes = [each for each in operations if each.method.upper() != "GET"]
    writes.sort(key=lambda each: bool(re.search("DELETE|PATCH|erase|retire|/end/", each.label)))
    writes.sort(key=lambda each: "/archive/" in each.label)  # After it, the rest would be refused.
    for role in ("annotator", "admin"):
        yield from ((operation, role) for operation in [*reads, *writes])


def run(url: str, subject: Any) -> int:
    from annotation.models import Job, ProlificToken

    fuzzer = Fuzzer(url, subject)
    operations = fuzzer.operations()
    for operation, role in in_order(operations):
        print(f"As {role}: {operation.label}", file=sys.stderr)
        fuzzer.fuzz(operation, role)
    for operation in operations:
        if operation.method.upper() == "GET":
            fuzzer.send(operation, "admin", changes={})
    busy = Job.objects.exclude(state__in=[Job.State.DONE, Job.State.FAILED])
    wait_until(lambda: not busy.filter(error="").exists(), what="the jobs", seconds=300)
    for job in Job.objects.exclude(error=""):
        fuzzer.fault(f"The job {job.kind} failed", job.error)
    assert not ProlificToken.objects.exists()

    for label in sorted({each.label for each in operations} - fuzzer.accepted):
        print(f"Never accepted: {label}")
    replies = ", ".join(f"{n:,} {first}xx" for first, n in sorted(fuzzer.statuses.items()))
    print(f"{len(operations)} operations, {fuzzer.statuses.total():,} requests ({replies})")
    print(f"{len(fuzzer.faults)} faults")
    return len(fuzzer.faults)


def main() -> None:
    with scratch_site(__doc__), mock_prolific() as prolific, tempfile.TemporaryDirectory() as logs:
        # Models can be imported only once `scratch_site` has set Django up.
        from benchmarks.api_fuzz_subject import Subject

        subject = Subject()
        shared = {name: os.environ[f"LABELJURY_{name}"] for name in ("DATA_DIR", "DATABASE_URL")}
        port, log = free_port(), Path(logs, "serve.log")
        with Site(logs, **shared, **prolific.settings).start("serve", "--port", port, log=log):
            try:
                wait_until(lambda: "running at" in log.read_text(), what="the server", seconds=300)
                faults = run(f"http://127.0.0.1:{port}", subject)
            finally:
                print(log.read_text(), file=sys.stderr)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
