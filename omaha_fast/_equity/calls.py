"""The public equity calls."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._cards.deck import DECK_SIZE, FULL_BOARD, ids_of
from .._cards.indexes import subsets_of
from .._cards.spelling import CARD_NAMES, text_of
from .._compile.arguments import Floats
from .._dealing.streams import Seed, stream_key
from .._inputs.faults import listed_boards, seat_name
from .._inputs.one_hand import plain_set, plain_table
from .._lookup.game import Game, check_hole_cards, read_game
from .._runtime.checks import check_choice, check_count
from .._runtime.errors import CardError, quoted
from .._runtime.threads import thread_count
from . import boards
from .counting import counted, strength
from .counting.known import count_known, count_one
from .matchup import read_matchup
from .result import Equity, as_equity, summarise
from .sampling import sampled
from .sweeping import swept
from .tally import pot_size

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
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    more_boards: Iterable[Any] = (),
    names: Iterable[str] | None = None,
) -> Equity:
    """Each player's share of the pot over all the cards to come.

    A player is a hand, part of one, "*", range text or a `Range`. `method` is "exact", "sample",
    or "auto": exact if a count of the work puts that at about a second or less. With
    `more_boards`, each board plays for an equal part of the pot. `names` label the players.

    >>> equity(["AsAhKsKh", "JdTd9c8c"])
    player      equity       win       tie
    AsAhKsKh    61.48%    61.48%     0.01%
    JdTd9c8c    38.52%    38.51%     0.01%
    exact, over 1,086,008 deals
    """
    if method != "auto":
        check_choice("method", method, ("auto", "exact", "sample"))
    trials = check_count("trials", trials)
    if threads is not None:
        check_count("threads", threads)
    if seed is not None and not isinstance(seed, np.random.Generator):
        check_count("seed", seed, least=0)
    more_boards, game = listed_boards(more_boards), read_game(hilo, rules)
    may_count = method != "sample" and not more_boards and names is None
    if may_count and (quick := _of_plain_hands(players, board, dead, game, hole_cards)):
        return quick
    matchup = read_matchup(players, board, dead, game, hole_cards, more_boards, names)
    ways: Any = (boards,) if more_boards else (counted, strength, swept)
    work, solve = min(((way.cost(matchup), way.solve) for way in ways), key=lambda way: way[0])
    if method == "exact" and work == math.inf:
        raise ValueError("with more boards only known hands are exact; use `method='sample'`")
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


def _of_plain_hands(
    players: Any, board: Any, dead: Any, game: Game, hole_cards: int | None
) -> Equity | None:
    """The answer for whole hands, where reading a matchup would take longer than counting."""
    shared = 0 if type(board) is str and not board else plain_set(board)
    gone = 0 if type(dead) is str and not dead else plain_set(dead)
    if shared & gone or shared.bit_count() > FULL_BOARD:
        return None
    if not (hands := plain_table(players, shared | gone)) or len(hands) < 2:
        return None
    size = hands[0].bit_count()
    fits = len(hands) * size + FULL_BOARD + gone.bit_count() <= DECK_SIZE
    if not fits or (hole_cards is not None and check_hole_cards(hole_cards) != size):
        return None
    for player in players:
        if type(player) is str and len(player) != 2 * size:  # punctuation may make it a range
            return None
    totals = count_one(hands, shared, gone, game)
    return as_equity(tuple(map(text_of, hands)), (1,) * len(hands), game.hilo, *totals)


def _duration(nanoseconds: float) -> str:
    hours = nanoseconds / 3600e9
    if hours < 48:
        return f"{hours:.0f} hours"
    return f"{hours / 24:.0f} days" if hours < 24 * 730 else f"{hours / 24 / 365:.2g} years"


def equity_by_card(
    hands: Iterable[Any], board: Any, dead: Any = "", *, hilo: bool = False,
    rules: str = "standard", hole_cards: int | None = None, threads: int | None = None,
    progress: bool = False,
) -> dict[str, Floats]:  # fmt: skip
    """On a flop or turn, the exact equities after each possible next card.

    The players are known hands or, if they are two, anything that `equity` takes.

    >>> equity_by_card(["5dQsQc7d", "KdKhAdKs"], "2d5cQhJs")["Tc"]
    array([0., 1.])
    """
    matchup = read_matchup(hands, board, dead, read_game(hilo, rules), hole_cards)
    if matchup.to_come not in (1, 2):
        shown = matchup.board.bit_count()
        raise CardError(f"the board must be a flop or a turn, not {shown} cards")
    cards, threads = ids_of(matchup.unseen), thread_count(threads)
    if not any(map(matchup.missing, matchup.seats)):
        bits = 1 << np.array(cards)
        held = np.tile([seat.known for seat in matchup.seats], (len(cards), 1))
        equities = count_known(held, matchup.board | bits, matchup.unseen & ~bits, matchup.game)
        return {CARD_NAMES[card]: row for card, row in zip(cards, equities, strict=True)}
    for number, seat in enumerate(matchup.seats if matchup.seats[2:] else ()):
        if matchup.missing(seat):
            raise CardError(
                f"among more than two players {seat_name(number)} must be fully known, "
                f"not {quoted(seat.label)}"
            )
    duel = swept.Duel(matchup, swept.narrower(matchup))
    runouts = subsets_of(matchup.unseen, matchup.to_come)
    pots, weights = duel.play(runouts, threads, progress).by_runout @ (
        (runouts[:, None] >> cards) & 1
    )
    return {
        CARD_NAMES[card]: np.roll([ours := won / (met * pot_size(2)), 1 - ours], duel.seat)
        for card, won, met in zip(cards, pots, weights, strict=True)
        if met > 0
    }
