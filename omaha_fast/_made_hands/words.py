"""Players' words for what a hand has on a board. Bit i of a mask stands for WORDS[i]."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK, FEWEST_BOARD, FULL_BOARD, ids_of
from .._cards.ranks import at_least, rank_counts, ranks_of
from .._cards.sets import Sets
from .._compile.arguments import Array
from .._compile.helpers import inlined
from .._compile.kernels import kernel
from .._compile.primitives import lowest, popcount
from .._inputs.faults import BOARD, HAND, read_set
from .._lookup.game import Game
from .._lookup.one_deal import PAIR_COLUMN, high_on, low_ranks, rank_row, read_board
from .._lookup.tables import NO_LOW, Scores, Tables, TablesHolder
from .classes import FLUSH, SET, STRAIGHT, TWO_PAIR, MadeHand, has_wheel, made_class
from .nuts import rank_nuts
from .straights import from_highest_down, has_top_straight, straight_cards

MADE_WORDS = tuple(made.label.replace(" ", "") for made in MadeHand)
STRAIGHT_DRAWS = ("wrap", "oesd", "gutshot")
FINER_WORDS = ("topset", "toptwo", "nutflush", "nutstraight", "bdfd")
LOW_WORDS = ("low", "nutlow", "lowdraw", "nutlowdraw")
HIGH_WORDS = (*MADE_WORDS, *STRAIGHT_DRAWS, "nfd", "fd", "nuts", *FINER_WORDS)
WORDS = (*HIGH_WORDS, *LOW_WORDS)

# The mask of each term of range text.
MASKS = {word: 1 << place for place, word in enumerate(WORDS)}
MASKS |= {
    f"{word}+": sum(MASKS[better] for better in ladder[: place + 1])
    for ladder in (MADE_WORDS, STRAIGHT_DRAWS)
    for place, word in enumerate(ladder)
}
WRAP, OESD, GUTSHOT = (MASKS[word] for word in STRAIGHT_DRAWS)
NFD, FD, NUTS = MASKS["nfd"], MASKS["fd"], MASKS["nuts"]
TOP_SET, TOP_TWO, NUT_FLUSH, NUT_STRAIGHT, BDFD = (MASKS[word] for word in FINER_WORDS)
LOW, NUT_LOW, LOW_DRAW, NUT_LOW_DRAW = (MASKS[word] for word in LOW_WORDS)
ANY_LOW_WORD = LOW | NUT_LOW | LOW_DRAW | NUT_LOW_DRAW
FEWEST_OESD, FEWEST_WRAP = 5, 9  # straight outs

Masks = NDArray[np.uint32]
MasksOut = Annotated[Masks, Array(np.uint32, writable=True)]


def word_masks(hands: Sets, board: int, game: Game) -> Masks:
    """The words that hold for each legal hand on one board of three to five cards.

    None holds for a hand that the board blocks. The low words hold only in a hi-lo game.
    """
    masks = np.empty(len(hands), dtype=np.uint32)
    pairs, scores = _ranked_pairs(board, game)
    mark_words(np.ascontiguousarray(hands), board, pairs, scores, game.hilo, game.holder, masks)
    return masks


def deal_word_masks(holes: Sets, boards: Sets, scores: Scores, wanted: int, game: Game) -> Masks:
    """The words that hold for legal deals with these high scores. Only the `wanted` are sure."""
    masks = np.empty(len(holes), dtype=np.uint32)
    lows = bool(wanted & ANY_LOW_WORD)
    mark_deal_words(holes, boards, scores, lows, game.holder, masks)
    if wanted & NUTS:
        ranks = np.empty(len(holes), dtype=np.uint8)
        rank_nuts(holes, boards, False, game.holder, ranks)
        masks[ranks == 1] |= NUTS
    return masks


def named_draws(hole: Any, board: Any, rules: str) -> list[str]:
    """The words for one legal deal's draws. A nut flush draw goes by that word alone."""
    hands = np.array([read_set(hole, HAND)])
    mask = int(word_masks(hands, read_set(board, BOARD), Game(rules=rules))[0])
    words = [word for word in (*STRAIGHT_DRAWS, "nfd", "fd") if mask & MASKS[word]]
    return words[:-1] if "nfd" in words else words


def _ranked_pairs(board: int, game: Game) -> tuple[Sets, Scores]:
    """Every two cards that the board leaves, and their scores on it, best first."""
    cards = np.array(ids_of(DECK & ~board), dtype=np.int64)
    first, second = (cards[side] for side in np.triu_indices(len(cards), 1))
    pairs, columns = (1 << first) | (1 << second), PAIR_COLUMN[first, second]
    tables = game.tables
    row, suit = read_board(board, tables)
    scores = tables["unsuited"][row, columns]
    flushes = tables["suited"][rank_row(board & suit, tables), columns]
    np.minimum(scores, flushes, out=scores, where=(pairs & ~suit) == 0)
    order = np.argsort(scores)
    return pairs[order], scores[order]


@kernel(plain=lambda hands, *_: 100 * len(hands))
def mark_words(
    hands: Sets,
    board: int,
    pairs: Sets,
    pair_scores: Scores,
    lows: bool,
    holder: TablesHolder,
    masks: MasksOut,
) -> None:
    tables = holder[0]
    number, suit = read_board(board, tables)
    wheel = has_wheel(tables)
    for row in range(len(hands)):
        hole = int(hands[row])
        if hole & board:
            masks[row] = 0
            continue
        score = int(high_on(hole, board, number, suit, tables))
        mask = high_words(hole, board, score, wheel)
        rival = 0
        while pairs[rival] & hole and pair_scores[rival] < score:
            rival += 1
        if pair_scores[rival] >= score:
            mask |= NUTS
        masks[row] = mask | low_words(hole, board, tables) if lows else mask


@kernel(plain=lambda holes, *_: 100 * len(holes))
def mark_deal_words(
    holes: Sets, boards: Sets, scores: Scores, lows: bool, holder: TablesHolder, masks: MasksOut
) -> None:
    tables = holder[0]
    wheel = has_wheel(tables)
    for row in range(len(masks)):
        masks[row] = high_words(int(holes[row]), int(boards[row]), int(scores[row]), wheel)
    # In a loop of their own, as their branches would keep the one above out of vectors.
    for row in range(len(masks) if lows else 0):
        masks[row] |= low_words(int(holes[row]), int(boards[row]), tables)


@inlined
def high_words(hole: int, board: int, score: int, wheel: bool) -> int:
    """All the high words but `nuts`. Free of branches, like `made_class`."""
    made = made_class(hole, board, score, wheel)
    held, shown = ranks_of(hole), ranks_of(board)
    mask = 1 << (made - 1)

    sets = at_least(2, rank_counts(hole)) & shown
    top_hits = shown & ~from_highest_down(shown & ~held)  # above any board rank that is missed
    mask |= TOP_SET * int((made == SET) & (sets > (shown ^ sets)))
    mask |= TOP_TWO * int((made == TWO_PAIR) & (without_lowest(top_hits) != 0))
    mask |= NUT_STRAIGHT * int((made == STRAIGHT) & has_top_straight(held, shown, wheel))

    board_cards = popcount(board)
    outs = popcount(straight_cards(held, shown, wheel) & ~hole & ~board)
    draw = GUTSHOT * int(outs > 0)
    draw = OESD if outs >= FEWEST_OESD else draw
    draw = WRAP if outs >= FEWEST_WRAP else draw
    mask |= draw * int((made > STRAIGHT) & (board_cards < FULL_BOARD))

    possible = NUT_FLUSH * int(made == FLUSH)
    possible |= (FD | NFD) * int((made > FLUSH) & (board_cards < FULL_BOARD))
    possible |= BDFD * int((made > FLUSH) & (board_cards == FEWEST_BOARD))
    for shift in range(4):
        mask |= possible & suit_words(hole, board, CLUBS << shift)
    return mask


@inlined
def suit_words(hole: int, board: int, suit: int) -> int:
    """The words that one suit would give, if the hand's class and the street allow them."""
    held, shown = hole & suit, board & suit
    has_top_card = int(held > (suit & ~hole & ~board))
    after_one = without_lowest(shown)
    words = BDFD * int(shown != 0)
    words = FD | (NFD * has_top_card) if after_one else words
    words = NUT_FLUSH * has_top_card if without_lowest(after_one) else words
    return words * int(without_lowest(held) != 0)


@inlined
def without_lowest(bits: int) -> int:
    """In vectors, this tells one bit from several more quickly than counting them."""
    return bits & (bits - 1)


@inlined
def low_words(hole: int, board: int, tables: Tables) -> int:
    held, shown = low_ranks(hole), low_ranks(board)
    own = tables.low[shown, held]
    if own != NO_LOW:
        best_unseen = tables.low[shown, low_ranks(DECK & ~hole & ~board)]
        return LOW | (NUT_LOW * int(own <= best_unseen))

    # A low takes five ranks, two from the hand and three from the board. One is still to come.
    one_short = popcount(held) >= 2 and popcount(shown) >= 2 and popcount(held | shown) >= 4
    if not one_short or popcount(board) == FULL_BOARD:
        return 0
    first = lowest(~shown)
    second = lowest(~shown ^ (1 << first))
    return LOW_DRAW | (NUT_LOW_DRAW * ((held >> first) & (held >> second) & 1))
