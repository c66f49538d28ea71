"""A damaged line may cost its hand, but never changes a result."""

import random
import re
from collections import defaultdict
from pathlib import Path

import pytest
from build_sample_hands import session
from history_samples import IPOKER, OLD_PARTYPOKER, POKER888, TEXTS, edited, read_text
from history_site_samples import KINDS

import omaha_fast as of

HANDS = {**TEXTS, **{kind: text for kind, (text, _, _) in KINDS.items()}}
# Bovada's total and summary fix its rake, though it states none.
STATE_RAKE = [name for name, text in HANDS.items() if re.search("Rake|Total Pot", text)]
# These are not cut: nothing could tell a winner's shortened amount from a larger rake.
STATE_NO_RAKE = {"888poker": POKER888, "old_partypoker": OLD_PARTYPOKER, "ipoker": IPOKER}


def damaged(text, rng, cuts):
    """`text` with each line in turn deleted, doubled, and cut at some random places."""
    lines = text.splitlines()
    for at, line in enumerate(lines):
        ends = rng.sample(range(len(line)), min(cuts, len(line)))
        for new in [[], [line, line], *([line[:end]] for end in ends)]:
            yield "\n".join([*lines[:at], *new, *lines[at + 1 :], ""])


def wrongly_read(folder, text, cuts, id_in_text="1001"):
    """The damaged copies that give other nets. Each has its own id, lest they be merged."""
    copies = [text, *damaged(text, random.Random(0), cuts)]
    for number, copy in enumerate(copies):
        own_id = str(10**6 + number)
        (folder / str(number)).write_text(copy.replace(id_in_text, own_id), encoding="utf-8")
    found, nets = of.read_histories(folder), defaultdict(dict)
    files = {hand["hand"]: int(Path(hand["file"]).name) for hand in found.hands.to_pylist()}
    for seat in found.seats.to_pylist():
        if seat["net"]:
            nets[files[seat["hand"]]][seat["player"]] = seat["net"]
    listed = {int(Path(file).name) for file in found.skipped["file"].to_pylist()}
    assert 0 in files.values() and listed | set(files.values()) == set(range(len(copies)))
    return [copies[number] for number in files.values() if nets[number] != nets[0]]


@pytest.mark.parametrize(
    "name", [name for name in STATE_RAKE if name in TEXTS or name[0].isupper()]
)
def test_one_damaged_line_in_each_format(name, tmp_path):
    assert wrongly_read(tmp_path, HANDS[name], cuts=2) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", STATE_RAKE)
def test_many_cuts_in_each_kind_of_hand(name, tmp_path):
    assert wrongly_read(tmp_path, HANDS[name], cuts=6) == []


@pytest.mark.slow
def test_one_damaged_line_in_random_hands(tmp_path):
    names = [f"player {letter}" for letter in "abcdefgh"]
    for number, (text, _) in enumerate(session(12, 7, (50,), names)):
        (folder := tmp_path / str(number)).mkdir()
        assert wrongly_read(folder, text, 2, re.search(r"#(\d+)", text)[1]) == []


@pytest.mark.parametrize("name", STATE_NO_RAKE)
def test_a_lost_or_doubled_line_does_not_pass_for_rake(name, tmp_path):
    assert wrongly_read(tmp_path, STATE_NO_RAKE[name], cuts=0) == []


# Dee limps and folds to a raise, and Eve raises and folds on the flop. Each loses less than rake.
SMALL_LOSSES = edited(
    POKER888,
    ("Bob posts", "Seat 5: Dee ( $100 )\nSeat 6: Eve ( $100 )\nBob posts"),
    ("Ann folds\nBob raises [$5]", "Dee calls [$2]\nEve raises [$4]\nAnn folds\nBob calls [$3]"),
    ("Cy calls [$4]", "Cy calls [$2]\nDee folds"),
    ("Cy calls [$12]", "Cy calls [$12]\nEve folds"),
    ("calls [$32]", "calls [$34]"),
    ("$97", "$101"),
)


def test_a_small_loss_does_not_pass_for_rake(tmp_path):
    assert wrongly_read(tmp_path, SMALL_LOSSES, cuts=0) == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ([("Dee calls [$2]\n", "")], "a player's turn is missing: 'Dee'"),
        (
            [("Dee calls [$2]\n", ""), ("Dee folds\n", ""), ("Eve folds", "Dee folds\nEve folds")],
            "a player's turn is missing: 'Dee'",
        ),
        ([("Bob checks\n", "")], "a player's turn is missing: 'Bob'"),
    ],
)
def test_a_missing_turn_is_named(changes, cause, tmp_path):
    found = read_text(tmp_path, edited(SMALL_LOSSES, *changes))
    assert found.skipped["cause"].to_pylist() == [cause]


def test_a_player_may_fold_out_of_turn(tmp_path):
    text = edited(SMALL_LOSSES, ("Ann folds\n", ""), ("Dee calls", "Ann folds\nDee calls"))
    assert read_text(tmp_path, text).hands["rake"].to_pylist() == [5]
