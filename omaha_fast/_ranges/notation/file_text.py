"""Text that came from a range file."""

NOTATIONS = ("generic", "monker")


class FileText(str):
    """The text of a range file, which `Range` reads by the rules for files."""

    path: str
    notation: str
    __eq__, __hash__ = object.__eq__, object.__hash__  # equal text may have another meaning

    def __new__(cls, text: str, path: str, notation: str) -> "FileText":
        made = super().__new__(cls, text)
        made.path, made.notation = path, notation
        return made
