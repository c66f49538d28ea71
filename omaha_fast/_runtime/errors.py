"""The errors that we raise, and the warnings."""

from .._pickles import public

Row = int | tuple[int, ...] | None


@public
class CardError(ValueError):
    """Cards that are not a legal deal.

    `.row` is the first bad row: an int in a flat batch, a tuple in a deeper one, None for one
    deal. `.cause` is the message without the row.
    """

    def __init__(self, cause: str, row: Row = None) -> None:
        super().__init__(cause, row)
        self.cause = cause
        self.row = row

    def __str__(self) -> str:
        return self.cause if self.row is None else f"row {self.row}: {self.cause}"


@public
class RangeError(ValueError):
    """A range that cannot be read or dealt. `.position` is the offset of the fault in its text."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


@public
class InputWarning(UserWarning):
    """Input that has two readings. The message says which was taken, and how to write either."""


@public
class RangeWarning(InputWarning):
    """A range whose writer may have meant something other than what was read."""


@public
class FileError(ValueError):
    """A file that cannot be scored. The message names the file and, if it applies, the line."""

    def __init__(self, message: str, path: str | None = None) -> None:
        super().__init__(message)
        self.path = path


class OptionError(ValueError):
    """A fault in how a call was made rather than in its data: bad usage, on the command line."""


@public
class TableError(RuntimeError):
    """A lookup table is missing or damaged."""


def as_row(index: tuple[int, ...]) -> Row:
    """An index into a batch, as `CardError.row` gives it."""
    index = tuple(map(int, index))
    return index if len(index) > 1 else index[0] if index else None


def quoted(value: object, limit: int = 60) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    if isinstance(value, str):
        return repr(str(value[:limit])) + ("..." if len(value) > limit else "")
    text = repr(value)
    return text if len(text) <= limit else text[:limit] + "..."
