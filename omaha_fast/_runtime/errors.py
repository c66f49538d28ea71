"""The errors that we raise, and the warnings."""

from .._pickles import public
from .escaping import printable_lines

RowIndex = int | tuple[int, ...] | None


@public
class CardError(ValueError):
    """Cards that are not a legal deal.

    Parameters
    ----------
    cause : str
        What is wrong, without the row. It is kept as `.cause`.
    row : int or tuple of int, optional
        The first bad row, kept as `.row`. It is an int for a flat batch, a tuple for a batch with
        more axes, and None for one deal.

    Examples
    --------
    >>> try:
    ...     of.evaluate(["AsKsQd2c", "AsAsQd2c"], "5s6sTd")
    ... except of.CardError as error:
    ...     print(error.row, error.cause)
    1 As is twice in the hand
    """

    def __init__(self, cause: str, row: RowIndex = None) -> None:
        super().__init__(cause, row)
        self.cause = cause
        self.row = row

    def __str__(self) -> str:
        return printable_lines(self.cause if self.row is None else f"row {self.row}: {self.cause}")


@public
class RangeError(ValueError):
    """A range that cannot be read or dealt.

    Parameters
    ----------
    message : str
        What is wrong.
    position : int, optional
        Where the fault is in the range's text, counting from 0. It is kept as `.position`.

    Examples
    --------
    >>> try:
    ...     of.Range("AA,K?")
    ... except of.RangeError as error:
    ...     print(error.position)
    4
    """

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position

    def __str__(self) -> str:
        return printable_lines(super().__str__())


@public
class InputWarning(UserWarning):
    """A warning about input, which no call gives.

    Input with two readings raises an error, and a hand history that cannot be read is listed in
    `Histories.skipped`. The name is there for warning filters and pickles that mention it.

    Examples
    --------
    >>> issubclass(of.InputWarning, UserWarning)
    True
    """


@public
class RangeWarning(InputWarning):
    """A kind of `InputWarning` that no call gives.

    Range text with two readings raises `RangeError`. The name is there for warning filters and
    pickles that mention it.

    Examples
    --------
    >>> issubclass(of.RangeWarning, of.InputWarning)
    True
    """


@public
class FileError(ValueError):
    """A file that cannot be read, scored or written.

    Parameters
    ----------
    message : str
        What is wrong. It names the file and, if there is one, the line.
    path : str, optional
        The file at fault, kept as `.path`.

    Examples
    --------
    >>> try:
    ...     of.evaluate_file("absent.csv", "scored.csv")
    ... except of.FileError as error:
    ...     print(error.path)
    absent.csv
    """

    def __init__(self, message: str, path: str | None = None) -> None:
        super().__init__(message)
        self.path = path

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class OptionError(ValueError):
    """A fault in how a call was made rather than in its data: bad usage, on the command line."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


@public
class TableError(RuntimeError):
    """A lookup table is missing or damaged.

    The message names the file, and says how to build it again.

    Examples
    --------
    A server can check its install as it starts:

    >>> try:
    ...     score = of.evaluate("AsKsQd2c", "5s6sTdJdQc")
    ... except of.TableError as error:
    ...     raise SystemExit(error)
    """


def as_row(index: tuple[int, ...]) -> RowIndex:
    """An index into a batch, as `CardError.row` gives it."""
    index = tuple(map(int, index))
    return index if len(index) > 1 else index[0] if index else None


def quoted(value: object, limit: int = 60) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    if isinstance(value, str):
        return repr(str(value[:limit])) + ("..." if len(value) > limit else "")
    text = printable_lines(repr(value))
    return text if len(text) <= limit else text[:limit] + "..."
