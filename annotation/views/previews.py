"""For a form whose effect depends on what is typed: it is shown first, and then confirmed."""

import hashlib
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from annotation.planning.effects import Effect


class Preview:
    """parts/preview.html shows it. Its button carries the values whose effect was shown."""

    def __init__(self, request: HttpRequest) -> None:
        self._confirmed = request.POST.get("confirmed")
        self.effect: Effect | None = None
        self.token = ""

    def confirm(self, act: Callable[..., Effect], **values: Any) -> Effect | None:
        """Act if these are the values that were confirmed. Otherwise only try them."""
        self.token = hashlib.sha256(repr(sorted(values.items())).encode()).hexdigest()
        if self._confirmed == self.token:
            return act(**values)
        self.effect = act(**values, dry_run=True)
        return None
