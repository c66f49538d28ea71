"""Keep users' text from acting on a terminal, or from breaking HTML or an SVG."""


def printable(text: str) -> str:
    """The text on one line, with each control or invisible character spelt as Python would."""
    if text.isprintable():
        return text
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def printable_lines(message: str) -> str:
    return "\n".join(map(printable, message.split("\n")))
