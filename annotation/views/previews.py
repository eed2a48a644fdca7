"""For a form whose effect depends on what is typed: it is shown first, and then confirmed."""

import hashlib
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from annotation.planning.effects import Effect
from annotation.views.repeats import note_nothing_done


class Preview:
    """parts/preview.html shows it. Its button carries the values whose effect was shown."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.effect: Effect | None = None
        self.token = ""

    def confirm(self, act: Callable[..., Effect], **values: Any) -> Effect | None:
        """Act if these are the values that were confirmed. Otherwise only try them."""
        self.token = hashlib.sha256(repr(sorted(values.items())).encode()).hexdigest()
        if self._request.POST.get("confirmed") == self.token:
            return act(**values)
        note_nothing_done(self._request)
        self.effect = act(**values, dry_run=True)
        return None
