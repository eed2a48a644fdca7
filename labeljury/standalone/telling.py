"""Where the Python functions' messages go, unless the caller takes them."""

import sys
import warnings

from annotation.wording import on_one_line


def warn_the_caller(message: str) -> None:
    warnings.warn(message, stacklevel=3)


def print_note(message: str) -> None:
    """Standard output may be carrying the caller's results."""
    print(on_one_line(message), file=sys.stderr)
