"""Play out trials whose ranges are seated: deal the other cards, score them and tally."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ..._cards.deck import FULL_BOARD, ids_of
from ..._cards.sets import Ids, Sets, as_ids
from ..._compile.arguments import Floats, Ints
from ..._compile.kernels import kernel
from ..._compile.primitives import stack_array
from ..._compile.vectors import LANES
from ..._dealing.drawing import as_word, draw_words, write_words
from ..._lookup.game import Game
from ..._lookup.tables import NO_LOW, NO_SCORE, ScoreRows, ScoresOut
from ..._pots.splitting import admit, share
from ..._scoring.batches import score_ids
from ..matchup import Matchup
from ..tally import Tally, add_outcome, credit, new_tally, next_left, pot_size, settle, take_alike

BLOCK = 1024  # trials
CARDS_PER_NUMBER = 5  # which leaves each draw uniform to one part in 2**23
UNWEIGHTED = np.empty(0)


class Trials(NamedTuple):
    """Random deals, and who won them. The winners are padded by LANES trials."""

    size: int
    hands: list[Ids]  # of each player; a known hand may be one row for all
    highs: ScoreRows  # [board, trial]: a bit for each winner
    lows: ScoreRows
    weights: Floats = UNWEIGHTED

    def part(self, start: int, size: int) -> "Trials":
        """Some of these trials, which must be of one board and one weight."""
        hands = [hand if len(hand) == 1 else hand[start : start + size] for hand in self.hands]
        return Trials(size, hands, self.highs[:, start:], self.lows[:, start:])

    def shares(self, seat: int) -> Floats:
        """A seat's part of each trial's pot, which is of `pot_size`."""
        winners = np.arange(1 << len(self.hands))
        half = pot_size(len(self.hands)) / 2 / len(self.highs)
        part_of_half = half * ((winners >> seat) & 1) / np.bitwise_count(winners).clip(min=1)
        highs, lows = self.highs[:, : self.size], self.lows[:, : self.size]
        if not lows.any():
            return (2 * part_of_half).take(highs).sum(axis=0)
        halves = part_of_half.take(highs) + part_of_half.take(np.where(lows, lows, highs))
        return halves.sum(axis=0)


# Gives rows of tally columns, which are sums over the trials. Every trial counts in the first row.
AddUp = Callable[[Trials], Floats]


def play_trials(
    matchup: Matchup,
    key: int,
    numbers: range,
    taken: Sets,
    seated: Mapping[int, Sets],
    flop_words: Ints | None = None,
) -> Trials:
    """A trial on the random stream of each of `numbers`.

    `taken` has the cards that may not be dealt, for all trials or for each. `seated` has the hands
    of the ranges, by seat. With `flop_words`, each trial has a flop of its own.
    """
    game, players, trials = matchup.game, len(matchup.seats), len(numbers)
    known = [*(seat.known for seat in matchup.seats), *matchup.boards]
    widths = [game.hole_cards] * players + [FULL_BOARD] * len(matchup.boards)
    sizes = [0 if seat.range is not None else matchup.missing(seat) for seat in matchup.seats]
    sizes += [FULL_BOARD - board.bit_count() for board in matchup.boards]
    drawn = iter(draw_words(key, numbers, taken, list(filter(None, sizes)), CARDS_PER_NUMBER))

    def rows(at: int) -> Ids:
        if at < players and at in seated:
            return as_ids(seated[at], widths[at])
        if not sizes[at]:
            return np.array([ids_of(known[at])], dtype=np.uint8)
        words = next(drawn)
        if at == players and flop_words is not None:
            words |= flop_words << (8 * sizes[at])
        elif known[at]:
            words |= as_word(known[at]) << (8 * sizes[at])
        return write_words(words, np.empty((trials, widths[at]), np.uint8))

    hands, boards = [*map(rows, range(players))], [*map(rows, range(players, len(known)))]
    return judge_trials(hands, boards, trials, game)


def judge_trials(hands: list[Ids], boards: list[Ids], trials: int, game: Game) -> Trials:
    """Each hand and board is C-contiguous, with a row for each trial or one for all."""
    scores = np.empty((len(hands), trials + LANES), dtype=np.uint16)
    low_scores = np.empty(trials, dtype=np.uint8)
    highs, lows = np.zeros((2, len(boards), trials + LANES), dtype=np.uint16)
    for board, high, low in zip(boards, highs, lows, strict=True):
        for seat, hand in enumerate(hands):
            score_ids(hand, board, False, game.rules, trials, scores[seat, :trials])
        find_winners(scores, trials, NO_SCORE, high)
        if game.hilo:
            for seat, hand in enumerate(hands):
                score_ids(hand, board, True, game.rules, trials, low_scores)
                scores[seat, :trials] = low_scores
            find_winners(scores, trials, NO_LOW, low)
    return Trials(trials, hands, highs, lows)


def player_totals(trials: Trials) -> Floats:
    """A row of tally columns for each player."""
    tally = new_tally(len(trials.hands))
    if len(trials.highs) > 1 or len(trials.weights):
        tally_trials(trials.highs, trials.lows, trials.size, trials.weights, tally)
    else:
        tally_alike.unchecked(trials.highs[0], trials.lows[0], trials.size, tally)
    return tally["totals"][: len(trials.hands)]


@kernel
def find_winners(scores: ScoreRows, trials: int, nothing: int, seats: ScoresOut) -> None:
    best = stack_array(BLOCK, np.uint16)
    for start in range(0, trials, BLOCK):
        best[:] = nothing - 1
        for seat in range(len(scores)):
            admit(min(BLOCK, trials - start), scores[seat, start:], best, seats[start:], seat)


@kernel
def tally_alike(highs: ScoresOut, lows: ScoresOut, trials: int, tally: Tally) -> None:
    """Tally trials of one board and one weight, an outcome at a time."""
    left = stack_array(BLOCK, np.uint16)
    for start in range(0, trials, BLOCK):
        length = min(BLOCK, trials - start)
        left[:length], left[length:] = 1, 0
        row = next_left(left, 0, length)
        while row < length:
            add_outcome(
                tally,
                highs[start + row],
                lows[start + row],
                take_alike(row, length, left, highs[start:], lows[start:]),
            )
            row = next_left(left, row, length)
    settle(tally)


@kernel
def tally_trials(
    highs: ScoreRows, lows: ScoreRows, trials: int, weights: Floats, tally: Tally
) -> None:
    """Tally the winners [board, trial]. `weights` is empty if all are 1."""
    for trial in range(trials):
        weight = weights[trial] if len(weights) else 1.0
        if len(highs) == 1:
            add_outcome(tally, highs[0, trial], lows[0, trial], weight)
            continue
        for seat in range(tally.players):
            part, high, low = 0.0, 0, 0
            for board in range(len(highs)):
                part += share(seat, highs[board, trial], lows[board, trial], tally.pot)
                high, low = high | highs[board, trial], low | lows[board, trial]
            credit(tally, seat, part / len(highs), high, low, weight)
    settle(tally)
