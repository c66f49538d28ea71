"""Each format and its habits, on hands of our own with results worked out from the text."""

import json
import re
from collections import defaultdict
from datetime import datetime

import pytest
from history_samples import (
    EXPECTED_NETS,
    GGPOKER,
    HANDS,
    IPOKER,
    NETS,
    OHH,
    OLD_PARTYPOKER,
    OLD_WPN,
    PARTYPOKER,
    PHH,
    POKER888,
    POKERSTARS,
    TEXTS,
    WINAMAX,
    WPN,
    by_player,
    edited,
    numbered,
    read_text,
)

import omaha_fast as of

NAMES = ["a b: c", "Ann folds", "Ann: folds", "[As Kd] (x)", "Seat 1", "Dealt to", "=1+$2", "Zoë"]


@pytest.mark.parametrize("name", HANDS)
def test_every_format_gives_the_same_hand(name, tmp_path):
    found = read_text(tmp_path, HANDS[name])
    assert by_player(found, "net") == NETS
    assert by_player(found, "expected_net") == pytest.approx(EXPECTED_NETS)
    columns = ["seat", "player", "position", "stack", "hole", "folded", "put_in", "won", "equity"]
    assert [list(seat.values()) for seat in found.seats.select(columns).to_pylist()] == [
        [1, "Ann", "BTN", 100, None, True, 0, 0, None],
        [2, "Bob", "SB", 50, "5dQsQc7d", False, 50, 0, 0.875],
        [4, "Cy", "BB", 1080.5, "KdKhAdKs", False, 50, 97, 0.125],
    ]
    assert found.seats["hero"].to_pylist() == [False, name != "phh", False]
    (hand,) = found.hands.to_pylist()
    assert "1001" in hand.pop("hand") and hand.pop("site")
    del hand["utc"]  # it depends on the site
    assert hand == {
        "time": datetime(2024, 3, 9, 8, 5, 7),
        "table": "Oak",
        "tournament": False,
        "currency": "EUR" if name in ("winamax", "ipoker") else "USD",
        "big_blind": 2,
        "hole_cards": 4,
        "hilo": False,
        "button": 1,
        "board": "2d5cQhJsTc",
        "more_boards": [],
        "total_pot": 100,
        "rake": 3,
        "all_in_board": "2d5cQhJs",
        "file": str(tmp_path / "hands"),
        "line": 7 if name == "ipoker" else 1,
        "limit": "pot",
    }


@pytest.mark.parametrize("name", HANDS)
def test_names_that_look_like_other_things(name, tmp_path):
    for player in NAMES:
        found = read_text(tmp_path, HANDS[name].replace("Bob", player))
        assert by_player(found, "net") == {"Ann": 0, player: -50, "Cy": 47}
        assert by_player(found, "equity")[player] == 0.875


def test_one_file_may_hold_several_sites(tmp_path):
    texts = [numbered(2000 + at, text) for at, text in enumerate(TEXTS.values())]
    found = read_text(tmp_path, "Transcript of your last 8 hands\n" + "\n".join(texts))
    assert found.hands["site"].to_pylist() == [
        *["PokerStars", "GGPoker", "Winamax", "WPN", "WPN", "PartyPoker", "PartyPoker", "888poker"]
    ]
    assert not len(found.skipped)


def test_chatter_changes_nothing(tmp_path):
    chatter = """Ann: folds
Ann said, "Cy collected $500 from pot"
Dee77 said, "PokerStars Hand #5: Bob: folds"
Dee77 joins the table at seat #3
Ann has timed out
Ann wins $4.60 for eliminating Dee77 and their own bounty increases by $4.59 to $41.32
Ann waves goodbye
"""
    assert (
        by_player(read_text(tmp_path, edited(POKERSTARS, ("Ann: folds\n", chatter))), "net") == NETS
    )


PAY_LESS = ("Cy collected $97", "Cy collected $96")
STARS_CASH_OUT = "cashed out the hand for $84.03 | Cash Out Fee $0.85\n*** SUMMARY"
GG_RIVER = "*** RIVER *** [2d 5c Qh Js] [Tc]\n"
# The hand, its changes, and the nets of Ann, Bob and Cy.
HABITS = {
    "a dead small blind": (
        POKERSTARS,
        [("*** HOLE", "Ann: posts small blind $1\n*** HOLE"), ("$100 |", "$101 |"), ("$97", "$98")],
        (-1, -50, 48),
    ),
    "both blinds, to enter": (
        POKERSTARS,
        [
            ("*** HOLE", "Ann: posts small & big blinds $3\n*** HOLE"),
            ("$100 |", "$103 |"),
            ("$97", "$100"),
        ],
        (-3, -50, 50),
    ),
    "a loser cashes out": (POKERSTARS, [("*** SUMMARY", "Bob " + STARS_CASH_OUT)], (0, 34.03, 47)),
    "a winner cashes out": (
        POKERSTARS,
        [("Cy collected $97 from pot", "Cy cashed out the hand for $12 | Cash Out Fee $0.12")],
        (0, -50, -38),
    ),
    "a street's card is only in the summary": (
        POKERSTARS,
        [("Qh] [Js]", "Qh] []"), ("Qh Js] [Tc]", "Qh] [Tc]")],
        (0, -50, 47),
    ),
    "a straddle": (
        GGPOKER,
        [
            ("*** HOLE", "Ann: straddle $4\n*** HOLE"),
            ("$100 |", "$104 |"),
            ("$97", "$101"),
        ],
        (-4, -50, 51),
    ),
    "a missed blind and a cash drop": (
        GGPOKER,
        [
            ("Bob: posts", "Cash Drop to Pot : total $20\nAnn: posts missed blind $1\nBob: posts"),
            ("$100 |", "$121 |"),
            ("$97", "$118"),
        ],
        (-1, -50, 68),
    ),
    "no rake is stated or taken": (
        GGPOKER,
        [(re.search(r" \| Rake.*", GGPOKER)[0], ""), ("$97", "$100")],
        (0, -50, 50),
    ),
    "insurance": (
        GGPOKER,
        [
            (
                GG_RIVER,
                GG_RIVER + "Cy: pay premium of all-in insurance ($4)\n"
                "Bob: get compensation of all-in insurance ($30)\n",
            )
        ],
        (0, -20, 43),
    ),
    "both cash out": (
        GGPOKER,
        [
            (
                GG_RIVER,
                f"Bob: Chooses to EV Cashout\nCy: Chooses to EV Cashout\n{GG_RIVER}"
                "Bob: Receives Cashout ($84)\nCy: Pays Cashout Risk ($85)\n",
            )
        ],
        (0, 34, -38),
    ),
    "blinds out of position": (
        WINAMAX,
        [
            ("Dealt to", "Ann posts small blind 3€ out of position\nDealt to"),
            ("97€", "100€"),
            ("101€", "104€"),
        ],
        (-3, -50, 50),
    ),
    "a dead blind in two parts": (
        POKER888,
        [("** Dealing down", "Ann posts dead blind [$1 + $2]\n** Dealing down"), ("$97", "$100")],
        (-3, -50, 50),
    ),
    "winnings leave out the uncalled bet": (
        IPOKER,
        [("€101", "€97"), ("<mode>", "<uncalled_bet_enabled>true</uncalled_bet_enabled><mode>")],
        (0, -50, 47),
    ),
    "an XML file without its end": (IPOKER, [("</session>", ""), ("C10", "CT")], (0, -50, 47)),
    "a cap": (
        OLD_WPN,
        [("Bob (50)", "Bob (500)"), ("allin (32)", "caps (32)")],
        (0, -50, 47),
    ),
    "a cash-out in the summary": (
        PARTYPOKER,
        [
            (
                "** Dealing River",
                "Cy opted for cash-out\nCy Cashout Amount is 12\n** Dealing River",
            ),
            (
                "Cy balance $1,127.50, bet $54, collected $101, net +$47",
                "Cy Cashed out  balance $1,042.50, bet $54, collected $16, net -$38",
            ),
        ],
        (0, -50, -38),
    ),
    "a straddle adds its amount": (
        OHH,
        [('"Post BB"', '"Straddle"')],
        (0, -50, 47),
    ),
    "no stacks at the end, so no rake": (PHH, [("finishing_", "_")], (0, -50, 50)),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_sites_habits(habit, tmp_path):
    text, changes, nets = HABITS[habit]
    assert tuple(by_player(read_text(tmp_path, edited(text, *changes)), "net").values()) == nets


@pytest.mark.parametrize(
    ("ranks", "stack"),
    [
        ({"K": "H", "Q": "V", "J": "B"}, "1.080,50 $"),
        ({"A": "E", "Q": "D", "J": "Kn"}, "1\xa0080,50\xa0$"),
    ],
)
def test_888poker_in_other_languages(ranks, stack, tmp_path):
    text = re.sub(r"\b([AKQJ])(?=[cdhs]\b)", lambda rank: ranks.get(rank[1], rank[1]), POKER888)
    text = re.sub(r"\$(\d+)", r"\1 $", text.replace("$1,080.50", stack))
    found = read_text(tmp_path, text, "cp1252")
    assert (
        by_player(found, "hole")["Cy"] == "KdKhAdKs" and by_player(found, "stack")["Cy"] == 1080.5
    )
    assert by_player(found, "expected_net") == pytest.approx(EXPECTED_NETS)


def test_a_winner_who_is_named_only_in_the_summary(tmp_path):
    text = WPN[: WPN.index("Bob raises")] + (
        "Bob folds\nCy does not show\n*** SUMMARY ***\nTotal pot $3.00\n"
        "Seat 4: Cy did not show and won $3.00\n"
    )
    found = read_text(tmp_path, text)
    assert by_player(found, "net") == {"Ann": 0, "Bob": -1, "Cy": 1}
    assert by_player(found, "put_in")["Cy"] == 1 and found.hands["board"].to_pylist() == [""]


def test_several_xml_roots_and_json_objects(tmp_path):
    second = edited(numbered(1002, IPOKER), ("EUR", "USD"))
    assert read_text(tmp_path, IPOKER + second).hands["currency"].to_pylist() == ["EUR", "USD"]
    objects = [json.dumps(json.loads(numbered(number, OHH))) for number in (1, 2)]
    for text in ("".join(objects), f"[{','.join(objects)}]"):
        assert read_text(tmp_path, text).hands["hand"].to_pylist() == ["1", "2"]


@pytest.mark.parametrize(
    ("title", "hole_cards", "hilo", "tournament"),
    [
        ("Omaha Hi/Lo No Limit ($1/$2 USD)", 4, True, False),
        ("8-Game (Omaha Hi/Lo Limit, $2/$4 USD)", 4, True, False),
        ("6 Card Omaha Pot Limit ($1/$2 - $80 Cap - USD)", 6, False, False),
        ("PLO-5 ($1/$2($0.4))", 5, False, False),
        ("Tournament #7, $5+$1 USD Mixed Omaha H/L (5 Card Omaha) - Level I (1/2)", 5, False, True),
        ("Tournament #7, Hold'em Fans $8 Omaha (NL postflop) - Level1(1/2)", 4, False, True),
    ],
)
def test_games_and_stakes(title, hole_cards, hilo, tournament, tmp_path):
    more = [
        ("7d]", "7d 9s 9h"[: 3 * hole_cards - 10] + "]"),
        ("Ks]", "Ks 9c 9d"[: 3 * hole_cards - 10] + "]"),
    ]
    text = edited(POKERSTARS, ("Omaha Pot Limit ($1/$2 USD)", title), *more)
    (hand,) = read_text(tmp_path, text).hands.to_pylist()
    assert (hand["hole_cards"], hand["hilo"], hand["tournament"]) == (hole_cards, hilo, tournament)
    assert (hand["currency"], hand["big_blind"]) == ("chips" if tournament else "USD", 2)


FAULTS = [
    (POKERSTARS, [("Omaha Pot", "Hold'em No")], "not Omaha"),
    (POKERSTARS, [("Omaha Pot Limit (", "Mixed PLH/PLO (Hold'em Pot Limit, ")], "not Omaha"),
    (POKERSTARS, [PAY_LESS], "the chips do not add up: 100.00 put in, 96.00 paid out, 3.00 raked"),
    (POKERSTARS, [("Total pot $100", "Total pot $110")], "the chips do not add up"),
    (POKERSTARS, [("Bob ($50", "Bob ($49")], "more than their stack"),
    (POKERSTARS, [("Cy collected", "Bob collected")], "do not fit the cards"),
    (POKERSTARS, [("Cy collected", "Ann collected")], "who folded is paid"),
    (POKERSTARS, [("Kh Ad", "Qh Ad")], "dealt twice"),
    (POKERSTARS, [("Ann: folds", "Ann: folds\nCy: tips the dealer $1")], "line is not understood"),
    (POKERSTARS, [("*** HOLE", "Hand cancelled\n*** HOLE")], "cancelled"),
    (POKERSTARS, [("Queens\nSeat 4", "Queens (cashed out).\nSeat 4")], "cash-out has no amount"),
    (POKERSTARS, [("2024/03/09 8", "2024/02/31 8")], "date"),
    (POKERSTARS[: POKERSTARS.index("*** SUMMARY")], [], "cut short"),
    (GGPOKER, [("Ace High Straight", "Ace High Straight, AII Premium ($4)")], "another result"),
    (POKER888, [("$97", "$89")], "the chips do not add up"),
    (POKER888, [("Table Oak", "Tournament #7 $1 + $0.10 - Table #1")], "the chips do not add up"),
    (OLD_PARTYPOKER[: OLD_PARTYPOKER.index("7 USD from the main")], [], "not understood"),
    (IPOKER, [("€101", "€99")], "does not tell an uncalled bet from rake"),
    (IPOKER, [("Omaha PL", "Holdem NL")], "not Omaha"),
    (IPOKER, [("</game>", "")], "cut short"),
    (OHH, [('"Omaha"', '"Holdem"')], "not Omaha"),
    (OHH, [('"pots"', '"other"')], "a field is missing"),
    (OHH, [("1080.5", "1080.505")], "finer than a cent"),
    (OHH, [("1080.5", "NaN")], "amount is not understood"),
    (OHH[:-40], [], "JSON is damaged"),
    (PHH, [('"PO"', '"NT"')], "not Omaha"),
    (PHH, [("finishing_", "_"), ("sm KdKhAdKs", "sm ????????")], "not known"),
]


@pytest.mark.parametrize(("text", "changes", "cause"), FAULTS, ids=[fault[2] for fault in FAULTS])
def test_a_faulty_hand_is_listed(text, changes, cause, tmp_path):
    found = read_text(tmp_path, edited(text, *changes))
    (row,) = found.skipped.to_pylist()
    assert cause in row["cause"] and "1001" in row["hand"] and not len(found.hands)


def test_real_files(samples):
    folder, listed = samples / "histories", defaultdict(list)
    for line in (folder / "net.jsonl").read_text().splitlines():
        row = json.loads(line)
        listed[row["file"]].append(row)
    for file, rows in listed.items():
        nets = defaultdict(dict)
        for seat in of.read_histories(folder / file).seats.to_pylist():
            if seat["net"]:
                nets[seat["hand"].replace("-", "")][str(seat["seat"])] = seat["net"]
        for row in rows:  # the list shortens some ids
            assert (
                next((net for hand, net in nets.items() if row["hand"] in hand), {}) == row["net"]
            )


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        (POKERSTARS, [("Hand #1001: ", "Home Game Hand #1001: {EUR - Tournament Club} ")]),
        (POKER888, [("Cy collected", "First runout Cy collected")]),
        (OLD_PARTYPOKER, [("Bob checks", "Bob has been reconnected and has 9 s.\nBob checks")]),
        (IPOKER, [('<session sessioncode="1">', "<root>"), ("2024-03-09", "09/03/2024")]),
        (IPOKER, [("<mode>", "<tournamentcurrency>EUR</tournamentcurrency><mode>")]),
    ],
)
def test_wordings_that_change_nothing(text, changes, tmp_path):
    plain = read_text(tmp_path, text)
    found = read_text(tmp_path, edited(text, *changes))
    assert by_player(found, "net") == NETS and found.hands.to_pylist()[0] | {"line": 0} == (
        plain.hands.to_pylist()[0] | {"line": 0}
    )


def test_chips_that_winamax_adds(tmp_path):
    changes = ("*** ANTE", "Escape to Pot: total 9€\n*** ANTE"), ("97€", "106€"), ("101€", "110€")
    assert by_player(read_text(tmp_path, edited(WINAMAX, *changes)), "net")["Cy"] == 56


FOUR_SEATS = """\
PokerStars Hand #1: Omaha Pot Limit (50/100) - 2024/03/09 8:05:07 ET
Table 'Oak' 9-max Seat #1 is the button
Seat 1: Ann (5 in chips)
Seat 2: Bob (1000 in chips)
Seat 3: Cy (1000 in chips)
Seat 4: Dee (1000 in chips)
"""


def test_a_missed_small_blind_is_dead_though_nobody_has_the_small_blind(tmp_path):
    text = f"""{FOUR_SEATS}Bob: posts big blind 100
Dee: posts small blind 50
Cy: folds
Dee: calls 100
Ann: folds
*** FLOP *** [2c 7d 9h]
Dee: folds
Bob collected 250 from pot
Total pot 250 | Rake 0
"""
    nets = by_player(read_text(tmp_path, text), "net")
    assert nets == {"Ann": 0, "Bob": 150, "Cy": 0, "Dee": -150}


def test_a_short_ante_wins_only_its_match_though_a_newcomer_posts_none(tmp_path):
    text = f"""{FOUR_SEATS}Ann: posts the ante 5 and is all-in
Bob: posts the ante 10
Cy: posts the ante 10
Bob: posts small blind 50
Cy: posts big blind 100
Dee: folds
Bob: folds
*** FLOP *** [2c 7d 9h]
*** TURN *** [2c 7d 9h] [Js]
*** RIVER *** [2c 7d 9h Js] [3s]
Ann: shows [As Ad Kh Kd]
Cy: shows [4c 4d 5h Qs]
Cy collected 110 from side pot
Ann collected 15 from main pot
Total pot 125 | Rake 0
"""
    share = of.equity(["AsAdKhKd", "4c4d5hQs"]).equity[0]
    assert by_player(read_text(tmp_path, text), "expected_net")["Ann"] == pytest.approx(
        15 * share - 5
    )
