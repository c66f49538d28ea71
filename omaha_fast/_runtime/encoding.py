"""Turn a user's bytes into text."""

# Left free to choose, detectors take Western names for other scripts.
ENCODINGS = ["ascii", "cp1252", "utf-8", "utf-8-sig"]
ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]


def text_of_file(content: bytes) -> str:
    """A whole file as text, without its byte-order mark. A damaged byte becomes U+FFFD."""
    return content.decode(encoding_of(content), errors="replace")


def encoding_of(sample: bytes) -> str:
    """The codec for text that begins with `sample`. It drops a byte-order mark."""
    import chardet

    found = chardet.detect(
        sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1, compat_names=False
    )["encoding"]
    # Text that begins as ASCII may go on as UTF-8. What is no text is left to its reader to refuse.
    return "utf-8" if found is None or found == "ascii" else found
