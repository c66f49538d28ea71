"""What a run over files did."""

from collections import Counter
from dataclasses import dataclass, field

from .._pickles import public


@public
@dataclass
class FileSummary:
    """What `evaluate_file` did.

    Attributes
    ----------
    rows : int
        The rows written, bad ones included.
    bad_rows : int
        The rows that were kept without results, with their cause in the ``error`` column.
    seconds : float
        How long the run took.
    categories : collections.Counter
        The number of hands of each `Category`, by its label, such as ``"full house"``.
    notes : list of str
        What was assumed, skipped or renamed, and what looks like a mistake in the input.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("bare.csv").write_text("AsKsQd2c,5s6sTdJdQc\\n")
    >>> summary = of.evaluate_file("bare.csv", "scored.csv")
    >>> summary.rows, summary.categories.most_common(1)
    (1, [('straight', 1)])
    >>> summary.notes
    ['bare.csv: found no header, and named the columns hole, board']
    """

    rows: int = 0
    bad_rows: int = 0
    seconds: float = 0.0
    categories: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def add_summary(total: FileSummary, part: FileSummary) -> None:
    total.rows += part.rows
    total.bad_rows += part.bad_rows
    total.categories.update(part.categories)
    total.notes += [note for note in part.notes if note not in total.notes]
