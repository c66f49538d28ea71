"""The public call."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..._cards.deck import BOARD_SIZES
from ..._cards.spelling import text_of
from ..._dealing.streams import check_seed, stream_key
from ..._equity.engines import check_method
from ..._equity.reading import checked_matchup, read_dead, read_names
from ..._equity.result import equities
from ..._equity.tally import DEALS
from ..._inputs.faults import BOARD, read_set
from ..._lookup.game import read_game
from ..._ranges.players import Player, listed_rivals, read_players
from ..._ranges.range import Range
from ..._runtime.checks import check_count, check_flag
from ..._runtime.threads import thread_count
from ..._types import Cards, FloatArray, Method, Rules, Seed, SupportsArray
from .parts import WHOLE, Parts, counted_parts, sampled_parts, swept_parts
from .result import Breakdown


def breakdown(
    player: Player,
    board: Cards,
    dead: Cards | None = "",
    *,
    versus: Range | SupportsArray | Iterable[Player | int] | None = None,
    hilo: bool = False,
    rules: Rules = "standard",
    hole_cards: int | None = None,
    threads: int | None = None,
    progress: bool = False,
    method: Method = "auto",
    trials: int = 1_000_000,
    seed: Seed = None,
    names: Iterable[str] | None = None,
) -> Breakdown:
    """Show how a range hits a board, and how each part of it does against rivals.

    Parameters
    ----------
    player : str, Range or cards
        The range to break down, as any player that `equity` takes.
    board : cards
        Three to five cards.
    dead : cards, optional
        Cards that are out of the deck.
    versus : player or list of players, optional
        The rival, or a list of rivals. A list of single cards, such as `["Ks", "Kh"]`, is one hand.
    hilo : bool, default False
        Play hi-lo, and add the words for lows.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Show a progress bar on stderr.
    method : {"auto", "exact", "sample"}, default "auto"
        How to play against `versus`. "auto" is exact for one rival, and samples for more.
    trials : int, default 1_000_000
        The number of deals to play when sampling, for all the parts together.
    seed : int, numpy.random.SeedSequence or numpy.random.Generator, optional
        Makes a sampled answer repeatable, at any number of threads.
    names : list of str, optional
        A label for the player, and then for each rival.

    Returns
    -------
    Breakdown
        For each word, such as "set" or "wrap", its share of the range and its equity.

    Raises
    ------
    CardError
        If a card is bad or repeated, or the deck has too few cards.
    RangeError
        If a range cannot be read, or the ranges cannot be dealt together.
    ValueError
        If an exact answer would take over two hours on one core.

    Examples
    --------
    >>> round(of.breakdown("AA", "Ts9s4d").share["nfd"], 3)
    0.198
    """
    progress = check_flag("progress", progress)
    check_method(method)
    check_seed(seed)
    trials, threads = check_count("trials", trials), thread_count(threads)
    shown = read_set(board, BOARD, BOARD_SIZES)
    rivals = [] if versus is None else listed_rivals(versus)
    players = read_players([player, *(rivals or ["*"])])
    matchup = checked_matchup(players, [shown], read_dead(dead), read_game(hilo, rules), hole_cards)
    labels = [seat.label for seat in matchup.seats[: 1 + len(rivals)]]
    label, *rival_labels = labels if names is None else read_names(names, len(labels))

    # The shares are those of the range by itself, whatever cards the rivals are known to hold.
    hands, weights = replace(matchup, seats=matchup.seats[:1]).hands(matchup.seats[0])
    parts = Parts(hands, matchup.board, matchup.game)

    def by_word(values: FloatArray) -> dict[str, float]:
        return dict(zip(parts.words, values[WHOLE + 1 :].tolist(), strict=True))

    sizes = parts.sums(parts.kinds, weights)
    alone = Breakdown(by_word(sizes / sizes[WHOLE]), None, None, player=label, board=text_of(shown))
    if not rivals:
        return alone

    if method == "sample" or (method == "auto" and len(rivals) > 1):
        totals = sampled_parts(matchup, parts, trials, stream_key(seed), threads, progress)
    elif len(rivals) == 1:
        totals = swept_parts(matchup, parts, threads, progress)
    else:
        totals = counted_parts(matchup, parts, threads, progress)
    met, shares = totals.columns[:, DEALS], equities(totals.columns, len(players))
    if not met[WHOLE] > 0:
        raise matchup.cannot_be_dealt()
    errors = np.zeros(len(met)) if totals.stderr is None else totals.stderr
    return replace(
        alone,
        equity=by_word(shares),
        overall=float(shares[WHOLE]),
        share_versus=by_word(met / met[WHOLE]),
        stderr=by_word(errors),
        overall_stderr=float(errors[WHOLE]),
        exact=totals.stderr is None,
        versus=tuple(rival_labels),
    )
