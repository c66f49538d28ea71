"""The public equity calls."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._cards.deck import ALL_LEGAL, FULL_BOARD, ids_of
from .._cards.spelling import CARD_NAMES
from .._compile.arguments import Floats
from .._dealing.streams import stream_key
from .._inputs.batch import Chunk, Seated
from .._inputs.faults import seat_name
from .._lookup.game import Game, read_game
from .._runtime.checks import check_choice, check_count
from .._runtime.errors import CardError, quoted
from .counting import counted
from .matchup import check_enough_cards, read_matchup
from .result import Equity, summarise
from .sampling import sampled
from .sweeping import swept

# Estimates of work, in nanoseconds on one thread.
AUTO_LIMIT = 1e9
EXACT_LIMIT = 2 * 3600e9


def equity(
    players: Iterable[Any],
    board: Any = "",
    dead: Any = "",
    *,
    hilo: bool = False,
    rules: str = "standard",
    hole_cards: int | None = None,
    method: str = "auto",
    trials: int = 1_000_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Equity:
    """Each player's share of the pot over all the cards to come.

    A player is a hand, part of one, "*", range text or a `Range`. `method` is "exact", "sample",
    or "auto": exact if a count of the work puts that at about a second or less.

    >>> equity(["AsAhKsKh", "JdTd9c8c"])
    player      equity       win       tie
    AsAhKsKh    61.48%    61.48%     0.01%
    JdTd9c8c    38.52%    38.51%     0.01%
    exact, over 1,086,008 deals
    """
    check_choice("method", method, ("auto", "exact", "sample"))
    trials = check_count("trials", trials)
    if threads is not None:
        check_count("threads", threads)
    if seed is not None:
        check_count("seed", seed, least=0)
    matchup = read_matchup(players, board, dead, read_game(hilo, rules), hole_cards)
    if method != "sample" and not any(map(matchup.missing, matchup.seats)):
        return summarise(matchup, counted.count_one(matchup))
    work, solve = min(
        (counted.cost(matchup), counted.solve),
        (swept.cost(matchup), swept.solve),
        key=lambda way: way[0],
    )
    if method == "sample" or (method == "auto" and work > AUTO_LIMIT):
        return summarise(
            matchup, sampled.sample(matchup, trials, stream_key(seed), threads, progress)
        )
    if work > EXACT_LIMIT:
        raise ValueError(
            f"an exact answer would take about {_duration(work)} on one core; "
            "sample instead, with `method='sample'`"
        )
    return summarise(matchup, solve(matchup, threads, progress))


def _duration(nanoseconds: float) -> str:
    hours = nanoseconds / 3600e9
    if hours < 48:
        return f"{hours:.0f} hours"
    return f"{hours / 24:.0f} days" if hours < 24 * 730 else f"{hours / 24 / 365:.2g} years"


def batch_equity(
    hands: Any,
    boards: Any,
    *,
    hilo: bool = False,
    rules: str = "standard",
    threads: int | None = None,
    progress: bool = False,
) -> Floats:
    """The exact equities (n, players) of known hands (n, players, k) on boards (n, 0 to 5).

    >>> batch_equity([["5dQsQc7d", "KdKhAdKs"]], ["2d5cQhJs"])
    array([[0.875, 0.125]])
    """
    game = read_game(hilo, rules)
    no_hands, no_boards = (isinstance(side, list | tuple) and not side for side in (hands, boards))
    if boards is None or (no_boards and not no_hands):
        boards = ""  # no cards, as for `equity`, rather than a batch of no boards
    return table_equities(Seated(hands, boards, range(FULL_BOARD + 1)), game, threads, progress)


def table_equities(
    seated: Seated, game: Game, threads: int | None, progress: bool = False
) -> Floats:
    equities = np.empty((seated.size, seated.players))

    def work(chunk: Chunk) -> int:
        held, shared = seated.sets(chunk)
        if not seated.vacancies:
            check_enough_cards(seated.players, int(np.bitwise_count(held).max()))
        counted.count_known(held, shared, game, equities[chunk.rows])
        return ALL_LEGAL

    # Every row is checked first, so that a bad one is reported before the long work.
    seated.run(lambda chunk: seated.first_illegal(*seated.sets(chunk)), threads)
    to_come = FULL_BOARD if seated.board.padded else max(0, FULL_BOARD - seated.board.ids.shape[-1])
    size = counted.tables_per_task(seated.players, seated.hole.ids.shape[-1], to_come)
    seated.run(work, threads, size, "Counting" if progress else None)
    return equities.reshape(*seated.shape, seated.players)


def equity_by_card(
    hands: Iterable[Any], board: Any, dead: Any = "", *, hilo: bool = False, rules: str = "standard"
) -> dict[str, Floats]:
    """On a flop or turn, the exact equities of known hands after each possible next card.

    >>> equity_by_card(["5dQsQc7d", "KdKhAdKs"], "2d5cQhJs")["Tc"]
    array([0., 1.])
    """
    matchup = read_matchup(hands, board, dead, read_game(hilo, rules), None)
    if matchup.to_come not in (1, 2):
        raise CardError(
            f"the board must be a flop or a turn, not {matchup.board.bit_count()} cards"
        )
    for number, seat in enumerate(matchup.seats):
        if matchup.missing(seat):
            raise CardError(f"{seat_name(number)} must be fully known, not {quoted(seat.label)}")
    cards = ids_of(matchup.unseen)
    held = np.tile([seat.known for seat in matchup.seats], (len(cards), 1))
    equities = np.empty(held.shape)
    counted.count_known(
        held, matchup.board | (1 << np.array(cards)), matchup.game, equities, matchup.dead
    )
    return {CARD_NAMES[card]: row for card, row in zip(cards, equities, strict=True)}
