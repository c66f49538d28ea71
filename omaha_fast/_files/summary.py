"""What a run over files did."""

from collections import Counter
from dataclasses import dataclass, field

from .._pickles import public


@public
@dataclass
class FileSummary:
    """`categories` counts the hands scored, by the `label` of their Category."""

    rows: int = 0
    bad_rows: int = 0  # kept, with their cause in the error column
    seconds: float = 0.0
    categories: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)  # what was assumed, skipped or renamed


def add_summary(total: FileSummary, part: FileSummary) -> None:
    total.rows += part.rows
    total.bad_rows += part.bad_rows
    total.categories.update(part.categories)
    total.notes += [note for note in part.notes if note not in total.notes]
