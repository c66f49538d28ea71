"""One made-up hand in every format, and what the tests of hand histories share.

Ann folds on the button. Bob, the hero, has a set of queens and is all in on the turn for 50. Cy
gets 4 of his bet back, and makes a straight with one of 5 cards in 40. The rake is 3.
"""

import json

import omaha_fast as of

NETS = {"Ann": 0, "Bob": -50, "Cy": 47}
EXPECTED_NETS = {"Ann": 0, "Bob": 97 * 35 / 40 - 50, "Cy": 97 * 5 / 40 - 50}

POKERSTARS = """\
PokerStars Hand #1001:  Omaha Pot Limit ($1/$2 USD) - 2024/03/09 8:05:07 CET [2024/03/09 2:05:07 ET]
Table 'Oak' 6-max Seat #1 is the button
Seat 1: Ann ($100 in chips)
Seat 2: Bob ($50 in chips)
Seat 4: Cy ($1080.50 in chips)
Bob: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to Bob [5d Qs Qc 7d]
Ann: folds
Bob: raises $4 to $6
Cy: calls $4
*** FLOP *** [2d 5c Qh]
Bob: bets $12
Cy: calls $12
*** TURN *** [2d 5c Qh] [Js]
Bob: checks
Cy: bets $36
Bob: calls $32 and is all-in
Uncalled bet ($4) returned to Cy
*** RIVER *** [2d 5c Qh Js] [Tc]
*** SHOW DOWN ***
Bob: shows [5d Qs Qc 7d] (three of a kind, Queens)
Cy: shows [Kd Kh Ad Ks] (a straight, Ten to Ace)
Cy collected $97 from pot
*** SUMMARY ***
Total pot $100 | Rake $3
Board [2d 5c Qh Js Tc]
Seat 1: Ann (button) folded before Flop (didn't bet)
Seat 2: Bob (small blind) showed [5d Qs Qc 7d] and lost with three of a kind, Queens
Seat 4: Cy (big blind) showed [Kd Kh Ad Ks] and won ($97) with a straight, Ten to Ace
"""

GGPOKER = """\
Poker Hand #OM1001: PLO ($1/$2) - 2024/03/09 08:05:07
Table 'Oak' 6-max Seat #1 is the button
Seat 1: Ann ($100 in chips)
Seat 2: Bob ($50 in chips)
Seat 4: Cy ($1,080.5 in chips)
Bob: posts small blind $1
Cy: posts big blind $2
*** HOLE CARDS ***
Dealt to Ann
Dealt to Bob [5d Qs Qc 7d]
Dealt to Cy
Ann: folds
Bob: raises $4 to $6
Cy: calls $4
*** FLOP *** [2d 5c Qh]
Bob: bets $12
Cy: calls $12
*** TURN *** [2d 5c Qh] [Js]
Bob: checks
Cy: bets $36
Bob: calls $32 and is all-in
Uncalled bet ($4) returned to Cy
Cy: shows [Kd Kh Ad Ks] (Pair of Kings)
Bob: shows [5d Qs Qc 7d] (Three Queens)
*** RIVER *** [2d 5c Qh Js] [Tc]
*** SHOWDOWN ***
Cy collected $97 from pot
*** SUMMARY ***
Total pot $100 | Rake $1.5 | Jackpot $1 | Bingo $0 | Fortune $0.25 | Tax $0.25
Board [2d 5c Qh Js Tc]
Seat 1: Ann (button) folded before Flop (didn't bet)
Seat 2: Bob (small blind) showed [Qs Qc 7d 5d] and lost with Three Queens
Seat 4: Cy (big blind) showed [Ad Kd Kh Ks] and won ($97) with Ace High Straight
"""

WINAMAX = """\
Winamax Poker - CashGame - HandId: #10-1-1001 - Omaha pot limit (1€/2€) - 2024/03/09 08:05:07 UTC
Table: 'Oak' 5-max (real money) Seat #1 is the button
Seat 1: Ann (100€)
Seat 2: Bob (50€)
Seat 4: Cy (1080.50€)
Seat 5: Dee (0€)
*** ANTE/BLINDS ***
Bob posts small blind 1€
Cy posts big blind 2€
Dealt to Bob [5d Qs Qc 7d]
*** PRE-FLOP ***
Ann folds
Bob raises 4€ to 6€
Cy calls 4€
*** FLOP *** [2d 5c Qh]
Bob bets 12€
Cy calls 12€
*** TURN *** [2d 5c Qh][Js]
Bob checks
Cy bets 36€
Bob calls 32€ and is all-in
*** RIVER *** [2d 5c Qh Js][Tc]
*** SHOW DOWN ***
Bob shows [5d Qs Qc 7d] (Trips of Queens)
Cy shows [Kd Kh Ad Ks] (Straight Ace high)
Cy collected 97€ from main pot
Cy collected 4€ from side pot 1
*** SUMMARY ***
Total pot 101€ | Rake 3€
Board: [2d 5c Qh Js Tc]
Seat 2: Bob (small blind) showed [5d Qs Qc 7d] and lost with Trips of Queens
Seat 4: Cy (big blind) showed [Kd Kh Ad Ks] and won 101€ with Straight Ace high
"""

WPN = """\
Hand #1001 - Omaha(Pot Limit) - $1.00/$2.00 - 2024/03/09 08:05:07 UTC
Oak 6-max Seat #1 is the button
Seat 1: Ann ($100.00)
Seat 2: Bob ($50.00)
Seat 3: Dee will be allowed to play after the button
Seat 4: Cy ($1080.50)
Bob posts the small blind $1.00
Cy posts the big blind $2.00
*** HOLE CARDS ***
Dealt to Bob [5d Qs Qc 7d]
Ann folds
Bob raises $5.00 to $6.00
Cy calls $4.00
*** FLOP *** [2d 5c Qh]
Main pot $11.40 | Rake $0.60
Bob bets $12.00
Cy calls $12.00
*** TURN *** [2d 5c Qh] [Js]
Main pot $34.20 | Rake $1.80
Bob checks
Cy bets $36.00
Bob calls $32.00 and is all-in
Uncalled bet ($4.00) returned to Cy
*** RIVER *** [2d 5c Qh Js] [Tc]
Main pot $97.00 | Rake $3.00
*** SHOW DOWN ***
Main pot $97.00 | Rake $3.00
Bob shows [5d Qs Qc 7d] (three of a kind, Set of Queens [Qs Qh Qc Js Tc])
Cy shows [Kd Kh Ad Ks] (a straight, Ace high [Ad Kd Qh Js Tc])
Cy collected $97.00 from main pot
*** SUMMARY ***
Total pot $97.00 | Rake $2.75 | JP Fee $0.25
Board [2d 5c Qh Js Tc]
Seat 1: Ann (button) folded on the Pre-Flop
Seat 2: Bob (small blind) showed [5d Qs Qc 7d] and lost with three of a kind [Qs Qh Qc Js Tc]
Seat 4: Cy (big blind) showed [Kd Kh Ad Ks] and won $97.00 with a straight [Ad Kd Qh Js Tc]
"""

OLD_WPN = """\
Game started at: 2024/3/9 8:5:7
Game ID: 1001 1/2 Oak (Omaha)
Seat 1 is the button
Seat 1: Ann (100).
Seat 2: Bob (50).
Seat 4: Cy (1080.50).
Player Bob has small blind (1)
Player Cy has big blind (2)
Player Bob received card: [5d]
Player Bob received card: [Qs]
Player Bob received card: [Qc]
Player Bob received card: [7d]
Player Cy received a card.
Player Ann received a card.
Player Ann folds
Player Bob raises (5)
Player Cy calls (4)
*** FLOP ***: [2d 5c Qh]
Player Bob bets (12)
Player Cy calls (12)
*** TURN ***: [2d 5c Qh] [Js]
Player Bob checks
Player Cy bets (36)
Player Bob allin (32)
Uncalled bet (4) returned to Cy
*** RIVER ***: [2d 5c Qh Js] [10c]
------ Summary ------
Pot: 97. Rake 2.75. JP fee 0.25
Board: [2d 5c Qh Js 10c]
Player Ann does not show cards.Bets: 0. Collects: 0. Wins: 0.
Player Bob shows: Three Of Kind of Qs [5d Qs Qc 7d]. Bets: 50. Collects: 0. Loses: 50.
*Player Cy shows: Straight to A [Kd Kh Ad Ks]. Bets: 50. Collects: 97. Wins: 47.
Game ended at: 2024/3/9 8:6:1
"""

PARTYPOKER = """\
***** Hand History For Game 1001abc *****
1/2 Omaha Hi Game Table (PL) - Sat Mar 09 08:05:07 EST 2024
Table Oak (Real Money) -- Seat 1 is the button
Total number of players : 3/6
Seat 1: Ann ($100)
Seat 2: Bob ($50)
Seat 4: Cy ($1,080.50)
Bob posts small blind (1)
Cy posts big blind (2)
** Dealing down cards **
Dealt to Bob [ 5d, Qs, Qc, 7d ]
Ann folds
Bob raises 5 to 6
Cy calls (4)
** Dealing Flop ** :  [ 2d, 5c, Qh ]
Bob bets (12)
Cy calls (12)
** Dealing Turn ** :  [ Js ]
Bob checks
Cy bets (36)
Bob calls (32)
Bob is all-In.
Creating Main Pot with $ 97 with Bob, Cy
** Dealing River ** :  [ Tc ]
** Summary **
Main Pot: $97 Rake: $3.0
Board: [ 2d, 5c, Qh, Js, Tc ]
Ann balance $100, didn't bet (folded)
Bob balance $0, lost $50[ 5d, Qs, Qc, 7d ] [ three of a kind, queens -- Qs,Qc,Qh,Js,Tc ]
Cy balance $1,127.50, bet $54, collected $101, net +$47[ Kd, Kh, Ad, Ks ] [ a straight ]
"""

OLD_PARTYPOKER = """\
#Game No : 1001
***** Hand History for Game 1001 *****
$200 USD PL Omaha - Saturday, March 09, 08:05:07 EST 2024
Table Oak (Real Money)
Seat 1 is the button
Total number of players : 3/6
Seat 4: Cy ( $1,080.50 USD )
Seat 1: Ann ( $100 USD )
Seat 2: Bob ( $50 USD )
Bob posts small blind [$1 USD].
Cy posts big blind [$2 USD].
** Dealing down cards **
Dealt to Bob [  5d Qs Qc 7d ]
Ann folds
Bob raises [$5 USD]
Ann: Cy folds
Cy calls [$4 USD]
** Dealing Flop ** [ 2d, 5c, Qh ]
Bob bets [$12 USD]
Cy: bets [$500 USD]
Cy calls [$12 USD]
** Dealing Turn ** [ Js ]
Bob checks
Cy bets [$36 USD]
Bob is all-In  [$32 USD]
** Dealing River ** [ Tc ]
Bob shows [ 5d, Qs, Qc, 7d ]three of a kind, Queens.
Cy shows [ Kd, Kh, Ad, Ks ]a straight, Ten to Ace.
Cy wins $4 USD from the side pot 1 with a straight, Ten to Ace.
Cy wins $97 USD from the main pot with a straight, Ten to Ace.
"""

POKER888 = """\
#Game No : 1001
***** 888poker Hand History for Game 1001 *****
$1/$2 Blinds Pot Limit Omaha - *** 09 03 2024 08:05:07
Table Oak 6 Max (Real Money)
Seat 1 is the button
Total number of players : 3
Seat 1: Ann ( $100 )
Seat 2: Bob ( $50 )
Seat 4: Cy ( $1,080.50 )
Bob posts small blind [$1]
Cy posts big blind [$2]
** Dealing down cards **
Dealt to Bob [ 5d, Qs, Qc, 7d ]
Ann folds
Bob raises [$5]
Cy calls [$4]
** Dealing flop ** [ 2d, 5c, Qh ]
Bob bets [$12]
Cy calls [$12]
** Dealing turn ** [ Js ]
Bob checks
Cy bets [$36]
Bob calls [$32]
** Dealing river ** [ Tc ]
** Summary **
Bob shows [ 5d, Qs, Qc, 7d ]
Cy shows [ Kd, Kh, Ad, Ks ]
Cy collected [ $97 ]
"""

IPOKER = """\
<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="1">
<general>
<mode>real</mode><gametype>Omaha PL €1/€2</gametype><tablename>Oak</tablename>
<tablecurrency>EUR</tablecurrency><currency>GBP</currency><nickname>Bob</nickname>
</general>
<game gamecode="1001">
<general><startdate>2024-03-09 08:05:07</startdate><players>
<player seat="1" name="Ann" chips="€100" dealer="1" win="€0" bet="€0"/>
<player seat="2" name="Bob" chips="€50" dealer="0" win="€0" bet="€50"/>
<player seat="3" name="" chips="€0" dealer="0" win="€0" bet="€0"/>
<player seat="4" name="Cy" chips="€1.080,50" dealer="0" win="€101" bet="€54"/>
</players></general>
<round no="0">
<action no="2" player="Cy" type="2" sum="€2"/>
<action no="1" player="Bob" type="1" sum="€1"/>
</round><round no="1">
<cards type="Pocket" player="Cy">DK HK DA SK</cards>
<action no="5" player="Cy" type="3" sum="€4"/>
<cards type="Pocket" player="Ann">X X X X</cards>
<action no="3" player="Ann" type="0" sum="€0"/>
<cards type="Pocket" player="Bob">D5 SQ CQ D7</cards>
<action no="4" player="Bob" type="23" sum="€6"/>
</round><round no="2">
<cards type="Flop" player="">D2 C5 HQ</cards>
<action no="6" player="Bob" type="5" sum="€12"/>
<action no="7" player="Cy" type="3" sum="€12"/>
<action no="8" player="Ann" type="8" sum="€0"/>
</round><round no="3">
<cards type="Turn" player="">SJ</cards>
<action no="9" player="Bob" type="4" sum="€0"/>
<action no="11" player="Bob" type="7" sum="€32"/>
<action no="10" player="Cy" type="5" sum="€36"/>
</round><round no="4">
<cards type="River" player="">C10</cards>
</round>
</game>
</session>
"""


def _round(street, cards, *actions):
    def action(player, kind, detail):
        field = {"cards": detail.split()} if isinstance(detail, str) else {"amount": detail}
        return {"player_id": player, "action": kind, **field}

    return {"street": street, "cards": cards.split(), "actions": [action(*a) for a in actions]}


OHH_FIELDS = {
    "spec_version": "1.2.2",
    "site_name": "Home",
    "game_number": "1001",
    "start_date_utc": "2024-03-09T08:05:07Z",
    "table_name": "Oak",
    "game_type": "Omaha",
    "currency": "USD",
    "dealer_seat": 1,
    "big_blind_amount": 2.0,
    "hero_player_id": 1,
    "players": [
        {"id": 0, "seat": 1, "name": "Ann", "starting_stack": 100},
        {"id": 1, "seat": 2, "name": "Bob", "starting_stack": 50},
        {"id": 2, "seat": 4, "name": "Cy", "starting_stack": 1080.5},
    ],
    "rounds": [
        _round(
            "Preflop",
            "",
            (1, "Dealt Cards", "5d Qs Qc 7d"),
            (1, "Post SB", 1),
            (2, "Post BB", 2),
            (0, "Fold", 0),
            (1, "Raise", 5),
            (2, "Call", 4),
        ),
        _round("Flop", "2d 5c Qh", (1, "Bet", 12), (2, "Call", 12)),
        _round("Turn", "Js", (1, "Check", 0), (2, "Bet", 36), (1, "Call", 32)),
        _round("Showdown", "", (2, "Shows Cards", "Kd Kh Ad Ks")),
        _round("River", "Tc"),
    ],
    "pots": [{"amount": 100, "rake": 3, "player_wins": [{"player_id": 2, "win_amount": 97}]}],
}
OHH = json.dumps({"ohh": OHH_FIELDS}, indent=1) + "\n"

PHH = """\
variant = "PO"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [50, 1080.5, 100]
actions = [
  "d dh p1 5dQsQc7d", "d dh p2 ????????", "d dh p3 ????????",
  "p3 f", "p1 cbr 6", "p2 cc",
  "d db 2d5cQh", "p1 cbr 12", "p2 cc # with an overpair",
  "d db Js", "p1 cc", "p2 cbr 36", "p1 cc",
  "p2 sm KdKhAdKs", "p1 sm -", "d db Tc",
]
hand = 1001
players = ["Bob", "Cy", "Ann"]
seats = [2, 4, 1]
table = "Oak"
currency = "USD"
year = 2024
month = 3
day = 9
time = 08:05:07
finishing_stacks = [0, 1127.5, 100]
"""

TEXTS = {
    "pokerstars": POKERSTARS,
    "ggpoker": GGPOKER,
    "winamax": WINAMAX,
    "wpn": WPN,
    "old_wpn": OLD_WPN,
    "partypoker": PARTYPOKER,
    "old_partypoker": OLD_PARTYPOKER,
    "888poker": POKER888,
}
HANDS = {**TEXTS, "ipoker": IPOKER, "ohh": OHH, "phh": PHH}


def read_text(folder, text, encoding="utf-8"):
    path = folder / "hands"
    path.write_bytes(text.encode(encoding))
    return of.read_histories(path)


def by_player(found, column):
    assert not found.skipped.to_pylist() and len(found.hands) == 1
    return dict(
        zip(found.seats["player"].to_pylist(), found.seats[column].to_pylist(), strict=True)
    )


def edited(text, *changes):
    """`text` with each (old, new) replaced."""
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text


def numbered(number, text=POKERSTARS):
    return text.replace("1001", str(number))
