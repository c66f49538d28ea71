"""The figures of docs/decisions.md, against counts that are taken from the sample's own lines."""

import doctest
import re
import zipfile
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean

import oracle
import pytest
from build_sample_hands import DECK, LONG_SAMPLE, long_sample_text

pytestmark = pytest.mark.slow

PAGE = Path(__file__).parents[2] / "docs" / "decisions.md"
POSITIONS = ["SB", "BB", "LJ", "HJ", "CO", "BTN"]  # of seats 1 to 6
TURN = re.compile(r"(\w+): (folds|checks|calls|bets|raises)")


@pytest.fixture(scope="module")
def text():
    return zipfile.Path(LONG_SAMPLE, "session.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def turns(text):
    return [turn for hand in text.split("\n\n\n") for turn in heros_turns(hand)]


def heros_turns(hand):
    number, stack = re.search(r"Seat (\d): Hero \(\$([\d.]+)", hand).groups()
    hole, board, raisers, was_bet = cards(re.search(r"Dealt to Hero (.*)", hand)[1]), [], [], False
    top = 0.5
    for line in hand.splitlines():
        if re.match(r"\*\*\* (FLOP|TURN|RIVER)", line):
            board, was_bet = cards(line), False
        elif turn := TURN.match(line):
            if turn[1] == "Hero":
                yield {
                    "text": hand,
                    "position": POSITIONS[int(number) - 1],
                    "action": turn[2],
                    "hole": hole,
                    "board": board,
                    "raisers": [*raisers],
                    "was_bet": was_bet,
                    "may_raise": float(stack) > top,
                }
            was_bet |= turn[2] == "bets"
            if turn[2] == "raises" and not board:
                raisers.append(turn[1])
                top = float(re.search(r"to \$([\d.]+)", line)[1])


def cards(line):
    return [DECK.index(card) for card in re.findall(r"\b[2-9TJQKA][cdhs]\b", line)]


def printed(heading):
    """The words of each line that the page shows as output under this heading."""
    section = PAGE.read_text(encoding="utf-8").split(f"## {heading}")[1].split("\n## ")[0]
    examples = doctest.DocTestParser().get_examples(section.replace("```", ""))
    return [line.split() for example in examples for line in example.want.splitlines()]


def check_chances(heading, chances, taken):
    shown = printed(heading)
    for position in POSITIONS:
        actions = [turn["action"] for turn in chances if turn["position"] == position]
        size, count = len(actions), actions.count(taken)
        assert [position, str(size), str(count), f"{count / size:.2f}"] in shown


def test_the_sample_is_what_its_tool_writes(text):
    assert text == long_sample_text()


def test_vpip_and_pfr(turns):
    hands = defaultdict(lambda: defaultdict(set))
    for turn in turns:
        if not turn["board"]:
            hands[turn["position"]][turn["text"]].add(turn["action"])
    for position in POSITIONS:
        vpip = mean(bool(done & {"calls", "raises"}) for done in hands[position].values())
        pfr = mean("raises" in done for done in hands[position].values())
        assert [position, f"{vpip:.2f}", f"{pfr:.2f}"] in printed("VPIP")


def test_three_bets(turns):
    chances = [t for t in turns if not t["board"] and len(t["raisers"]) == 1 and t["may_raise"]]
    check_chances("Three-bets", chances, "raises")


def test_continuation_bets(turns):
    unbet_flops = [turn for turn in turns if len(turn["board"]) == 3 and not turn["was_bet"]]
    check_chances("Continuation", [t for t in unbet_flops if t["raisers"][-1:] == ["Hero"]], "bets")


def test_folded_draws(turns):
    held = {"wrap": [], "nfd": []}
    for turn in turns:
        if len(turn["board"]) in (3, 4) and turn["was_bet"]:
            for word in oracle.words(turn["hole"], turn["board"]) & held.keys():
                held[word].append(turn["action"])
    for word, actions in held.items():
        line = f"{word}: folded {actions.count('folds')} of {len(actions)}"
        assert line.split() in printed("How often")


def test_river_calls(turns):
    bands = defaultdict(list)
    for turn in turns:
        if len(turn["board"]) == 5 and turn["action"] == "calls":
            share = plain_strength(turn["hole"], turn["board"])
            bands["weak" if share <= 0.5 else "fair" if share <= 0.8 else "strong"].append(
                heros_net(turn["text"]) / 0.5
            )
    assert len(bands) == 3
    for band, results in bands.items():
        assert [band, str(len(results)), f"{mean(results):.1f}"] in printed("My river calls")


def plain_strength(hole, board):
    unseen, own = oracle.unseen(hole, board), oracle.high(hole, board)
    scores = {pair: oracle.high(pair, board) for pair in combinations(unseen, 2)}
    rivals = (min(map(scores.get, combinations(four, 2))) for four in combinations(unseen, 4))
    best = Counter(rivals)
    return (sum(n for score, n in best.items() if score > own) + best[own] / 2) / best.total()


def heros_net(hand):
    net = sum(map(float, re.findall(r"Hero collected \$([\d.]+)", hand)))
    net += sum(map(float, re.findall(r"\(\$([\d.]+)\) returned to Hero", hand)))
    for street in re.split(r"\*\*\* (?:FLOP|TURN|RIVER)", hand):
        bet = 0
        for verb, amount in re.findall(r"Hero: (posts|calls|bets|raises).*\$([\d.]+)", street):
            bet = float(amount) + bet * (verb != "raises")
        net -= bet
    return net
