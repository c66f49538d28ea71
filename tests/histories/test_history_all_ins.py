"""All-in values against plain enumeration, and final stacks against pokerkit."""

import random
from itertools import combinations

import numpy as np
import oracle
import pytest
from build_sample_hands import SAMPLE, sample_text, session
from history_samples import GGPOKER, PHH, POKERSTARS, by_player, edited, read_text

import omaha_fast as of

BOB, CY, ANN = "5d Qs Qc 7d", "Kd Kh Ad Ks", "Ah 3h 4s 6s"
# Ann is all in for 18, so the main pot is 54 and the side pot 64.
THREE_WAY = edited(
    POKERSTARS,
    ("Ann ($100", "Ann ($18"),
    ("Ann: folds", "Ann: calls $2"),
    ("Cy: calls $4\n", "Cy: calls $4\nAnn: calls $4\n"),
    ("Cy: calls $12\n", "Cy: calls $12\nAnn: calls $12 and is all-in\n"),
    ("Cy collected $97 from pot", "Cy collected $64 from side pot\nCy collected $51 from main pot"),
    ("Total pot $100", "Total pot $118 Main pot $51. Side pot $64."),
    ("folded before Flop (didn't bet)", f"showed [{ANN}] and lost"),
)


def equities(hands, board, dead="", hilo=False):
    def ids(text):
        return of.parse_cards(text).tolist() if text else []

    holes, board = list(map(ids, hands)), ids(board)
    deck = sorted(set(range(52)).difference(board, ids(dead), *holes))
    runouts = combinations(deck, 5 - len(board))
    return np.mean([oracle.shares(holes, [*board, *more], hilo) for more in runouts], 0).astype(
        float
    )


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize("stated", [False, True])
def test_side_pots_and_their_rake(hilo, stated, tmp_path):
    text = THREE_WAY.replace("Omaha", "Omaha Hi/Lo" if hilo else "Omaha")
    if not stated:
        text = edited(text, (" Main pot $51. Side pot $64.", ""))
    main_pot, side_pot = (51, 64) if stated else (54 * 115 / 118, 64 * 115 / 118)
    main = equities([ANN, BOB, CY], "2d5cQhJs", hilo=hilo)
    side = np.append(0, equities([BOB, CY], "2d5cQhJs", ANN, hilo))
    seats = read_text(tmp_path, text).seats
    assert seats["equity"].to_pylist() == pytest.approx(main)
    expected = main_pot * main + side_pot * side - [18, 50, 50]
    assert seats["expected_net"].to_pylist() == pytest.approx(expected)


@pytest.mark.parametrize("cards", ["Th Td 9c 8c", "Th"])
def test_known_folded_cards_are_dead(cards, tmp_path):
    found = read_text(tmp_path, edited(POKERSTARS, ("Ann: folds", f"Ann: folds [{cards}]")))
    assert by_player(found, "equity")["Bob"] == pytest.approx(
        equities([BOB, CY], "2d5cQhJs", cards)[0]
    )
    assert by_player(found, "hole")["Ann"] == ("ThTd9c8c" if len(cards) > 2 else None)


def test_three_runs_have_the_expectation_of_one(tmp_path):
    runs = zip(("FIRST", "SECOND", "THIRD"), ("Tc", "2c", "2h"), strict=True)
    rivers = "".join(f"*** {run} RIVER *** [2d 5c Qh Js] [{card}]\n" for run, card in runs)
    text = edited(
        GGPOKER,
        ("*** RIVER *** [2d 5c Qh Js] [Tc]\n", rivers),
        (
            "Cy collected $97 from pot",
            "Cy collected $32.34 from pot\nBob collected $64.66 from pot",
        ),
        ("Board [2d 5c Qh Js Tc]", "FIRST Board [2d 5c Qh Js Tc]\nSECOND Board [2c]"),
    )
    found = read_text(tmp_path, text)
    assert found.hands["more_boards"].to_pylist() == [["2d5cQhJs2c", "2d5cQhJs2h"]]
    assert by_player(found, "net")["Bob"] == 14.66
    assert by_player(found, "expected_net")["Bob"] == 97 * 0.875 - 50


def test_a_seat_that_cashed_out_took_no_chance(tmp_path):
    cash_out = "Bob cashed out the hand for $84.03 | Cash Out Fee $0.85\n*** SUMMARY"
    found = read_text(tmp_path, edited(POKERSTARS, ("*** SUMMARY", cash_out)))
    assert by_player(found, "won") == {"Ann": 0, "Bob": 84.03, "Cy": 97}
    assert by_player(found, "equity") == {"Ann": None, "Bob": 0.875, "Cy": 0.125}
    assert by_player(found, "expected_net") == {"Ann": 0, "Bob": 34.03, "Cy": 97 / 8 - 50}


@pytest.mark.parametrize("early_card", ["", "2d"])
@pytest.mark.parametrize("copies", [1, 3])  # three single cards could be taken for one flop
def test_all_in_before_the_flop(early_card, copies, tmp_path):
    betting = POKERSTARS[POKERSTARS.index("Bob: raises") : POKERSTARS.index("*** RIVER")]
    shove = "Bob: raises $48 to $50 and is all-in\nCy: calls $48\n*** FLOP *** [2d 5c Qh]\n"
    text = edited(POKERSTARS, (betting, shove + "*** TURN *** [2d 5c Qh] [Js]\n"))
    hands = [BOB, CY]
    if early_card:
        hands = [f"{BOB} 3c", f"{CY} 3s"]
        text = edited(
            text,
            ("Omaha", "Courchevel"),
            *zip([BOB, CY], hands, strict=True),
            ("Ann: folds", "*** PRE-FLOP *** [2d]\nAnn: folds"),
            ("FLOP *** [2d 5c Qh]", "FLOP *** [2d] [5c Qh]"),
        )
    found = read_text(tmp_path, "\n".join(text.replace("1001", str(n)) for n in range(copies)))
    assert found.hands["all_in_board"].to_pylist() == [early_card] * copies
    equity = of.equity(hands, early_card).equity
    assert found.seats["equity"].to_pylist() == pytest.approx([None, *equity] * copies)


@pytest.mark.parametrize(
    "text",
    [
        edited(  # both have chips left
            POKERSTARS,
            ("Bob ($50", "Bob ($51"),
            ("$36", "$32"),
            (" and is all-in\nUncalled bet ($4) returned to Cy", ""),
        ),
        edited(  # the chips go in on the river
            POKERSTARS,
            ("*** RIVER *** [2d 5c Qh Js] [Tc]\n", ""),
            (
                "Bob: checks",
                "Bob: checks\nCy: checks\n*** RIVER *** [2d 5c Qh Js] [Tc]\nBob: checks",
            ),
        ),
        edited(PHH, ("p1 5dQsQc7d", "p1 ????????")),
    ],
)
def test_hands_that_are_not_adjusted(text, tmp_path):
    found = read_text(tmp_path, text)
    assert by_player(found, "expected_net") == by_player(found, "net")
    assert found.seats["equity"].null_count == 3 and found.hands["all_in_board"].null_count == 1


@pytest.mark.parametrize(
    "positions",
    ["BB BTN", "SB BB CO BTN", "SB BB LJ HJ CO BTN", "SB BB UTG UTG+1 LJ HJ CO BTN"],
)
def test_positions(positions, tmp_path):
    seats = len(positions.split())
    folds = [f"p{seat} f" for seat in ([*range(3, seats + 1), 1] if seats > 2 else [2])]
    text = f"""variant = "PO"
antes = {[0] * seats}
blinds_or_straddles = {[1, 2] + [0] * (seats - 2)}
starting_stacks = {[100] * seats}
actions = {folds}"""
    assert read_text(tmp_path, text).seats["position"].to_pylist() == positions.split()


def test_a_session_of_made_up_hands(tmp_path):
    texts, nets = zip(*session(100, seed=2), strict=True)
    found = read_text(tmp_path, "\n\n".join(texts))
    cents = [net for hand in nets for net in hand.values()]
    assert [round(100 * net) for net in found.seats["net"].to_pylist()] == cents
    assert found.hands["all_in_board"].null_count < 97
    # Luck moves chips between the seats, and makes none.
    assert sum(found.seats["expected_net"].to_pylist()) == pytest.approx(sum(cents) / 100)
    assert SAMPLE.read_text(encoding="utf-8") == sample_text()


def pokerkit_game(seed):
    import pokerkit as pk

    chance = random.Random(seed)
    random.seed(seed)  # pokerkit shuffles with this
    players = chance.randint(2, 6)
    antes = chance.choice([0, 1, {1: 4}])
    blinds = (2, 4, 8) if players > 3 and chance.random() < 0.3 else (2, 4)
    automations, trim = tuple(pk.Automation), chance.random() < 0.5
    if seed % 2:
        game = pk.FixedLimitOmahaHoldemHighLowSplitEightOrBetter(
            automations, trim, antes, blinds, 4, 8
        )
    else:
        game = pk.PotLimitOmahaHoldem(automations, trim, antes, blinds, 4)
    state = game([chance.choice([3, 9, 20, 41, 77, 150]) for _ in range(players)], players)
    while state.status:
        roll = chance.random()
        if roll < 0.15 and state.can_fold():
            state.fold()
        elif roll < 0.55 and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount)
        else:
            state.check_or_call()
    return pk.HandHistory.from_game_state(game, state, hand=seed, ante_trimming_status=trim), state


@pytest.mark.filterwarnings("ignore:.*pokerkit")
@pytest.mark.parametrize("games", [4, pytest.param(24, marks=pytest.mark.slow)])
def test_pokerkits_games_end_with_its_stacks(tmp_path, games):
    pokerkit = pytest.importorskip("pokerkit")
    histories, states = zip(*map(pokerkit_game, range(games)), strict=True)
    theirs = np.concatenate([state.stacks for state in states])
    was_split = np.concatenate(
        [
            [any(sum(map(bool, push.amounts)) > 1 for push in pushes(state))] * state.player_count
            for state in states
        ]
    )

    def final_stacks():
        found = read_text(tmp_path, pokerkit.HandHistory.dumps_all(histories))
        assert not found.skipped.to_pylist()
        return np.add(found.seats["stack"], found.seats["net"])

    error = np.abs(final_stacks() - theirs)
    assert not error[~was_split].any() and error.max() <= 3  # odd chips
    for history, state in zip(histories, states, strict=True):
        history.finishing_stacks = state.stacks
    assert (final_stacks() == theirs).all()


def pushes(state):
    return [step for step in state.operations if type(step).__name__ == "ChipsPushing"]
