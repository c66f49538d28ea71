"""Users store tables by the numbers of `Indexer`, so these must never change."""

import hashlib

import numpy as np
import pytest

import omaha_fast as of

HAND, BOARD = "AsKs7d7c2h9d", "Ts9s4dQc4h"
# (rounds, hole cards): the index of the first cards of HAND and BOARD, and a digest of 5,000 deals
PINNED = {
    ((), 4): (14_541, "8398cfdf13e87268"),
    ((), 5): (134_054, "bf44ed49df355f93"),
    ((), 6): (958_271, "4db970e292d75d0d"),
    ((3,), 4): (60_441_010, "862b9376adf6171a"),
    ((3,), 5): (531_827_996, "957153709115cc90"),
    ((3,), 6): (3_854_560_643, "f1806cb7c874f731"),
    ((3, 1), 4): (2_646_957_937, "ee3da31b405a07f1"),
    ((3, 1), 5): (23_055_610_863, "3c735ad691f3faea"),
    ((3, 1), 6): (164_366_748_512, "2aa20bc69b69dc13"),
    ((3, 1, 1), 4): (115_020_832_702, "09d1d179232e0cd8"),
    ((3, 1, 1), 5): (984_721_791_672, "dffc4356fb36f6be"),
    ((3, 1, 1), 6): (6_877_375_132_216, "8afc7685d18154bb"),
    ((4,), 4): (983_112_510, "359a2de6744e0b6a"),
    ((4,), 5): (8_550_209_496, "83e605114c0d078c"),
    ((4,), 6): (60_905_689_662, "1ec85ce91ae6e08d"),
    ((5,), 4): (6_530_174_333, "b5bc7fbd9dd63b67"),
    ((5,), 5): (55_792_274_985, "9048d1d7855a63db"),
    ((5,), 6): (389_232_099_873, "18f8aaac6ec6d3cf"),
}


@pytest.mark.parametrize(("rounds", "hole_cards"), PINNED, ids=str)
def test_the_numbering_stays(rounds, hole_cards):
    indexer, (index, digest) = of.Indexer(rounds, hole_cards), PINNED[rounds, hole_cards]
    assert indexer.index(HAND[: 2 * hole_cards], BOARD[: 2 * sum(rounds)]) == index
    evenly_spread = np.arange(5000) * (indexer.size - 1) // 4999
    hole, board = indexer.deal(evenly_spread)
    assert hashlib.sha256(np.hstack([hole, board]).tobytes()).hexdigest()[:16] == digest
    assert (indexer.index(hole, board) == evenly_spread).all()
