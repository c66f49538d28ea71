"""Omaha written the obvious way. It shares no code and no table with the package."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations

RANKS, SUITS = "23456789TJQKA", "cdhs"


def names(ids):
    return "".join(RANKS[card // 4] + SUITS[card % 4] for card in ids)


def strength(ranks, flush, wheel):
    """Larger is better."""
    groups = sorted(Counter(ranks).items(), key=lambda group: group[::-1], reverse=True)
    order, shape = [rank for rank, _ in groups], [size for _, size in groups]
    if wheel and order == [12, 3, 2, 1, 0]:
        order = [3, 2, 1, 0, -1]
    straight = len(order) == 5 and order[0] - order[4] == 4
    ladder = [shape[0] == 2, shape == [2, 2, 1], shape[0] == 3, straight, flush, shape == [3, 2]]
    ladder += [shape[0] == 4, straight and flush]
    return max((step for step, made in enumerate(ladder, start=1) if made), default=0), *order


@cache
def scale(rules):
    """The score of each (ascending ranks, is a flush)."""
    hands = [
        (ranks, False)
        for ranks in combinations_with_replacement(range(13), 5)
        if len(set(ranks)) > 1
    ]
    hands += [(ranks, True) for ranks in combinations(range(13), 5)]
    hands.sort(key=lambda hand: strength(*hand, rules == "standard"), reverse=True)
    return {hand: score for score, hand in enumerate(hands, start=1)}


def score_five(cards, rules="standard"):
    return scale(rules)[
        tuple(sorted(card // 4 for card in cards)), len({card % 4 for card in cards}) == 1
    ]


def fives(hole, board):
    return [two + three for two in combinations(hole, 2) for three in combinations(board, 3)]


def high(hole, board, rules="standard"):
    return min(score_five(five, rules) for five in fives(hole, board))


LOWS = sorted(combinations(range(8, 0, -1), 5))


def low(hole, board):
    values = [
        {1 if card // 4 == 12 else card // 4 + 2 for card in five} for five in fives(hole, board)
    ]
    made = [
        tuple(sorted(five, reverse=True)) for five in values if len(five) == 5 and max(five) <= 8
    ]
    return LOWS.index(min(made)) + 1 if made else 255


def shares(hands, board, hilo, rules="standard"):
    contests = [[high(hand, board, rules) for hand in hands]]
    lows = [low(hand, board) for hand in hands]
    if hilo and min(lows) < 255:
        contests.append(lows)
    return [
        sum(Fraction(scores[seat] == min(scores), scores.count(min(scores))) for scores in contests)
        / len(contests)
        for seat in range(len(hands))
    ]


def matches(slots, hand):
    """Whether each (rank, suit) slot, in range notation, can take a different card of the hand."""
    cards = [names([card]) for card in hand]
    return any(
        all(
            _agree([slot[part] for slot in slots], [card[part] for card in chosen], literals)
            for part, literals in enumerate([RANKS, SUITS])
        )
        for chosen in permutations(cards, len(slots))
    )


def _agree(wanted, found, literals):
    pairs = [(symbol, value) for symbol, value in zip(wanted, found, strict=True) if symbol != "*"]
    if any(symbol in literals and symbol != value for symbol, value in pairs):
        return False
    return all((a == b) == (x == y) for (a, x), (b, y) in combinations(pairs, 2))


CLASSES = [
    *["straightflush", "quads", "fullhouse", "flush", "straight", "set", "trips", "twopair"],
    *["overpair", "toppair", "pair", "nothing"],
]
WORDS = [
    *CLASSES,
    *["wrap", "oesd", "gutshot", "nfd", "fd", "nuts"],
    *["topset", "toptwo", "nutflush", "nutstraight", "bdfd"],
    *["low", "nutlow", "lowdraw", "nutlowdraw"],
]


def words(hole, board, rules="standard"):
    """The set of words that hold for a hand on a board, each by its definition in the manual."""
    made, own = made_class(hole, board, rules), high(hole, board, rules)
    held, shown = [card // 4 for card in hole], sorted({card // 4 for card in board}, reverse=True)
    deck = [card for card in range(52) if card not in board]
    pairs = list(combinations(unseen(hole, board), 2))

    def suits(on_board):
        """Those of which the hand has two or more, and the board one of these numbers."""
        counts = Counter(card % 4 for card in hole), Counter(card % 4 for card in board)
        return [suit for suit in range(4) if counts[0][suit] >= 2 and counts[1][suit] in on_board]

    def has_top_card(suit):
        return max(card for card in deck if card % 4 == suit) in hole

    def is_highest_straight():
        straight = top_straight(hole, board, rules)
        return all(top_straight(pair, board, rules) <= straight for pair in combinations(deck, 2))

    below_straight, below_flush = made in CLASSES[5:], made in CLASSES[4:]
    to_come = len(board) < 5
    outs = len(straight_outs(hole, board, rules)) if to_come and below_straight else 0
    flush_draws = suits([2]) if to_come and below_flush else []
    own_low = low(hole, board)
    next_lows = (low(hole, [*board, card]) for card in unseen(hole, board))
    low_draw = to_come and own_low == 255 and any(score < 255 for score in next_lows)
    lowest_missing = [rank for rank in [12, *range(12)] if rank not in shown][:2]
    holds = {
        made: True,
        "wrap": outs >= 9,
        "oesd": 5 <= outs <= 8,
        "gutshot": 1 <= outs <= 4,
        "nfd": any(map(has_top_card, flush_draws)),
        "fd": flush_draws,
        "nuts": all(high(pair, board, rules) >= own for pair in pairs),
        "topset": made == "set" and held.count(shown[0]) >= 2,
        "toptwo": made == "twopair" and shown[0] in held and shown[1] in held,
        "nutflush": made == "flush" and any(map(has_top_card, suits([3, 4, 5]))),
        "nutstraight": made == "straight" and is_highest_straight(),
        "bdfd": len(board) == 3 and below_flush and suits([1]),
        "low": own_low < 255,
        "nutlow": own_low < 255 and all(low(pair, board) >= own_low for pair in pairs),
        "lowdraw": low_draw,
        "nutlowdraw": low_draw and all(rank in held for rank in lowest_missing),
    }
    return {word for word in holds if holds[word]}


def unseen(hole, board):
    return [card for card in range(52) if card not in (*hole, *board)]


def made_class(hole, board, rules="standard"):
    kind = max(
        strength([c // 4 for c in five], len({c % 4 for c in five}) == 1, rules == "standard")
        for five in fives(hole, board)
    )[0]
    held, shown = Counter(card // 4 for card in hole), Counter(card // 4 for card in board)
    if kind >= 4 or max(shown.values()) >= 3:
        return CLASSES[8 - kind] if kind >= 4 else "nothing"
    pockets = [rank for rank in held if held[rank] >= 2]
    holds = {
        "set": any(rank in shown for rank in pockets),
        "trips": any(shown[rank] == 2 for rank in held),
        "twopair": len(held & shown) >= 2,
        "overpair": any(rank > max(shown) for rank in pockets),
        "toppair": max(shown) in held,
        "pair": pockets or held & shown,
        "nothing": True,
    }
    return next(word for word in holds if holds[word])


def better_scores(hole, board, score):
    own = score(hole, board)
    scores = (score(pair, board) for pair in combinations(unseen(hole, board), 2))
    return {other for other in scores if other < own}


def top_straight(hole, board, rules):
    ranks = [{card // 4 for card in five} for five in fives(hole, board)]
    tops = range(3 if rules == "standard" else 4, 13)
    return max(
        (top for top in tops if {(top - down) % 13 for down in range(5)} in ranks), default=0
    )


def straight_outs(hole, board, rules):
    now = top_straight(hole, board, rules)
    return [card for card in unseen(hole, board) if top_straight(hole, [*board, card], rules) > now]


def flush_outs(hole, board):
    held, shown = Counter(card % 4 for card in hole), Counter(card % 4 for card in board)
    return [card for card in unseen(hole, board) if shown[card % 4] == 2 and held[card % 4] >= 2]
