"""Tell how a user's text was saved."""

# Left free to choose, detectors take Western names for other scripts.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def encoding_of(sample: bytes) -> str:
    """The codec that reads `sample`, which must not end inside a character.

    If none does it is "utf_8", so that decoding finds the bad byte. That codec leaves a
    byte-order mark in the text.
    """
    from charset_normalizer import from_bytes

    # The library prefers what looks like prose, and so misreads UTF-8's "€5" and "A♠K♠".
    # Of the readings that it finds, the right one for cards is the nearest to ASCII.
    readings = from_bytes(sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    best = max(readings, key=_plainness, default=None)
    return best.encoding if best is not None and _plainness(best) > 0 else "utf_8"


def _plainness(reading: object) -> float:
    text = str(reading)
    return (len(text.encode("ascii", "ignore")) - 3 * text.count("\0")) / (len(text) + 1)
