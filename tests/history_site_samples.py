"""The hand of history_samples.py as Bovada and CoinPoker write it, and with each site's habits."""

import re

from history_samples import (
    GGPOKER,
    IPOKER,
    OLD_PARTYPOKER,
    OLD_WPN,
    PARTYPOKER,
    POKER888,
    POKERSTARS,
    WINAMAX,
    edited,
)

# The button folds one of the tens that would have given the big blind a straight.
BOVADA = """\
Bovada Hand #1001 TBL#77 OMAHA Pot Limit - 2024-03-09 08:05:07
Seat 1: Dealer ($100 in chips)
Seat 2: Small Blind [ME] ($50 in chips)
Seat 4: Big Blind ($1,080.50 in chips)
Dealer : Set dealer [1]
Small Blind  [ME] : Small Blind $1
Big Blind : Big blind $2
*** HOLE CARDS ***
Dealer : Card dealt to a spot [Th 3c 4h 8s]
Small Blind  [ME] : Card dealt to a spot [5d Qs Qc 7d]
Big Blind : Card dealt to a spot [Kd Kh Ad Ks]
Dealer : Folds (timeout)
Small Blind  [ME] : Raises $5 to $6
Big Blind : Calls $4
*** FLOP *** [2d 5c Qh]
Table deposit $20
Small Blind  [ME] : Bets $12
Big Blind : Calls $12
*** TURN *** [2d 5c Qh] [Js]
Small Blind  [ME] : Checks
Big Blind : Bets $36
Small Blind  [ME] : All-in $32
Big Blind : Return uncalled portion of bet $4
*** RIVER *** [2d 5c Qh Js] [Tc]
Small Blind  [ME] : Showdown [Qs Qc Qh Js Tc] (Three of a kind)
Big Blind : Showdown [Ad Kd Qh Js Tc] (Straight)
Big Blind : Hand result $97
*** SUMMARY ***
Total Pot($100)
Board [2d 5c Qh Js Tc]
Seat+1: Dealer Folded before the FLOP
Seat+2: Small Blind lost with Three of a kind [5d Qs Qc 7d-Qs Qc Qh Js Tc]
Seat+4: Big Blind $97  with Straight [Kd Kh Ad Ks-Ad Kd Qh Js Tc]
"""
OLD_BOVADA = edited(
    re.sub(r"\*\*\* (FLOP|TURN|RIVER).*\n", "", BOVADA),
    ("Raises $5 to $6", "Raises $6"),
    (": Small Blind $1", ": Ante/Small Blind $1"),
    ("Big blind $2", "Big blind/Bring in $2"),
    ("Pot($100)", "Pot($100) | Rake ($3)"),
    ("Seat+", "Seat "),
)

COINPOKER = """\
CoinPoker Hand #1001: PLO 4 (₮1/₮2) 2024/03/09 08:05:07 CET
Table 'Oak' 6-max Seat #1 is the button
Seat 1: Ann (₮100 in chips)
Seat 2: Bob (₮50 in chips)
Seat 4: Cy (₮1,080.50 in chips)
Bob: posts small blind ₮1
Cy: posts big blind ₮2
*** HOLE CARDS ***
Dealt to Ann
Dealt to Bob [5d Qs Qc 7d]
Dealt to Cy
Ann: folds
Bob: raises ₮4 to ₮6
Cy: calls ₮4
*** FLOP *** [2d 5c Qh]
Bob: bets ₮12
Cy: calls ₮12
*** TURN *** [2d 5c Qh] [Js]
Bob: checks
Cy: bets ₮36
Bob: ALLIN ₮32
Cy: RETURN ₮4
*** RIVER *** [2d 5c Qh Js] [Tc]
*** SHOWDOWN ***
Cy: shows [Kd Kh Ad Ks] (Straight)
Cy collected ₮97 from pot
Bob: shows [5d Qs Qc 7d] (Three Of A Kind)
*** SUMMARY ***
Total pot ₮100 | Rake ₮3
Hand was run once
Board [ 2d 5c Qh Js Tc ]
Game ended: 2024/03/09 08:06:01 CET
Seat 1: Ann folded before Flop (didn't bet)
Seat 2: Bob showed [5d Qs Qc 7d] and lost with Three Of A Kind
Seat 4: Cy showed [Kd Kh Ad Ks] and won (₮97) with Straight
"""
COINPOKER_LOSER_CASHES_OUT = edited(
    COINPOKER,
    ("*** SUMMARY", "Bob collected ₮84 from pot\n*** SUMMARY"),
    ("and lost", "and won (₮84)"),
)

USUAL = {"Bob": -50, "Cy": 47}
GG_TURN, GG_RIVER = "*** TURN *** [2d 5c Qh] [Js]\n", "*** RIVER *** [2d 5c Qh Js] [Tc]\n"
GG_FLOP_ALL_IN = edited(
    GGPOKER,
    (GG_TURN + "Bob: checks\nCy: bets $36\n", ""),
    ("Cy: calls $12\n", "Cy: raises $36 to $48\n"),
    (GG_RIVER, GG_TURN + GG_RIVER),
)
GG_ALL_IN_OR_FOLD = edited(
    GGPOKER,
    (
        GGPOKER[GGPOKER.index("Bob: raises") : GGPOKER.index("Cy: shows")],
        "Bob: raises $48 to $50 and is all-in\nCy: calls $48\n",
    ),
    (GG_RIVER, GG_TURN + GG_RIVER),
)
PARTY_TOURNAMENT = edited(
    PARTYPOKER,
    ("Omaha Hi Game Table (PL)", "Tourney Omaha Game Table (PL) (STT Tournament #7) (Buyin 3 + 1)"),
    ("$97 Rake: $3.0", "100"),
    ("$101, net +$47", "104, net +50"),
    ("$", ""),
)
PARTY_WITHOUT_BLINDS = edited(
    re.sub(r".* posts .*\n", "", OLD_PARTYPOKER),
    ("$200 USD PL Omaha", "PL Omaha Buy-in Trny: 7 Level: 1  Blinds(1/2)"),
    ("$4 USD from", "4 chips from"),
    ("$97 USD", "100 chips"),
    ("$", ""),
    (" USD", ""),
)
PARTY_NEWCOMER = edited(
    OLD_PARTYPOKER,
    (
        "** Dealing down",
        "Dee has joined the table.\nDee posts big blind [$2 USD].\n** Dealing down",
    ),
    ("Ann folds", "Dee folds\nAnn folds"),
    ("$97", "$99"),
)
LIVE_SMALL_BLIND = [("*** HOLE", "Ann: posts small blind $1\n*** HOLE"), ("$97", "$99")]
SPANISH = {"c": "t", "d": "d", "h": "c", "s": "p"}


def with_suits(suits):
    return re.sub(r"\b([2-9TJQKA])([cdhs])\b", lambda card: card[1] + suits[card[2]], POKER888)


# A hand, the nets that are not 0, and some of its columns.
KINDS = {
    "a cap": (
        edited(
            POKERSTARS,
            ("$2 USD", "$2 - $50 Cap -  USD"),
            ("Bob ($50", "Bob ($500"),
            ("bets $36", "bets $32 and has reached the $50 cap"),
            (" and is all-in\nUncalled bet ($4) returned to Cy", ""),
        ),
        USUAL,
        {"all_in_board": "2d5cQhJs"},
    ),
    "rupees": (edited(POKERSTARS, ("$", "Rs. "), (" USD", "")), USUAL, {"currency": "INR"}),
    "kronor": (
        re.sub(r"€([\d.,]+)", r"\1kr", IPOKER).replace("EUR", "SEK"),
        USUAL,
        {"currency": "SEK", "big_blind": 2},
    ),
    "a space after the sign": (POKER888.replace("$", "$ "), USUAL, {"currency": "USD"}),
    "no date": (edited(POKER888, (" 09 03 2024 08:05:07", "")), USUAL, {"time": None}),
    "Spanish suits": (with_suits(SPANISH), USUAL, {"board": "2d5cQhJsTc"}),
    "German suits": (
        with_suits({"c": "Kreuz", "d": "Karo", "h": "Herz", "s": "Pik"}),
        USUAL,
        {"board": "2d5cQhJsTc"},
    ),
    "a note after an action": (
        edited(POKERSTARS, ("folds", "folds (disconnect)"), ("checks", "checks (timeout)")),
        USUAL,
        {},
    ),
    "a split bounty": (
        edited(POKERSTARS, ("*** SUM", "Ann, Cy split the $5 bounty for eliminating Bob\n*** SUM")),
        USUAL,
        {},
    ),
    "PokerNow's layouts": (
        edited(POKERSTARS, ("in chips", "in Chips"), ("Total pot", "Total pot:")),
        USUAL,
        {},
    ),
    "a winner only in the summary": (
        edited(POKERSTARS, ("Cy collected $97 from pot\n", "")),
        USUAL,
        {"rake": 3},
    ),
    "garbled Courchevel": (
        edited(
            POKERSTARS,
            ("Omaha Pot", "Courchevel Pot"),
            ("7d]", "7d 9s]"),
            ("Ks]", "Ks 9c]"),
            ("Ann: folds", "*** HOLE CARDS *** [2d]*** HOLE CARDSPRE-FLOP *** [2d]\nAnn: folds"),
            ("FLOP *** [2d 5c Qh]", "FLOP *** [2d] [2d5c Qh]"),
        ),
        USUAL,
        {"board": "2d5cQhJsTc", "hole_cards": 5},
    ),
    "a second small blind that a call completes": (
        edited(
            POKERSTARS,
            *LIVE_SMALL_BLIND,
            ("Ann: folds", "Ann: calls $1"),
            ("Cy: calls $4\n", "Cy: calls $4\nAnn: folds\n"),
            ("$100 |", "$102 |"),
        ),
        {"Ann": -2, "Bob": -50, "Cy": 49},
        {},
    ),
    "a second small blind that a raise includes": (
        edited(
            POKERSTARS,
            ("*** HOLE", "Ann: posts small blind $1\n*** HOLE"),
            ("Ann: folds", "Ann: raises $2 to $4"),
            ("Cy: calls $4\n", "Cy: calls $4\nAnn: folds\n"),
            ("$97", "$101"),
            ("$100 |", "$104 |"),
        ),
        {"Ann": -4, "Bob": -50, "Cy": 51},
        {},
    ),
    "winnings before rake": (
        edited(re.sub(r" \| Rake.*", "", GGPOKER), ("$97", "$100")),
        {"Bob": -50, "Cy": 50},
        {"rake": None},
    ),
    "no flop line": (GG_ALL_IN_OR_FOLD, USUAL, {"board": "2d5cQhJsTc", "all_in_board": ""}),
    "a flop that changes its order": (
        edited(GGPOKER, ("[2d 5c Qh] [", "[Qh 2d 5c] ["), ("[2d 5c Qh Js", "[5c Qh 2d Js")),
        USUAL,
        {"board": "2d5cQhJsTc"},
    ),
    "a cash-out on each street": (
        edited(
            GG_FLOP_ALL_IN,
            (GG_TURN, f"Cy: Chooses to EV Cashout\n{GG_TURN}Cy: Pays Cashout Risk ($2)\n"),
            (GG_RIVER, f"Cy: Chooses to EV Cashout\n{GG_RIVER}Cy: Pays Cashout Risk ($3)\n"),
            ("High Straight", "High Straight, Cashout Risk ($5)"),
        ),
        {"Bob": -50, "Cy": 42},
        {},
    ),
    "insurance that pays": (
        edited(
            GGPOKER,
            (
                GG_RIVER,
                f"Bob: get an all-in insurance (premium $4)\n{GG_RIVER}"
                "Bob: get compensation of all-in insurance ($30)\n",
            ),
        ),
        {"Bob": -20, "Cy": 47},
        {},
    ),
    "a cash-out with a fee": (
        edited(
            POKERSTARS,
            ("*** SUM", "Bob cashed out the hand for $84.03 | Cash Out Fee $0.85\n*** SUM"),
            ("Queens\nSeat 4", "Queens (cashed out).\nSeat 4"),
        ),
        {"Bob": 34.03, "Cy": 47},
        {},
    ),
    "a hold-up": (
        edited(
            WINAMAX,
            ("*** ANTE", "Hold-up to Pot: total 9€\n*** ANTE"),
            ("97€", "106€"),
            ("101€", "110€"),
        ),
        {"Bob": -50, "Cy": 56},
        {},
    ),
    "an unstated jackpot fee": (edited(OLD_WPN, (". JP fee 0.25", "")), USUAL, {"rake": 3}),
    "play money": (
        edited(OLD_WPN, ("1/2 Oak", "1/2 PM Omaha 1/2 6-max - 3")),
        USUAL,
        {"currency": "play", "big_blind": 2},
    ),
    "an untitled tournament": (
        edited(
            OLD_WPN,
            ("Oak", ""),
            ("97. Rake 2.75. JP fee 0.25", "100"),
            ("97. Wins: 47", "100. Wins: 50"),
            ("Game ended", "Player Dee mucks. Bets: 0. Collects: 0. Loses: 0.\nGame ended"),
        ),
        {"Bob": -50, "Cy": 50},
        {"currency": "chips", "tournament": True},
    ),
    "a tournament's pot without rake": (
        PARTY_TOURNAMENT,
        {"Bob": -50, "Cy": 50},
        {"currency": "chips", "rake": 0},
    ),
    "blinds that are not written": (PARTY_WITHOUT_BLINDS, {"Bob": -50, "Cy": 50}, {"big_blind": 2}),
    "a poster without a seat": (PARTY_NEWCOMER, {"Bob": -50, "Cy": 49, "Dee": -2}, {}),
    "CoinPoker": (COINPOKER, USUAL, {"currency": "USDT", "all_in_board": "2d5cQhJs"}),
    "a post that raises leave out": (
        edited(
            COINPOKER,
            ("Ann: folds", "Ann: AUTOBB ₮2\nAnn: raises ₮2 to ₮4"),
            ("Bob: raises ₮4 to ₮6", "Bob: calls ₮5"),
            ("Cy: calls ₮12\n", "Cy: calls ₮12\nAnn: folds\n"),
            ("₮97", "₮103"),
            ("₮100 |", "₮106 |"),
        ),
        {"Ann": -6, "Bob": -50, "Cy": 53},
        {},
    ),
    "a splash": (
        edited(COINPOKER, ("Ann: folds", "SPLASH dropped ₮20\nAnn: folds"), ("₮100 |", "₮120 |")),
        USUAL,
        {"total_pot": 100, "rake": 3},
    ),
    "a loser's unmarked cash-out": (COINPOKER_LOSER_CASHES_OUT, {"Bob": 34, "Cy": 47}, {}),
    "a winner's unmarked cash-out": (
        edited(COINPOKER, ("₮97", "₮12")),
        {"Bob": -50, "Cy": -38},
        {"rake": 3},
    ),
    "Bovada": (BOVADA, {"Hero": -50, "Big Blind": 47}, {"rake": 3, "table": "77", "button": 1}),
    "Bovada without street lines": (
        OLD_BOVADA,
        {"Hero": -50, "Big Blind": 47},
        {"board": "2d5cQhJsTc", "all_in_board": "2d5cQhJs"},
    ),
    "a dead chip": (
        edited(
            BOVADA,
            ("*** HOLE", "Dealer : Posts dead chip $3\n*** HOLE"),
            ("Pot($100)", "Pot($103)"),
            ("$97", "$100"),
        ),
        {"Dealer": -3, "Hero": -50, "Big Blind": 50},
        {},
    ),
}
