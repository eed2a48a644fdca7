"""The names of the paper's labels, which files and released columns go by."""

from typing import Final

EXPLICIT: Final = "explicit"
IMPLICIT: Final = "implicit"
NO_MENTION: Final = "no_mention"
# Explicit or implicit, where the two are not told apart.
MENTIONED: Final = "mentioned"

KEYS: Final = (EXPLICIT, IMPLICIT, NO_MENTION)
# As the paper's own files and Figure Eight spell them.
OTHER_SPELLINGS: Final = {
    "Agree (Explicit)": EXPLICIT,
    "Agree (Implicit)": IMPLICIT,
    "Not mentioned": NO_MENTION,
}
