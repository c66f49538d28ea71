"""The equity of each hand of one seat on a sample of runouts, against a sample of rival hands.

The rivals are drawn anew for each runout, with no regard to it or to our hand. Those that share a
card with either are not counted, which leaves every deal its true chance.
"""

from collections.abc import Callable, Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from ..._cards.deck import DECK_SIZE
from ..._cards.sets import Ids, Sets, as_ids
from ..._compile.arguments import FloatRows, Floats, Ints
from ..._runtime.progress import progress_bar
from ..._runtime.threads import run_spans
from ..matchup import Matchup
from ..symmetry import SetClasses
from ..tally import pot_size
from .rival_bits import (
    BOARDS,
    MET,
    NOISE,
    RIVALS,
    SPREAD,
    SUMS,
    WON,
    Variant,
    meeting_kernel,
    new_bits,
    table_rivals,
)

BOARDS_AT_ONCE = 512  # whose bits take 11 MB, and twice that for hi-lo
BLOCKS_PER_TASK = 8
HANDS_PER_TASK = 1 << 13
PILOT_RIVALS = 256
RAREST_FIT = 0.1  # a hand that fewer rivals fit gets rivals drawn around its cards


class Estimates(NamedTuple):
    """For each class of hands. Both totals are 0 for one that met no rival."""

    won: Floats  # in units of `pot_size(2)`
    met: Floats  # the rival weight
    stderr: Floats  # of the equity


class Meeting(NamedTuple):
    """Some classes of our hands, and the rival hands to draw from for them."""

    classes: Ints
    rivals: Sets
    weights: Floats
    narrowed: bool  # if so, the rivals stand for the whole range only to the classes' examples


def sample_each_hand(
    matchup: Matchup,
    seat: int,
    hands: Sets,
    classes: SetClasses,
    runouts: Sets,
    random: np.random.Generator,
    threads: int | None,
    progress: bool,
) -> Estimates:
    """`hands` are the seat's, and `runouts` were drawn without replacement."""
    size, sizes = matchup.game.hole_cards, classes.sizes
    everyone = Meeting(np.arange(len(sizes)), *matchup.hands(matchup.seats[1 - seat]), False)
    played_share = len(runouts) / comb(matchup.unseen.bit_count(), matchup.to_come)
    found, meetings = Estimates(*np.zeros((3, len(sizes)))), 0
    with progress_bar("Sampling", len(sizes) * len(runouts), shown=progress) as advance:
        for meeting in _meetings(everyone, as_ids(classes.examples, size)):
            chosen, meetings = meeting.classes, meetings + 1
            if meeting.narrowed:
                playing, counts = classes.examples[chosen], np.ones_like(chosen)
            else:
                members = np.flatnonzero(np.isin(classes.of_each, chosen, kind="table"))
                by_class = np.argsort(classes.of_each[members], kind="stable")
                playing, counts = hands[members[by_class]], sizes[chosen]
            sums = _play(matchup, playing, counts, meeting, runouts, random, threads, advance)
            scale = meeting.weights.sum() * sizes[chosen] / counts
            found.won[chosen], found.met[chosen] = sums[:, WON] * scale, sums[:, MET] * scale
            found.stderr[chosen] = _errors(sums, len(runouts), played_share)
    if not meetings:
        raise matchup.cannot_be_dealt()
    return found


def _meetings(meeting: Meeting, examples: Ids) -> Iterator[Meeting]:
    """Split a meeting until its rivals often fit its hands. Hands that none fits are left out.

    Hands that block most rivals are grouped by a card to blame, and meet only rivals without it.
    """
    if not len(meeting.rivals):
        return
    pilot = _draw_rivals(meeting, np.random.default_rng(0), PILOT_RIVALS)
    holds = ((pilot >> np.arange(DECK_SIZE)[:, None]) & 1).astype(np.bool_)  # [card, rival]
    cards, blocked = examples[meeting.classes], np.zeros(len(meeting.classes), np.uint16)
    for holders in np.packbits(holds, axis=1).view(np.uint64).T:
        blocked += np.bitwise_count(np.bitwise_or.reduce([holders[place] for place in cards.T]))
    rare = blocked > PILOT_RIVALS * (1 - RAREST_FIT)
    if not rare.all():
        yield meeting._replace(classes=meeting.classes[~rare])

    left = meeting.classes[rare]
    while len(left):
        clashes = np.bincount(examples[left].ravel(), minlength=DECK_SIZE) * holds.sum(axis=1)
        card = int(clashes.argmax())
        holding, spared = (examples[left] == card).any(axis=1), (meeting.rivals & (1 << card)) == 0
        narrowed = Meeting(left[holding], meeting.rivals[spared], meeting.weights[spared], True)
        yield from _meetings(narrowed, examples)
        left = left[~holding]


def _draw_rivals(meeting: Meeting, random: np.random.Generator, count: int) -> Sets:
    weights = meeting.weights
    chances = None if weights.min() == weights.max() else weights / weights.sum()
    return random.choice(meeting.rivals, count, p=chances)


def _play(
    matchup: Matchup,
    hands: Sets,
    counts: Ints,
    meeting: Meeting,
    runouts: Sets,
    random: np.random.Generator,
    threads: int | None,
    advance: Callable[[int], object],
) -> FloatRows:
    """The sums [class, SUMS] of hands that lie class by class, with these `counts` in each.

    The sums are whole numbers, so no order of adding changes them.
    """
    game, ours = matchup.game, int(np.bitwise_or.reduce(hands))
    meet = meeting_kernel(Variant(game.hole_cards, game.hilo))
    ids, starts = as_ids(hands, game.hole_cards), np.concatenate([[0], counts.cumsum()])
    sums, room = np.zeros((len(counts), SUMS)), new_bits(BOARDS_AT_ONCE // BOARDS, game.hilo)

    def play_boards(boards: Sets) -> None:
        rivals = _draw_rivals(meeting, random, len(boards) * RIVALS).reshape(-1, RIVALS)
        bits = room[: -(-len(boards) // BOARDS)]

        def table(blocks: slice) -> None:
            some = slice(blocks.start * BOARDS, blocks.stop * BOARDS)
            table_rivals(boards[some], rivals[some], ours, game.hilo, game.holder, bits[blocks])

        def play(span: slice) -> int:
            meet(ids, starts[span.start : span.stop + 1], bits, sums[span])
            return (span.stop - span.start) * len(boards)

        run_spans(table, len(bits), BLOCKS_PER_TASK, threads)
        run_spans(play, len(counts), HANDS_PER_TASK // int(counts.max()), threads, advance)

    for start in range(0, len(runouts), BOARDS_AT_ONCE):
        play_boards(runouts[start : start + BOARDS_AT_ONCE] | matchup.board)
    return sums


def _errors(sums: FloatRows, runouts: int, played_share: float) -> Floats:
    """The standard error of won over met; NaN where fewer than two boards had a rival.

    The spread among boards has the luck of the boards and of the rivals. The first vanishes as the
    sample takes in every runout, and then only the noise of the rivals is left.
    """
    won, met = sums[:, WON], sums[:, MET]
    with np.errstate(invalid="ignore", divide="ignore"):
        ratio = won / met
        spread, noise = (
            won_squared - 2 * ratio * products + ratio**2 * met_squared
            for won_squared, products, met_squared in (sums[:, SPREAD].T, sums[:, NOISE].T)
        )
        squares = (1 - played_share) * spread * runouts / (runouts - 1) + played_share * noise
        errors = np.sqrt(np.maximum(squares, 0)) / (met * pot_size(2))
    several_boards = sums[:, SPREAD][:, -1] < met**2
    return np.where(several_boards, errors, np.nan)
