"""One format for every log line, which keeps secrets out whichever library wrote it."""

import copy
import logging
import re

from annotation.db.outages import outage_behind

HIDDEN = "[hidden]"
SECRETS = re.compile(
    r"""(/(?:enter|join)/)[\w-]+     # A sign-in or invitation link.
      | (/mail/(?:confirm|stop)/)[\w.-]+
      | (://[^\s/:@]*:)[^\s/]+(?=@)  # The password in a URL.
      | (Bearer\ )\S+""",
    re.VERBOSE,
)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        if outage := outage_behind(error):
            # Every request fails alike, and their tracebacks would fill what is left of the disk.
            record = copy.copy(record)
            record.exc_info = record.exc_text = None
            text = f"{super().format(record)}. {outage.cause}: {' '.join(str(error).split())}"
        else:
            text = super().format(record)
        return SECRETS.sub(lambda found: found[found.lastindex or 0] + HIDDEN, text)
