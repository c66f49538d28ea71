"""Every option that takes one value refuses anything else, by its name, in every public call."""

import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import omaha_fast as of

HAND, RIVAL, FLOP, RIVER = "AsKsQd2c", "9h9d3c4c", "5s6sTd", "5s6sTdJdQc"
HANDS = [HAND, RIVAL]
HISTORY = Path(__file__).parents[2] / "examples" / "sample_hands.txt"
ONE_DEAL = [
    "best_five",
    "canonical",
    "draws",
    "evaluate",
    "evaluate_low",
    "hand_strength",
    "made_hand",
    "nut_rank",
    "valid",
]
ARGUMENTS = dict.fromkeys(ONE_DEAL, (HAND, FLOP)) | {
    "all_hands": (),
    "batch_equity": ([HANDS], FLOP),
    "breakdown": ("AA", FLOP),
    "category": (1,),
    "deal": (1,),
    "describe": (1,),
    "equity": (HANDS, FLOP),
    "equity_by_card": (HANDS, FLOP),
    "equity_by_flop": (HANDS,),
    "equity_by_hand": (HANDS, FLOP),
    "evaluate_file": ("deals.csv", "scored.csv"),
    "expected_payouts": (HANDS, FLOP, [1, 1]),
    "hand_index": (HAND,),
    "in_range": ("AA", HAND),
    "payouts": (HANDS, RIVER, [1, 1]),
    "read_histories": (HISTORY,),
    "showdown": (HANDS, RIVER),
    "starting_hand": (HAND,),
    "strength_table": (RIVER, HANDS),
    "warm_up": (),
    "Indexer": (),
    "Indexer.deal": (0,),
    "Indexer.index": (HAND, FLOP),
    "Indexer.weight": (0,),
    "Range": ("AA",),
    "Range.from_file": ("range.txt",),
    "Range.from_weights": ([1.0], [HAND]),
    "Terminal": (RIVER, HANDS),
    "Terminal.fold": ([1.0, 1.0],),
    "Terminal.matrix": ([0, 1],),
    "Terminal.showdown": ([1.0, 1.0],),
    "Terminal.values": ([1.0, 1.0], 2, 1),
}
FLAGS = ["by_pot", "describe", "equity", "for_spreadsheet", "hilo", "low", "progress", "raw"]
COUNTS = ["bins", "board_cards", "hole_cards", "runouts", "seed", "threads", "trials", "workers"]
CHOICES = ["encoding", "format", "method", "notation", "on_error", "rules"]
BAD = [np.array([1, 1]), pd.Series([1, 1]), [1], "nonsense"]


def call_named(name):
    owner, _, method = name.rpartition(".")
    if not owner:
        return getattr(of, name)
    kind = getattr(of, owner)
    return getattr(kind if method.startswith("from_") else kind(*ARGUMENTS[owner]), method)


def options_of(call):
    optional = [
        p.name for p in inspect.signature(call).parameters.values() if p.default is not p.empty
    ]
    return [name for name in optional if name in FLAGS + COUNTS + CHOICES]


def test_every_public_function_with_options_is_tried():
    functions = [name for name in of.__all__ if inspect.isfunction(getattr(of, name))]
    assert {name for name in functions if options_of(getattr(of, name))} <= set(ARGUMENTS)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_an_option_refuses_all_but_one_value_by_its_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deals.csv").write_text(f"hole,board\n{HAND},{RIVER}\n")
    Path("range.txt").write_text("AA\n")
    call, misses = call_named(name), []
    for option in options_of(call):
        for value in BAD:
            try:
                call(*ARGUMENTS[name], **{option: value})
                misses.append(f"{option}={type(value).__name__} was taken")
            except (TypeError, ValueError) as error:
                if option not in str(error):
                    misses.append(f"{option}={type(value).__name__}: {error}")
    assert not misses, "\n".join(misses)


def test_numpys_scalars_are_one_value():
    hole, board = of.deal(np.int16(3), seed=np.array(1), hole_cards=np.uint8(5))
    assert np.array_equal(hole, of.deal(3, seed=1, hole_cards=5)[0])
    assert of.showdown(HANDS, RIVER, hilo=np.True_, rules=np.str_("standard")).low is not None
    assert of.showdown(HANDS, RIVER, hilo=np.False_).low is None
    with pytest.raises(TypeError, match="threads must be a whole number"):
        of.evaluate(hole, board, threads=np.True_)


@pytest.mark.parametrize("value", BAD[:3])
def test_a_count_of_rows_or_seats_is_one_value(value):
    with pytest.raises(TypeError, match="n must be a whole number"):
        of.deal(value)
    with pytest.raises(TypeError, match="players must be a whole number"):
        of.deal(1, players=value)
