"""Turning bytes into text."""

import math
import re

from plainly_core.errors import InputError, StrPath

_NARROW = ["utf_8", "cp1252", "utf_16", "utf_32"]  # the last two with a byte-order mark
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_UNDECODED = re.compile("[\udc80-\udcff]")
# What UTF-8, other alphabets and binary data look like when they are read as Windows-1252
_NOT_WESTERN = re.compile("[ÂÃ][\xa0-\xbf]|â€|[À-ÿ]{5}|[\x01-\x08\x0e-\x19]")


def encoding_of(sample: bytes) -> str:
    """A codec that leaves any byte-order mark in the text, so that writing the text gives the same bytes."""
    from charset_normalizer import from_bytes

    # Any few bytes are also some Chinese in UTF-16, but English in it is half zeros.
    allowed = _WIDE if 5 * sample.count(0) > len(sample) else _NARROW
    matches = from_bytes(sample, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    best = min(matches, key=lambda match: (not match.bom, match.encoding == "cp1252"), default=None)
    found = best.encoding if best else "utf_8"
    if found in ("utf_16", "utf_32"):
        return found + ("_le" if sample.startswith(b"\xff") else "_be")
    return found


def check_decoded(line: str, encoding: str, path: StrPath, number: int) -> None:
    """`line` was decoded with "surrogateescape"."""
    if "\0" in line:
        raise InputError(path, "this is binary data, not text. Save it as UTF-8 text", number)
    if not line.isascii() and (_UNDECODED.search(line) or (encoding == "cp1252" and _NOT_WESTERN.search(line))):
        cause = "this file mixes encodings, or is neither UTF-8 nor Windows-1252 text. Save it as UTF-8"
        raise InputError(path, cause, number)
