"""Who wins a pot and how it is split. Winners are masks with a bit for each seat."""

from typing import Any

from .._compile.kernels import inlined
from .._compile.llvm import popcount, smaller
from .._lookup.tables import NO_LOW, NO_SCORE


@inlined
def winners(scores: Any, players: int, worst: int) -> tuple[int, int]:
    """The seats with the best score, and that score. A score of `worst` wins nothing."""
    best, seats = worst, 0
    for seat in range(players):
        lower = smaller(best, scores[seat])
        seats = (seats * (lower == best)) | ((lower == scores[seat]) << seat)
        best = lower
    return seats * (best != worst), best


@inlined
def high_winners(scores: Any, players: int) -> int:
    return winners(scores, players, NO_SCORE)[0]


@inlined
def low_winners(lows: Any, players: int) -> int:
    return winners(lows, players, NO_LOW)[0]


@inlined
def share(seat: int, high: int, low: int, pot: float) -> float:
    """A seat's part of `pot`. Each half goes to its winners; with no low, high takes all."""
    part = pot * ((high >> seat) & 1) / popcount(high)
    return (part + pot * ((low >> seat) & 1) / popcount(low)) / 2 if low else part
