"""The sites' rarer habits, their limits and their zones."""

import json
import re
from collections import defaultdict
from datetime import datetime

import pytest
from history_samples import (
    EXPECTED_NETS,
    GGPOKER,
    IPOKER,
    OLD_PARTYPOKER,
    OLD_WPN,
    PARTYPOKER,
    POKER888,
    POKERSTARS,
    WINAMAX,
    WPN,
    by_player,
    edited,
    read_text,
)
from history_site_samples import (
    BOVADA,
    COINPOKER,
    COINPOKER_LOSER_CASHES_OUT,
    GG_FLOP_ALL_IN,
    KINDS,
    OLD_BOVADA,
    PARTY_NEWCOMER,
    PARTY_WITHOUT_BLINDS,
)

import omaha_fast as of


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_of_hand(kind, tmp_path):
    text, nets, columns = KINDS[kind]
    found = read_text(tmp_path, text)
    assert {player: net for player, net in by_player(found, "net").items() if net} == nets
    (hand,) = found.hands.to_pylist()
    assert {name: hand[name] for name in columns} == columns


def test_real_hands_of_rare_kinds(samples):
    folder, listed = samples / "unread", defaultdict(list)
    for line in (folder / "net.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        listed[row["file"]].append(row)
    for file, rows in listed.items():
        found, nets = of.read_histories(folder / file), defaultdict(dict)
        for seat in found.seats.to_pylist():
            if seat["net"]:
                nets[seat["hand"]][str(seat["seat" if "bovada" in file else "player"])] = seat[
                    "net"
                ]
        hands = {hand["hand"]: hand for hand in found.hands.to_pylist()}
        for row in rows:
            hand = hands[row["hand"]]
            assert (nets[row["hand"]], hand["currency"]) == (row["net"], row["currency"]), file
            # The list has 0 for one cash game that neither states rake nor takes it from the pot.
            assert hand["rake"] == (None if "aof" in file else row["rake"]), file


@pytest.mark.parametrize(
    ("game", "hole_cards", "hilo"),
    [
        ("OMAHA_HL", 4, True),
        ("OMAHA_HLZonePoker", 4, True),
        ("Omaha (Hi/Lo)", 4, True),
        ("Omaha 8 or Better", 4, True),
        ("Omaha Eight or Better", 4, True),
        ("Omaha 5 Hi/Lo", 5, True),
        ("Omaha 5 Hi", 5, False),
        ("Omaha 6 max", 4, False),
    ],
)
def test_spellings_of_the_game(game, hole_cards, hilo, tmp_path):
    text = edited(BOVADA, ("OMAHA", game))
    if hole_cards == 5:
        text = edited(text, ("8s]", "8s 9d]"), ("7d]", "7d 9s]"), ("Ad Ks]", "Ad Ks 9c]"))
    (hand,) = read_text(tmp_path, text).hands.to_pylist()
    assert (hand["hole_cards"], hand["hilo"]) == (hole_cards, hilo)


@pytest.mark.parametrize(("sign", "code"), [("$", "MXN"), ("$", "NZD"), ("¥", "JPY"), ("₸", "KZT")])
def test_a_code_tells_currencies_with_one_sign_apart(sign, code, tmp_path):
    found = read_text(tmp_path, POKERSTARS.replace("$", sign).replace("USD", code))
    assert found.hands["currency"].to_pylist() == [code]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (BOVADA, "(timeout)", "(auth-disconnect)"),
        (BOVADA, "Dealer : Set", "Dealer : Draw for dealer [Ac]\nDealer : Set"),
        (BOVADA, "*** SUM", "Dealer : Add-on 2000\n*** SUM"),
        (POKERSTARS, "folds", "folds (auth-disconnect)"),
        (POKERSTARS, "to $6", "to $6 (timeout)"),
        (POKERSTARS, "bets $12", "bets $12 (timeout)"),
    ],
    ids=range(6),
)
def test_a_remark_changes_no_action(text, old, new, tmp_path):
    actions = read_text(tmp_path, text).actions.to_pylist()
    assert read_text(tmp_path, edited(text, (old, new))).actions.to_pylist() == actions


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [(BOVADA, "(timeout)", "by leaving"), (POKERSTARS, "Bob: checks", "Bob: checks in the dark")],
    ids=["fold", "check"],
)
def test_an_action_in_unknown_words_is_not_passed_over(text, old, new, tmp_path):
    (tmp_path / "hand").write_text(edited(text, (old, new)), encoding="utf-8")
    (cause,) = of.read_histories(tmp_path / "hand").skipped["cause"].to_pylist()
    assert cause.startswith("a line is not understood")


def test_a_lost_connection_makes_no_earlier_bet_an_all_in(tmp_path):
    turn = OLD_WPN[OLD_WPN.index("Player Bob checks") : OLD_WPN.index("*** RIVER")]
    text = edited(OLD_WPN, (turn, "Player Bob checks\nPlayer Bob allin\n"))
    found = read_text(tmp_path, re.sub(r"(Pot:|Collects:) 97", r"\1 33", text))
    assert by_player(found, "net") == {"Ann": 0, "Bob": -18, "Cy": 15}
    assert not any(found.actions["all_in"].to_pylist())


def test_bovadas_cash_seats_keep_their_numbers_in_any_order(tmp_path):
    first = "Seat 1: Dealer ($100 in chips)\n"
    found = read_text(
        tmp_path, edited(BOVADA, (first, ""), ("Dealer : Set", first + "Dealer : Set"))
    )
    assert by_player(found, "seat") == {"Dealer": 1, "Hero": 2, "Big Blind": 4}


def test_a_poster_without_a_seat_sits_where_they_act(tmp_path):
    found = read_text(tmp_path, PARTY_NEWCOMER)
    assert by_player(found, "seat") == {"Ann": 1, "Bob": 2, "Cy": 4, "Dee": 5}
    assert by_player(found, "position")["Dee"] == "CO" and by_player(found, "stack")["Dee"] is None


def test_unwritten_blinds_without_a_small_blind(tmp_path):
    text = PARTY_WITHOUT_BLINDS[: PARTY_WITHOUT_BLINDS.index("** Dealing down")] + (
        "There is no Small Blind in this hand as the Big Blind of the previous hand left\n"
        "** Dealing down cards **\nCy raises [6]\nAnn folds\nBob folds\nCy wins 8 chips\n"
    )
    assert by_player(read_text(tmp_path, text), "net") == {"Ann": 0, "Bob": -2, "Cy": 2}


@pytest.mark.parametrize("text", [BOVADA, OLD_BOVADA], ids=["new", "2012"])
def test_bovadas_folded_cards_are_dead(text, tmp_path):
    found = read_text(tmp_path, text)
    assert by_player(found, "hero") == {"Dealer": False, "Hero": True, "Big Blind": False}
    assert by_player(found, "hole")["Dealer"] == "Th3c4h8s"
    # Three tens and a king are left to the big blind, among 36 cards.
    assert by_player(found, "equity")["Big Blind"] == pytest.approx(4 / 36)


@pytest.mark.parametrize(
    "title",
    [
        "Ignition Hand #1001 Zone Poker ID#77 OMAHAZonePoker Pot Limit",
        "Bodog.eu Hand #1001 TBL#77 OMAHA Pot Limit [MVS]",
    ],
)
def test_bovadas_skins_with_cards_only_in_the_summary(title, tmp_path):
    text = re.sub(r"(Dealer|Big Blind) : Card dealt.*\n", "", BOVADA)
    found = read_text(tmp_path, title + text[text.index(" - 2024") :])
    assert by_player(found, "equity") == {"Dealer": None, "Hero": 0.875, "Big Blind": 0.125}
    assert found.hands["table"].to_pylist() == ["77"]


def test_a_bovada_tournament_with_entry_numbers_and_a_short_blind(tmp_path):
    text = """\
Ignition Hand #5: OMAHA Tournament #9 TBL#3, Turbo- Level 4 (50/100) - 2024-03-09 08:05:07
Seat 212: Big Blind (70 in chips)
Seat 17: Dealer [ME] (900 in chips)
Seat 140: Small Blind (800 in chips)
Dealer  [ME] : Set dealer [17]
Big Blind : Ante chip 10
Dealer  [ME] : Ante chip 10
Small Blind : Ante chip 10
Small Blind : Small blind 50
Big Blind : All-in 60
*** HOLE CARDS ***
Big Blind : Card dealt to a spot [Kd Kh Ad Ks]
Dealer  [ME] : Card dealt to a spot [5d Qs Qc 7d]
Small Blind : Card dealt to a spot [Th 3c 4h 8s]
Dealer  [ME] : Call 100
Small Blind : Folds
Dealer  [ME] : Return uncalled portion of bet 40
*** FLOP *** [2d 5c Qh]
*** TURN *** [2d 5c Qh] [Js]
*** RIVER *** [2d 5c Qh Js] [9c]
Dealer  [ME] : Hand Result 200
Big Blind : Ranking 3
Big Blind : Prize Cash [$4]
*** SUMMARY ***
Total Pot(200)
Board [2d 5c Qh Js 9c]
"""
    found = read_text(tmp_path, text)
    assert by_player(found, "net") == {"Big Blind": -70, "Hero": 130, "Small Blind": -60}
    assert by_player(found, "position") == {"Big Blind": "BB", "Hero": "BTN", "Small Blind": "SB"}
    assert found.hands["big_blind"].to_pylist() == [100]


def test_only_the_player_who_cashed_out_took_no_risk(tmp_path):
    expected = by_player(read_text(tmp_path, COINPOKER_LOSER_CASHES_OUT), "expected_net")
    assert expected == pytest.approx(EXPECTED_NETS | {"Bob": 34})


def test_a_bomb_pot_has_betting_on_two_boards(tmp_path):
    text = COINPOKER[: COINPOKER.index("Bob: posts")].replace("(₮1/₮2)", "BombPot (₮1/₮2/₮4)") + (
        "Bob: posts ante ₮4\nCy: posts ante ₮4\n"
        "*** FIRST FLOP *** [2d 5c Qh]\n*** SECOND FLOP *** [3s 8c 9h]\n"
        "Bob: bets ₮8\nCy: folds\nBob: RETURN ₮8\nBob collected ₮7.60 from pot\n"
        "Total pot ₮8 | Rake ₮0.40\nFIRST Board [ 2d 5c Qh ]\nSECOND Board [ 3s 8c 9h ]\n"
    )
    found = read_text(tmp_path, text)
    assert by_player(found, "net") == {"Bob": 3.6, "Cy": -4}
    (hand,) = found.hands.to_pylist()
    assert (hand["big_blind"], hand["more_boards"]) == (2, ["3s8c9h"])


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        (COINPOKER, [("collected ₮97", "collected ₮12")], "the chips do not add up"),
        (COINPOKER, [("₮97", "₮12"), ("₮100 |", "₮15 |")], "the chips do not add up"),
        (COINPOKER, [("₮100 in chips", "₮100.005 in chips")], "finer than a cent"),
        (
            GG_FLOP_ALL_IN,
            [
                ("*** FLOP *** [2d 5c Qh]\n", ""),
                ("bets $12\nCy: raises $36 to $48\nBob: calls $32 and is all-in", "bets $44"),
                ("Uncalled bet ($4) returned to Cy", "Cy: calls $44"),
            ],
            "out of order",
        ),
        (GGPOKER, [("[2d 5c Qh] [Js]", "[2d 5c Js] [Qh]")], "different boards"),
        (OLD_WPN, [(". JP fee 0.25", ""), ("Wins: 47", "Wins: 47.25")], "do not add up"),
        (BOVADA, [("result $97", "result $96")], "another result"),
        (BOVADA, [("OMAHA", "HOLDEM")], "not Omaha"),
        (POKER888, [("Cy collected", "Dee posts big blind [$2]\nCy collected")], "not understood"),
    ],
)
def test_what_is_uncertain_stays_skipped(text, changes, cause, tmp_path):
    found = read_text(tmp_path, edited(text, *changes))
    (row,) = found.skipped.to_pylist()
    assert cause in row["cause"] and not len(found.hands)


@pytest.mark.parametrize(
    ("text", "old", "new", "limit"),
    [
        (POKERSTARS, "Pot Limit", "Pot Limit", "pot"),
        (POKERSTARS, "Pot Limit", "No Limit", "no"),
        (POKERSTARS, "Pot Limit", "Limit", "fixed"),
        (GGPOKER, "PLO (", "Tournament #7, PLO Fans Omaha (NL postflop) - Level1(", "no"),
        (WINAMAX, "pot limit", "no limit", "no"),
        (WPN, "Pot Limit", "Fixed Limit", "fixed"),
        (OLD_WPN, "1/2 Oak", "1/2 Oak", "pot"),
        (OLD_WPN, "1/2 Oak", "2/4 Oak", "fixed"),
        (edited(OLD_WPN, ("bet (4)", "bet (48)")), "(36)", "(80)", "no"),
        (PARTYPOKER, "(PL)", "(NL)", "no"),
        (OLD_PARTYPOKER, "$200 USD PL", "$2/$4 USD", "fixed"),
        (POKER888, "Pot Limit", "Fix Limit", "fixed"),
        (IPOKER, "Omaha PL", "Omaha NL", "no"),
        (IPOKER, "Omaha PL", "Omaha L", "fixed"),
        (BOVADA, "Pot Limit", "No Limit", "no"),
        (COINPOKER, "PLO 4", "PLO 4", "pot"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_limits(text, old, new, limit, tmp_path):
    assert read_text(tmp_path, edited(text, (old, new))).hands["limit"].to_pylist() == [limit]


STARS_TIME = "2024/03/09 8:05:07 CET [2024/03/09 2:05:07 ET]"


@pytest.mark.parametrize(
    ("text", "changes", "utc"),
    [
        (POKERSTARS, [], "2024-03-09 07:05:07"),
        (POKERSTARS, [(STARS_TIME, "2024/07/01 22:05:07 ET")], "2024-07-02 02:05:07"),
        (POKERSTARS, [(STARS_TIME, "2024/07/01 22:05:07 CET")], "2024-07-01 20:05:07"),
        (POKERSTARS, [("8:05:07 CET", "12:35:07 IST")], "2024-03-09 07:05:07"),
        (POKERSTARS, [(STARS_TIME, "2024/11/03 1:30:00 ET")], None),  # the clocks showed it twice
        (
            POKERSTARS,
            [(STARS_TIME, "2024/11/03 7:30:00 CET [2024/11/03 1:30:00 ET]")],
            "2024-11-03 06:30:00",
        ),
        (POKERSTARS, [(STARS_TIME, "2024/03/09 8:05:07")], None),
        (WINAMAX, [], "2024-03-09 08:05:07"),
        (WPN, [], "2024-03-09 08:05:07"),
        (PARTYPOKER, [], "2024-03-09 13:05:07"),
        (PARTYPOKER, [("EST", "EDT")], "2024-03-09 12:05:07"),
        (OLD_PARTYPOKER, [("EST", "CET")], "2024-03-09 07:05:07"),
        (OLD_PARTYPOKER, [("EST", "CEST")], "2024-03-09 06:05:07"),
        (OLD_PARTYPOKER, [("EST", "CST")], None),
        (COINPOKER, [], "2024-03-09 07:05:07"),
        (COINPOKER, [("CET", "+0530")], "2024-03-09 02:35:07"),
        (BOVADA, [("08:05:07", "08:05:07 UTC")], "2024-03-09 08:05:07"),
        *[(text, [], None) for text in (GGPOKER, OLD_WPN, POKER888, IPOKER, BOVADA)],
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_zones(text, changes, utc, tmp_path):
    (found,) = read_text(tmp_path, edited(text, *changes)).hands["utc"].to_pylist()
    assert (found and found.replace(tzinfo=None)) == (utc and datetime.fromisoformat(utc))
