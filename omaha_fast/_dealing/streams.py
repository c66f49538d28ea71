"""Random cards. A stream is a SplitMix64 counter, keyed so that work can be split in any way."""

from typing import Any

import numpy as np

from .._cards.deck import DECK_SIZE
from .._cards.sets import IdsOut
from .._compile.kernels import inlined, kernel
from .._compile.llvm import scaled, stack_array
from .._runtime.checks import check_count

INCREMENT = np.uint64(0x9E3779B97F4A7C15)


def stream_key(seed: int | None) -> int:
    """The 63-bit key of a seed's random streams; a fresh one for None."""
    entropy = None if seed is None else check_count("seed", seed, least=0)
    return int(np.random.SeedSequence(entropy).generate_state(1, np.uint64)[0]) >> 1


@kernel
def deal_rows(key: int, first_row: int, holes: IdsOut, boards: IdsOut) -> None:
    """Deal each row from a stream of its own. `holes` has all the players' cards in one row."""
    deck = stack_array(DECK_SIZE, np.uint8)
    for row in range(len(holes)):
        state = new_stream(key, first_row + row)
        for card in range(DECK_SIZE):
            deck[card] = card
        for place in range(holes.shape[1]):
            state, holes[row, place] = draw(state, deck, place, DECK_SIZE)
        for place in range(boards.shape[1]):
            state, boards[row, place] = draw(state, deck, holes.shape[1] + place, DECK_SIZE)


@inlined
def scramble(state: Any) -> Any:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inlined
def new_stream(key: int, number: int) -> Any:
    """The first state of the stream with this number."""
    return scramble(np.uint64(key) + np.uint64(number) * INCREMENT)


@inlined
def below(state: Any, limit: int) -> tuple[Any, int]:
    """The next state, and a number below `limit`, uniform to within limit / 2**64."""
    state += INCREMENT
    return state, scaled(scramble(state), limit)


@inlined
def draw(state: Any, deck: Any, place: int, size: int) -> tuple[Any, int]:
    """One step of a shuffle: swap a random card of `deck[place:size]` to `place`."""
    state, offset = below(state, size - place)
    chosen = np.uint64(place + offset)
    card = deck[chosen]
    deck[chosen], deck[place] = deck[place], card
    return state, card
