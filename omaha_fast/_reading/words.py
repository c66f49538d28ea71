"""Players' words for what a hand has on a board. Bit i of a mask stands for WORDS[i]."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from .._cards.deck import CLUBS, DECK, FULL_BOARD, ids_of
from .._cards.ranks import ranks_of, straights
from .._cards.sets import Sets
from .._compile.arguments import Array, Ints
from .._compile.kernels import kernel
from .._compile.primitives import popcount
from .._inputs.faults import BOARD, HAND, read_set
from .._lookup.game import Game
from .._lookup.one_deal import PAIR_COLUMN, high_on, rank_row, read_board
from .._lookup.tables import Scores, TablesHolder
from .classes import FLUSH, STRAIGHT, MadeHand, made_class, worst_scores
from .outs import flush_suits, straight_cards

MADE_WORDS = tuple(made.label.replace(" ", "") for made in MadeHand)
STRAIGHT_DRAWS = ("wrap", "oesd", "gutshot")
WORDS = (*MADE_WORDS, *STRAIGHT_DRAWS, "nfd", "fd", "nuts")

# The mask of each term of range text.
MASKS = {word: 1 << place for place, word in enumerate(WORDS)}
WRAP, OESD, GUTSHOT, NFD, FD, NUTS = (MASKS[word] for word in WORDS[len(MADE_WORDS) :])
MASKS |= {
    f"{word}+": sum(MASKS[better] for better in ladder[: place + 1])
    for ladder in (MADE_WORDS, STRAIGHT_DRAWS)
    for place, word in enumerate(ladder)
}
FEWEST_OESD, FEWEST_WRAP = 5, 9  # straight outs

MasksOut = Annotated[NDArray[np.uint32], Array(np.uint32, writable=True)]


def word_masks(hands: Sets, board: int, game: Game) -> NDArray[np.uint32]:
    """The words that hold for each legal hand on a board of three to five cards.

    None holds for a hand that the board blocks, and no draw on a river.
    """
    free = DECK & ~board
    top_cards = sum(1 << ids_of(free & (CLUBS << suit))[0] for suit in range(4))
    masks = np.empty(len(hands), dtype=np.uint32)
    mark_words(
        np.ascontiguousarray(hands), board, top_cards, *_ranked_pairs(board, game),
        worst_scores(game.rules), straights(game.rules), game.holder, masks,
    )  # fmt: skip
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
    hands: Sets, board: int, top_cards: int, pairs: Sets, pair_scores: Scores, worst: Ints,
    runs: Ints, holder: TablesHolder, masks: MasksOut,
) -> None:  # fmt: skip
    tables = holder[0]
    number, suit = read_board(board, tables)
    to_come = DECK & ~board if popcount(board) < FULL_BOARD else 0
    ranks = straighteners = 0
    for row in range(len(hands)):
        hole = int(hands[row])
        if hole & board:
            masks[row] = 0
            continue
        score = int(high_on(hole, board, number, suit, tables))
        made, rival = made_class(hole, board, score, worst), 0
        while pairs[rival] & hole and pair_scores[rival] < score:
            rival += 1
        mask = (1 << (made - 1)) | (NUTS * int(pair_scores[rival] >= score))
        if ranks != ranks_of(hole):  # neighbours in a range mostly have the same
            ranks = ranks_of(hole)
            straighteners = to_come & straight_cards(ranks, ranks_of(board), runs)
        outs = popcount(straighteners & ~hole) * int(made > STRAIGHT)
        mask |= (
            WRAP if outs >= FEWEST_WRAP else OESD if outs >= FEWEST_OESD else GUTSHOT * min(outs, 1)
        )
        suits = flush_suits(hole, board) & to_come if made > FLUSH else 0
        masks[row] = mask | (FD * int(suits != 0)) | (NFD * int((suits & hole & top_cards) != 0))
