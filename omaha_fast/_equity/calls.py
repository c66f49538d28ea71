"""The public equity calls."""

from collections.abc import Iterable

import numpy as np

from .._cards.deck import DECK, ids_of
from .._cards.indexes import subsets_of
from .._cards.spelling import CARD_NAMES, text_of
from .._dealing.streams import check_seed, stream_key
from .._inputs.faults import listed_boards, seat_name
from .._lookup.game import Game, read_game
from .._ranges.players import Player, read_players
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import CardError, quoted
from .._runtime.threads import thread_count
from .._types import Cards, FloatArray, Method, Rules, Seed
from .counting.known import count_known, count_table
from .engines import check_method, choose_engine
from .matchup import Matchup
from .reading import (
    checked_matchup,
    read_boards,
    read_dead,
    read_matchup,
    read_names,
    read_one_board,
    whole_hands,
)
from .result import Equity, as_equity, summarise
from .sampling.sampled import sample
from .sweeping import swept
from .tally import pot_size

_NOBODY = ()
_AUTO = "auto"


def equity(
    players: Iterable[Player],
    board: Cards | None = "",
    dead: Cards | None = "",
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    hole_cards: int | None = None,
    method: Method = "auto",
    trials: int = 1_000_000,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool = False,
    more_boards: Iterable[Cards] = (),
    names: Iterable[str] | None = None,
    mucked: Iterable[Player] = _NOBODY,
) -> Equity:
    """Compute each player's share of the pot over all the cards to come.

    Parameters
    ----------
    players : list
        Two or more players. Each is a hand, part of one, "*" for a random hand, range text or a
        `Range`.
    board : cards, optional
        The zero to five cards that are on the board.
    dead : cards, optional
        Cards that are out of the deck.
    hilo : bool, default False
        Split the pot between high and eight-or-better low. Percentages in range text then go by
        the hi-lo ordering.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    method : {"auto", "exact", "sample"}, default "auto"
        "exact" counts every deal, and "sample" plays `trials` random ones. "auto" is exact if an
        estimate of the work puts that at about a second or less.
    trials : int, default 1_000_000
        The number of deals to play when sampling.
    seed : int, numpy.random.SeedSequence or numpy.random.Generator, optional
        Makes a sampled answer repeatable, at any number of threads.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Show a progress bar on stderr.
    more_boards : list of cards, optional
        Further boards, dealt from the same deck. Each board plays for an equal part of the pot.
    names : list of str, optional
        A label for each player.
    mucked : list, optional
        The hands or ranges of players who folded. They take cards from the deck, cannot win, and
        have no entry in the result. Messages number them after the players.

    Returns
    -------
    Equity
        Each player's equity, and their chances of winning and tying.

    Raises
    ------
    CardError
        If a card is bad or repeated, the deck has too few cards, or there is no board and a flop
        stands among the players. For a player with three known cards, write "Qs7d2h*".
    RangeError
        If a range cannot be read, or the ranges cannot be dealt together.
    ValueError
        If `method="exact"` would take over two hours on one core, or is asked of several boards
        and a hand that is not known.

    Examples
    --------
    >>> of.equity(["AsAhKsKh", "JdTd9c8c"])
    player      equity       win       tie
    AsAhKsKh    61.48%    61.48%     0.01%
    JdTd9c8c    38.52%    38.51%     0.01%
    exact, over 1,086,008 deals
    """
    if progress is not False:  # defaults pass unchecked, as known hands take only microseconds
        progress = check_flag("progress", progress)
    if method is not _AUTO:
        check_method(method)
    trials = check_count("trials", trials)
    if threads is not None:
        check_count("threads", threads)
    if seed is not None:
        check_seed(seed)
    more_boards, game = listed_boards(more_boards), read_game(hilo, rules)
    playing = read_players(players)
    boards = read_boards([board, *more_boards]) if more_boards else [read_one_board(board)]
    gone = read_dead(dead)
    may_be_quick = method != "sample" and not more_boards and mucked is _NOBODY
    if may_be_quick and (hands := whole_hands(playing, boards[0], gone, hole_cards)):
        return _of_whole_hands(hands, boards[0], gone, game, names)

    matchup = checked_matchup(playing, boards, gone, game, hole_cards, names, mucked)
    engine = choose_engine(matchup, method)
    if engine is None:
        return summarise(matchup, sample(matchup, trials, stream_key(seed), threads, progress))
    return summarise(matchup, engine.solve(matchup, threads, progress))


def _of_whole_hands(
    hands: list[int], board: int, dead: int, game: Game, names: Iterable[str] | None
) -> Equity:
    """A short way to the engine, as building a matchup takes longer than this count."""
    labels = tuple(map(text_of, hands)) if names is None else read_names(names, len(hands))
    totals, deals = count_table(hands, board, DECK & ~(sum(hands) | board | dead), game)
    return as_equity(labels, (1,) * len(hands), game.hilo, totals, deals)


def equity_by_card(
    hands: Iterable[Player],
    board: Cards,
    dead: Cards | None = "",
    *,
    hilo: bool = False,
    rules: Rules = "standard",
    hole_cards: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> dict[str, FloatArray]:
    """Compute the exact equities after each card that can come next.

    Parameters
    ----------
    hands : list
        Two players of any kind that `equity` takes, or three or more whole hands.
    board : cards
        A flop or a turn.
    dead : cards, optional
        Cards that are out of the deck.
    hilo : bool, default False
        Split the pot between high and eight-or-better low.
    rules : {"standard", "no-wheel"}, default "standard"
        With "no-wheel", A-2-3-4-5 is not a straight.
    hole_cards : int, optional
        4, 5 or 6. By default it is the size of the whole hands and `Range` objects given, or 4.
    threads : int, optional
        The most threads to use. By default, one for each core.
    progress : bool, default False
        Show a progress bar on stderr.

    Returns
    -------
    dict
        Maps each card's name, from the ace of spades down, to a float64 array of shape (players,).

    Raises
    ------
    CardError
        If a card is bad or repeated, the board is not a flop or a turn, or one of three or more
        players is not a whole hand.
    RangeError
        If a range cannot be read, or the ranges cannot be dealt together.

    Examples
    --------
    >>> of.equity_by_card(["5dQsQc7d", "KdKhAdKs"], "2d5cQhJs")["Tc"]
    array([0., 1.])
    """
    progress = check_flag("progress", progress)
    matchup = read_matchup(hands, board, dead, read_game(hilo, rules), hole_cards)
    if matchup.to_come not in (1, 2):
        shown = matchup.board.bit_count()
        raise CardError(f"the board must be a flop or a turn, not {shown} cards")
    cards, threads = ids_of(matchup.unseen), thread_count(threads)
    if matchup.all_known:
        bits = 1 << np.array(cards)
        held = np.tile([seat.known for seat in matchup.seats], (len(cards), 1))
        equities = count_known(held, matchup.board | bits, matchup.unseen & ~bits, matchup.game)
        return {CARD_NAMES[card]: row for card, row in zip(cards, equities, strict=True)}
    if len(matchup.seats) > 2:
        number = next(at for at, seat in enumerate(matchup.seats) if matchup.missing(seat))
        raise CardError(
            f"among more than two players {seat_name(number)} must be fully known, "
            f"not {quoted(matchup.seats[number].label)}"
        )
    return _swept_by_card(matchup, cards, threads, progress)


def _swept_by_card(
    matchup: Matchup, cards: list[int], threads: int, progress: bool
) -> dict[str, FloatArray]:
    duel = swept.Duel(matchup, swept.narrower(matchup))
    runouts = subsets_of(matchup.unseen, matchup.to_come)
    has_card = (runouts[:, None] >> cards) & 1
    pots, weights = duel.play(runouts, threads, progress).by_runout @ has_card
    by_card = {}
    for card, won, met in zip(cards, pots, weights, strict=True):
        if met > 0:
            share = won / (met * pot_size(2))
            by_card[CARD_NAMES[card]] = np.roll([share, 1 - share], duel.seat)
    return by_card
