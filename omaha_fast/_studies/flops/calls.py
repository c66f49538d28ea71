"""The public call for every flop."""

from collections.abc import Iterable

import numpy as np

from ..._cards.deck import FEWEST_BOARD
from ..._cards.indexes import subsets_of
from ..._cards.sets import Sets, as_ids
from ..._cards.spelling import text_of
from ..._dealing.streams import check_seed, stream_key
from ..._equity.engines import AUTO_LIMIT, check_method, check_work
from ..._equity.matchup import Matchup
from ..._equity.reading import checked_matchup, read_dead
from ..._equity.symmetry import Renaming, classes_of, highest_forms, symmetries
from ..._inputs.convert import as_cards
from ..._inputs.faults import DEAD, check_apart, refuse_sizes, seat_name
from ..._lookup.game import Game, read_game
from ..._ranges.players import Holding, Player, hand_size, has_board_words, read_players
from ..._runtime.checks import check_count, check_flag
from ..._runtime.errors import CardError, OptionError, RangeError, quoted
from ..._runtime.threads import thread_count
from ..._types import Cards, Method, Rules, Seed
from .exact import cheapest_route
from .result import FlopEquities, FlopFigures
from .sampled import sample_flops

THE_FLOP = "the flop"


def equity_by_flop(
    players: Iterable[Player],
    dead: Cards | None = "",
    *,
    flops: Cards | None = None,
    hilo: bool = False,
    rules: Rules = "standard",
    hole_cards: int | None = None,
    method: Method = "auto",
    trials: int = 5_000,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    names: Iterable[str] | None = None,
) -> FlopEquities:
    """Compute each player's equity on every flop.

    Flops that are the same to these players, but for the names of the suits, share a row. Flops
    that cannot come are left out.

    Parameters
    ----------
    players : list
        Two or more players of any kind that `equity` takes, as they are before the flop.
    dead : cards, optional
        Cards that are out of the deck.
    flops : cards, optional
        The flops to study. Each then has a row of its own, in the order given.
    hilo : bool, default False
        Split the pot between high and eight-or-better low.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    method : {"auto", "exact", "sample"}, default "auto"
        "exact" is for whole hands, or for any two players. "auto" is exact for whole hands, and
        where an estimate of the work puts that at about a second or less.
    trials : int, default 5_000
        The number of deals to play on each flop when sampling.
    seed : int, numpy.random.SeedSequence or numpy.random.Generator, optional
        Makes a sampled answer repeatable, at any number of threads.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Show a progress bar on stderr.
    names : list of str, optional
        A label for each player.

    Returns
    -------
    FlopEquities
        The flops, the chance of each, and each player's equity on it.

    Raises
    ------
    CardError
        If a card is bad or repeated, or one of `flops` cannot come.
    RangeError
        If a range cannot be read or has a board word such as "set", or the ranges cannot be dealt
        together.
    ValueError
        If `method="exact"` is asked of three or more players who are not all whole hands, or the
        work would take over two hours on one core.

    Examples
    --------
    >>> study = of.equity_by_flop(["AsAhKsKh", "JdTd9c8c"], flops=["Qs7d2h", "9h8d3c"])
    >>> study.equity.round(3)
    array([[0.82 , 0.18 ],
           [0.267, 0.733]])
    """
    progress = check_flag("progress", progress)
    check_method(method)
    trials, threads = check_count("trials", trials), thread_count(threads)
    if seed is not None:
        check_seed(seed)
    matchup = _before_the_flop(
        read_players(players), read_dead(dead), read_game(hilo, rules), hole_cards, names
    )
    renamings = symmetries(matchup)
    if flops is None:
        classes = classes_of(subsets_of(matchup.unseen, FEWEST_BOARD), renamings)
        distinct = classes.examples
    else:
        listed = _read_flops(flops, matchup)
        distinct, rows = np.unique(highest_forms(listed, renamings), return_inverse=True)

    found = _solve(matchup, distinct, renamings, method, trials, seed, threads, progress)
    if flops is None:
        rows = np.flatnonzero(found.chances > 0)[::-1]
        shown, weights = distinct[rows], (found.chances * classes.sizes)[rows]
        if not len(rows):
            raise matchup.cannot_be_dealt()
    else:
        shown, weights = listed, found.chances[rows]
        _refuse_impossible(listed, weights > 0, exact=found.stderr is None)
    return FlopEquities(
        players=tuple(seat.label for seat in matchup.seats),
        flops=as_ids(shown, FEWEST_BOARD),
        weights=weights / weights.sum(),
        equity=found.equity[rows],
        stderr=(np.zeros_like(found.equity) if found.stderr is None else found.stderr)[rows],
        exact=found.stderr is None,
        rules=rules,
    )


def _solve(
    matchup: Matchup,
    flops: Sets,
    renamings: set[Renaming],
    method: Method,
    trials: int,
    seed: Seed,
    threads: int,
    progress: bool,
) -> FlopFigures:
    if method != "sample" and (matchup.all_known or len(matchup.seats) == 2):
        cost, solve = cheapest_route(matchup, flops, renamings)
        if method == "exact" or cost <= AUTO_LIMIT:
            check_work(cost)
            return solve(threads, progress)
    elif method == "exact":
        raise OptionError(
            "every flop is exact only for whole hands or for two players; use `method='sample'`"
        )
    return sample_flops(matchup, flops, trials, stream_key(seed), threads, progress)


def _before_the_flop(
    playing: list[Holding],
    dead: int,
    game: Game,
    hole_cards: int | None,
    names: Iterable[str] | None,
) -> Matchup:
    advice = "list it in `flops=`"
    try:
        return checked_matchup(playing, [0], dead, game, hole_cards, names, flop_advice=advice)
    except RangeError:  # its advice for a word, to give a board, would not help here
        for number, text in enumerate(playing, start=1):
            if isinstance(text, str) and has_board_words(text, hand_size(playing, hole_cards)):
                raise RangeError(
                    f"player {number}: {quoted(text)} has a word about the board, but these "
                    "players are dealt before the flop; `in_range` tells how often a hand flops "
                    "something"
                ) from None
        raise


def _read_flops(flops: Cards, matchup: Matchup) -> Sets:
    cards = as_cards(flops, THE_FLOP).copied()
    sets = cards.sets()
    refuse_sizes(cards, sets, THE_FLOP, [FEWEST_BOARD])
    if not sets.size:
        raise CardError("there are no flops to study")
    if sets.ndim > 1:
        raise CardError(f"give a list of flops, not a batch of shape {sets.shape}")
    sets = sets.reshape(-1)
    held = [(seat_name(number), seat.known) for number, seat in enumerate(matchup.seats)]
    for row in np.flatnonzero(sets & ~matchup.unseen)[:1].tolist():
        try:
            check_apart([*held, (DEAD, matchup.dead), (THE_FLOP, int(sets[row]))])
        except CardError as error:
            raise CardError(error.cause, row) from None
    return sets


def _refuse_impossible(flops: Sets, can_come: np.ndarray, exact: bool) -> None:
    if not can_come.all():
        row = int(can_come.argmin())
        cause = f"the flop {text_of(int(flops[row]))} cannot come with these players' hands"
        raise CardError(cause if exact else f"{cause}, or is too rare to find", row)
