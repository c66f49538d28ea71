"""`decisions`, against a plain walk through each hand."""

import numpy as np
import pytest
from build_sample_hands import session
from history_samples import PHH, POKERSTARS, edited, numbered, read_text

import omaha_fast as of
from omaha_fast._histories import decisions

ADDED = ["player", "position", "hole", "board", "stack", "rivals", "big_blind", "net"]
CARDS_ON = {"preflop": 0, "flop": 3, "turn": 4, "river": 5}


def walked(found, is_chosen):
    hands = {(hand["site"], hand["hand"]): hand for hand in found.hands.to_pylist()}
    tables = {key: {} for key in hands}
    for seat in found.seats.to_pylist():
        tables[seat["site"], seat["hand"]][seat["seat"]] = seat
    for action in found.actions.to_pylist():
        key = action["site"], action["hand"]
        hand, still_in = hands[key], tables[key]
        if action["action"] == "return":
            continue
        seat = still_in[action["seat"]]
        if action["action"] not in ("ante", "post") and seat["hole"] and is_chosen(seat):
            board = hand["board"][: 2 * CARDS_ON[action["street"]]]
            known = seat | {"board": board, "rivals": len(still_in) - 1}
            yield action | {name: (hand | known)[name] for name in ADDED}
        if seat["stack"] is not None:
            seat["stack"] = round(seat["stack"] - action["amount"], 2)
        if action["action"] == "fold":
            del still_in[action["seat"]]


def test_the_heros_decisions(tmp_path):
    found = read_text(tmp_path, POKERSTARS)
    mine = found.decisions()
    assert mine.column_names == found.actions.column_names + ADDED
    assert mine.select(["action", "board", "stack", "rivals", "to_call"]).to_pydict() == {
        "action": ["raise", "bet", "check", "call"],
        "board": ["", "2d5cQh", "2d5cQhJs", "2d5cQhJs"],
        "stack": [49, 44, 32, 32],
        "rivals": [1, 1, 1, 1],
        "to_call": [1, 0, 0, 32],
    }
    assert found.decisions("Cy")["action"].to_pylist() == ["call", "call", "bet"]
    assert not len(found.decisions("Ann"))  # her cards were never shown
    with pytest.raises(ValueError, match="no hand has a player named 'Dee'"):
        found.decisions("Dee")


@pytest.mark.parametrize("block", [7, 50_000])
def test_a_session_against_a_plain_walk(block, tmp_path, monkeypatch):
    monkeypatch.setattr(decisions, "HANDS_PER_BLOCK", block)
    found = read_text(tmp_path, "\n\n".join(text for text, _ in session(42, seed=3)))
    assert found.decisions().to_pylist() == list(walked(found, lambda seat: seat["hero"]))
    theirs = list(walked(found, lambda seat: seat["player"] == "East"))
    assert found.decisions("East").to_pylist() == theirs != []


def test_real_files_against_a_plain_walk(samples):
    found = of.read_histories([samples / "histories", samples / "unread"])
    mine = found.decisions()
    assert mine.to_pylist() == list(walked(found, lambda seat: seat["hero"]))
    assert min(mine["rivals"].to_pylist()) == 1
    has_flop = np.array([board != "" for board in mine["board"].to_pylist()])
    assert ((of.made_hand(mine["hole"], mine["board"], fill=255) != 255) == has_flop).all()


def test_merged_copies_have_both_heroes(tmp_path):
    friends = edited(POKERSTARS, ("Bob [5d Qs Qc 7d]\n", "Cy [Kd Kh Ad Ks]\n"))
    players = read_text(tmp_path, POKERSTARS + friends).decisions()["player"].to_pylist()
    assert players == ["Bob", "Cy", "Bob", "Cy", "Bob", "Cy", "Bob"]


def test_an_unknown_stack_stays_unknown(tmp_path):
    found = read_text(tmp_path, edited(PHH, ("[50, 1080.5", "[50, inf"), ("finishing_", "_")))
    assert found.decisions("Cy")["stack"].to_pylist() == [None] * 3


def test_hands_without_actions_have_no_decisions(tmp_path):
    old, new = read_text(tmp_path, numbered(1)), read_text(tmp_path, numbered(2))
    bare = of.Histories(old.hands, old.seats, old.skipped)
    assert bare.decisions().schema == new.decisions().schema and not len(bare.decisions())
    assert of.Histories.concat([bare, new]).decisions().to_pylist() == new.decisions().to_pylist()


@pytest.mark.slow
@pytest.mark.parametrize("in_pandas", [False, True])
def test_the_columns_go_straight_into_the_calls(in_pandas, tmp_path):
    mine = read_text(tmp_path, POKERSTARS).decisions()
    mine = mine.to_pandas() if in_pandas else mine
    hole, board = mine["hole"], mine["board"]
    assert list(of.made_hand(hole, board, fill=255)) == [255] + [of.MadeHand.SET] * 3
    assert list(of.draws(hole, board, fill=255).flush_outs) == [255, 0, 0, 0]
    assert list(of.in_range("QQ", hole, board)) == [1] * 4
    exact = of.hand_strength(hole, board, fill=-1)
    assert exact[0] == -1 and exact[1] == of.hand_strength("5dQsQc7d", "2d5cQh")
    sampled = of.hand_strength(hole, board, rivals=mine["rivals"], trials=5000, seed=1)
    assert sampled[1:] == pytest.approx(exact[1:], abs=0.03) and 0.5 < sampled[0] < 0.7
