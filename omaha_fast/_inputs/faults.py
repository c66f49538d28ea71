"""Say what is wrong with one deal. Kernels only find the row; this reads it again, slowly."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._cards.deck import (
    BAD_SET,
    BOARD_SIZES,
    DECK_SIZE,
    HOLE_SIZES,
    MOST_BOARDS,
    NO_CARD,
    NOT_A_CARD,
    RANKS,
    ids_of,
    set_of,
)
from .._cards.sets import Sets
from .._cards.spelling import CARD_NAMES, END, encoded, next_card, set_from_text
from .._runtime.errors import CardError, RowIndex, as_row, quoted
from .cards import CardRows, Index
from .foreign import as_list, as_numpy, is_arrow, is_foreign_array, own_card

HAND, BOARD, DEAD = "the hand", "the board", "the dead cards"
NULLS = "None", "nan", "<NA>"  # as Python, numpy and pandas print them
ANY_SIZE = range(DECK_SIZE + 1)
# How players write cards whose suits do not matter: K72, or T94r for a rainbow flop.
RANKS_ALONE = re.compile(
    rf"(?P<ranks>[{RANKS}]{{3,6}}|[{RANKS}](?:[ ,-]+[{RANKS}]){{2,5}}) *"
    r"(?:r|rb|rainbow|(?P<two_tone>ss|ds|tt|fd|two.?tone)|(?P<monotone>m|sss|mono|monotone)|[shdc])?",
    re.IGNORECASE,
)


def explain(
    hands: Iterable[tuple[str, object]],
    boards: Iterable[tuple[str, object]],
    row: RowIndex = None,
    board_sizes: Sequence[int] = BOARD_SIZES,
    otherwise: str = "these cards are not a deal",
) -> CardError:
    """The error for named hands and boards that a kernel found illegal. DEAD may come last."""
    try:
        held = [(name, read_set(hand, name, HOLE_SIZES)) for name, hand in hands]
        shared = [
            (name, read_set(cards, name, ANY_SIZE if name == DEAD else board_sizes))
            for name, cards in boards
        ]
        for board in shared:  # one card may be on several boards
            check_apart([*held, board, *(dead for dead in shared if dead[0] == DEAD != board[0])])
        check_one_size(held)
    except CardError as error:
        return CardError(error.cause, row)
    return CardError(otherwise if held else "no seat has a hand", row)


def is_id(value: Any) -> bool:
    whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    return whole and 0 <= value < DECK_SIZE


def is_no_card(value: Any) -> bool:
    return isinstance(value, int | np.integer) and bool(value == NO_CARD)


def is_null(value: Any) -> bool:
    return value is None or (not hasattr(value, "__len__") and str(value) in NULLS)


def is_empty_list(value: Any) -> bool:
    """`as_cards` takes one for a batch of no rows, where a caller may mean no cards."""
    return isinstance(value, list | tuple) and not value


def read_ids(value: object, name: str) -> list[int]:
    """The ids in one hand, given in any form. Repeats are left to the caller."""
    if is_foreign_array(type(value)):
        value = as_list(value)
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        return _read_text(value, name)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, Iterable) or isinstance(value, Mapping):
        if str(value) in NULLS:
            raise CardError(f"{name} {'are' if name == DEAD else 'is'} missing (null)")
        raise CardError(f"{name} must be text or card ids, not {quoted(value)}")
    ids, value = [], [own_card(card) for card in value]
    while value and is_no_card(value[-1]):
        value.pop()
    if any(map(is_id, value)) and any(isinstance(card, str | bytes) for card in value):
        raise CardError(f"{name} {quoted(value)} mixes ids and text; give one or the other")
    for card in value:
        if isinstance(card, str | bytes):
            ids += read_ids(card, name)
        elif is_id(card):
            ids.append(int(card))
        elif is_no_card(card):
            raise CardError(f"{NO_CARD} in {name} is NO_CARD, which may not come before a card")
        else:
            shown = card.item() if isinstance(card, np.generic) else card
            is_padding = shown is None or (isinstance(shown, int) and shown == -1)
            hint = f"; a card that is not dealt is NO_CARD, {NO_CARD}" * is_padding
            raise CardError(f"{quoted(shown)} in {name} is not a card id (0 to 51){hint}")
    return ids


def _read_text(text: str, name: str) -> list[int]:
    data = encoded(text)
    ids: list[int] = []
    card, at = next_card(data, 0, len(data))
    while card != END and len(ids) <= DECK_SIZE:
        if card == NOT_A_CARD:
            if example := _with_suits(text):
                raise CardError(
                    f"{name} {quoted(text)} needs a suit for each card: write it like {example}"
                )
            word = re.split(r"[\s,;\]]", data[at : at + 12].decode(errors="ignore"))[0]
            word = word[: 3 if word.startswith("10") else 2] or chr(data[at])
            whole = "" if word == text else f" {quoted(text)}"
            hint = "; give ids as numbers, in every row" * (len(word) > 1 and word.isdecimal())
            raise CardError(
                f"{quoted(word)} in {name}{whole} is not a card, such as As or Td{hint}"
            )
        ids.append(card)
        card, at = next_card(data, at, len(data))
    return ids


def _with_suits(text: str) -> str | None:
    """For text that gives ranks alone, cards of those ranks that show how to write them."""
    found = RANKS_ALONE.fullmatch(text.strip().replace("10", "T"))
    if not found:
        return None
    wanted = "ssssss" if found["monotone"] else "sshhdc" if found["two_tone"] else "sdhcsd"
    cards: list[str] = []
    for rank, suit in zip(re.findall(r"\w", found["ranks"].upper()), wanted, strict=False):
        free = [rank + other for other in suit + "sdhc" if rank + other not in cards]
        if not free:
            return None
        cards.append(free[0])
    return "".join(cards)


def read_set(value: object, name: str, sizes: Sequence[int] = ANY_SIZE) -> int:
    """The card set of one hand, which must have one of these sizes."""
    if isinstance(value, str):
        cards = set_from_text(encoded(value))
        if cards != BAD_SET and cards.bit_count() in sizes:
            return cards
    ids = read_ids(value, name)
    names = [CARD_NAMES[card] for card in ids]
    if len(ids) not in sizes:
        shown = f" ({''.join(names)})" if 0 < len(ids) < 10 else ""
        held = "too many" if len(ids) > DECK_SIZE else len(ids) or "no"
        needed = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else sizes[0]
        plural = "" if held == 1 else "s"
        raise CardError(f"{name} has {held} card{plural}{shown} but needs {needed}")
    for place, card in enumerate(names):
        if card in names[:place]:
            raise CardError(f"{card} is twice in {name}")
    return set_of(ids)


def refuse_first(cards: CardRows, wrong: Any, name: str, sizes: Sequence[int] = ANY_SIZE) -> None:
    """Raise for the first row that is marked `wrong`, if there is one."""
    if wrong.any():
        index = tuple(np.argwhere(wrong)[0])
        try:
            read_set(cards.given(index), name, sizes)
        except CardError as error:
            raise CardError(error.cause, as_row(index)) from None
        raise CardError(f"{name} is not a set of cards", as_row(index))


def refuse_sizes(cards: CardRows, sets: Sets, name: str, sizes: Sequence[int]) -> None:
    """Raise for the first row that is bad, or has none of these consecutive sizes."""
    found = np.bitwise_count(sets)
    refuse_first(cards, (sets < 0) | (found < sizes[0]) | (found > sizes[-1]), name, sizes)


def check_apart(named_sets: Iterable[tuple[str, int]]) -> None:
    """Raise if a card is in two of the sets."""
    earlier: list[tuple[str, int]] = []
    for name, cards in named_sets:
        for other_name, other in earlier:
            if cards & other:
                card = CARD_NAMES[ids_of(cards & other)[0]]
                raise CardError(f"{card} is in both {other_name} and {name}")
        earlier.append((name, cards))


def check_one_size(named_sets: Sequence[tuple[str, int]]) -> None:
    for name, cards in named_sets[1:]:
        first_name, first = named_sets[0]
        if cards.bit_count() != first.bit_count():
            raise CardError(
                f"{first_name} has {first.bit_count()} cards and {name} has {cards.bit_count()}, "
                "but hands must be of one size"
            )


def is_list_of_hands(value: object) -> bool:
    if not isinstance(value, list | tuple | np.ndarray) or not len(value):
        return False
    try:
        return all(len(read_ids(hand, HAND)) in HOLE_SIZES for hand in value)
    except CardError:
        return False


def row_at(number: int, shape: Index) -> RowIndex:
    """A row of the flattened batch, as `CardError.row` gives it."""
    return as_row(tuple(map(int, np.unravel_index(number, shape))))


def seat_name(seat: int) -> str:
    return f"player {seat + 1}'s hand"


def board_name(number: int) -> str:
    return f"board {number + 1}" if number else BOARD


def listed_boards(more_boards: Any) -> list[Any]:
    """`more_boards` as a list, if it is one: a lone board would be taken apart into its cards."""
    if type(more_boards) is tuple and not more_boards:  # the usual case, in no time
        return []
    if is_arrow(more_boards):
        raise CardError("more_boards must be a list of boards: put each column of them in a list")
    if is_foreign_array(type(more_boards)) and not hasattr(more_boards, "__dask_graph__"):
        more_boards = as_numpy(more_boards)
    if isinstance(more_boards, str | bytes) or not np.iterable(more_boards):
        raise CardError(f"more_boards must be a list of boards, not {quoted(more_boards)}")
    boards = list(more_boards)
    if len(boards) >= MOST_BOARDS:
        raise CardError(f"a pot has at most {MOST_BOARDS} boards, not {len(boards) + 1}")
    return boards
