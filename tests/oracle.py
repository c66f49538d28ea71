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


def payouts(hands, boards, bets, hilo=False, button=-1, rules="standard"):
    """A hand of None has folded. Bets that are Fractions divide exactly, with no odd chip."""

    def divided(chips, ways):
        if isinstance(chips, Fraction):
            return [chips / ways] * ways
        return [chips // ways + (turn < chips % ways) for turn in range(ways)]

    seats, matched = range(len(hands)), [0, *sorted(bets)][-2]
    paid = [max(0, bet - matched) for bet in bets]
    left = [bet - back for bet, back in zip(bets, paid, strict=True)]
    staked, in_turn = list(left), [(button + 1 + step) % len(hands) for step in seats]
    cuts = sorted({staked[seat] for seat in seats if hands[seat]})
    for floor, cut in zip([0, *cuts], cuts, strict=False):
        taken = left if cut == cuts[-1] else [min(chips, cut - floor) for chips in left]
        left = [chips - gone for chips, gone in zip(left, taken, strict=True)]
        players = [seat for seat in in_turn if hands[seat] and staked[seat] >= cut]
        for board, part in zip(boards, divided(sum(taken), len(boards)), strict=True):
            contests = [{seat: high(hands[seat], board, rules) for seat in players}]
            lows = {seat: low(hands[seat], board) for seat in players} if hilo else {0: 255}
            contests += [lows] * (min(lows.values()) < 255)
            for scores, half in zip(contests, divided(part, len(contests)), strict=True):
                best = [seat for seat in players if scores[seat] == min(scores.values())]
                for seat, chips in zip(best, divided(half, len(best)), strict=True):
                    paid[seat] += chips
    return paid
