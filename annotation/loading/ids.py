"""The ids of speeches and claims that came without one. They are stored, so never change them."""

import hashlib
import unicodedata

from annotation.models import Speech


class DerivedKey(str):
    """A speech's id that no file gave. It stands for any speech that has the text."""

    __slots__ = ()


def derived_claim_key(claim_fingerprint: str) -> str:
    return f"c-{claim_fingerprint[:12]}"


def derived_speech_key(*texts: str) -> DerivedKey:
    """Equal for texts that differ only in spacing, or in how their accents are composed."""
    plain = "\n".join(" ".join(unicodedata.normalize("NFC", text).split()) for text in texts)
    return DerivedKey(f"s-{hashlib.sha256(plain.encode()).hexdigest()[:12]}")


def has_derived_key(speech: Speech) -> bool:
    whole = derived_speech_key(speech.text, speech.topic, speech.context)
    return speech.key in (derived_speech_key(speech.text), whole)
