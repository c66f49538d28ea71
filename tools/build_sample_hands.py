"""Write the samples in examples/: made-up hands of pot-limit Omaha, as PokerStars lays them out.

Usage: python tools/build_sample_hands.py. The players act at random. The tests and the benchmark
play their hands with `play` too.
"""

import random
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

import omaha_fast as of

SAMPLE = Path(__file__).resolve().parents[1] / "examples" / "sample_hands.txt"
LONG_SAMPLE = SAMPLE.with_name("sample_session.zip")
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
RIVALS = ("North", "East", "South", "West", "Middle")
STREETS = {"Flop": 3, "Turn": 4, "River": 5}
RAKE, MOST_RAKE = 0.05, 300  # amounts are in cents
FIRST_ID, FIRST_TIME = 100_000_000_001, datetime(2026, 3, 1, 19)


@dataclass
class Player:
    name: str
    left: int
    cards: list[str]
    bet: int = 0
    street_bet: int = 0
    folded: str = ""  # when, in the summary's words


@dataclass
class Table:
    """The players sit from the small blind to the button."""

    players: list[Player]
    big_blind: int
    chance: random.Random
    lines: list[str] = field(default_factory=list)

    @property
    def still_in(self) -> list[Player]:
        return [player for player in self.players if not player.folded]

    def put(self, player: Player, amount: int, wording: str) -> None:
        player.left -= amount
        player.bet += amount
        player.street_bet += amount
        self.lines.append(f"{player.name}: {wording}{' and is all-in' * (not player.left)}")


def main() -> None:
    SAMPLE.write_text(sample_text(), encoding="utf-8", newline="\n")
    with zipfile.ZipFile(LONG_SAMPLE, "w") as archive:
        # A ZipInfo has a fixed date, so the file is the same each time.
        archive.writestr(
            zipfile.ZipInfo("session.txt"), long_sample_text(), zipfile.ZIP_DEFLATED, 9
        )


def sample_text() -> str:
    return "\n\n".join(text for text, _ in session(60, seed=8, big_blinds=(50, 100)))


def long_sample_text() -> str:
    """Enough hands for some of the hero's calls to be on the river."""
    return "\n\n".join(text for text, _ in session(1500, seed=9))


def session(
    count: int, seed: int, big_blinds: Sequence[int] = (50,), rivals: Sequence[str] = RIVALS
) -> Iterator[tuple[str, dict[str, int]]]:
    """Hands of a player named Hero, at each stake in turn."""
    chance = random.Random(seed)
    for number in range(count):
        names = chance.sample(["Hero", *chance.sample(rivals, 5)], 6)
        yield play(number, names, big_blinds[number * len(big_blinds) // count], chance)


def play(
    number: int, names: list[str], big_blind: int, chance: random.Random
) -> tuple[str, dict[str, int]]:
    """One hand's text, and each player's net in cents."""
    cards = iter(chance.sample(DECK, 4 * len(names) + 5))
    players = [
        Player(
            name, chance.randint(20 * big_blind, 150 * big_blind), [next(cards) for _ in range(4)]
        )
        for name in names
    ]
    table, board = Table(players, big_blind, chance), list(cards)
    _open(table, number)
    _bet(table, players[2:] + players[:2], "before Flop")
    dealt = 0
    for street, size in STREETS.items():
        if len(table.still_in) > 1:
            parts = [_bracketed(part) for part in (board[:dealt], board[dealt:size]) if part]
            table.lines.append(f"*** {street.upper()} *** {' '.join(parts)}")
            dealt = size
            _bet(table, players, f"on the {street}")
    won = _pay(table, board[:dealt])
    nets = {player.name: chips - player.bet for player, chips in zip(players, won, strict=True)}
    return "\n".join(table.lines) + "\n", nets


def _open(table: Table, number: int) -> None:
    players, blinds = table.players, (table.big_blind // 2, table.big_blind)
    time = FIRST_TIME + timedelta(seconds=47 * number)
    table.lines += [
        f"PokerStars Hand #{FIRST_ID + number}:  Omaha Pot Limit "
        f"({_money(blinds[0])}/{_money(blinds[1])} USD) - {time:%Y/%m/%d %H:%M:%S} ET",
        f"Table 'Sample' 6-max Seat #{len(players)} is the button",
        *(f"Seat {n}: {p.name} ({_money(p.left)} in chips)" for n, p in enumerate(players, 1)),
    ]
    for player, size, blind in zip(players, ("small", "big"), blinds, strict=False):
        table.put(player, blind, f"posts {size} blind {_money(blind)}")
    table.lines.append("*** HOLE CARDS ***")
    table.lines += [f"Dealt to Hero {_bracketed(p.cards)}" for p in players if p.name == "Hero"]


def _bet(table: Table, order: list[Player], when: str) -> None:
    waiting = list(order)
    while waiting and len(table.still_in) > 1:
        player = waiting.pop(0)
        top = max(other.street_bet for other in order)
        others_can_call = any(other.left for other in table.still_in if other is not player)
        if player.folded or not player.left or (player.street_bet == top and not others_can_call):
            continue
        if _act(table, player, top, others_can_call, when):
            at = order.index(player)
            waiting = order[at + 1 :] + order[:at]
    *_, second, first = sorted(order, key=lambda player: player.bet)
    if uncalled := first.bet - second.bet:
        first.bet, first.left = second.bet, first.left + uncalled
        table.lines.append(f"Uncalled bet ({_money(uncalled)}) returned to {first.name}")
    for player in order:
        player.street_bet = 0


def _act(table: Table, player: Player, top: int, may_raise: bool, when: str) -> bool:
    """Whether the player bet or raised."""
    owed, roll = top - player.street_bet, table.chance.random()
    pot = sum(other.bet for other in table.players)
    if may_raise and player.left > owed and roll < (0.17 if owed else 0.35):
        size = max(
            table.big_blind, top, round((pot + owed) * table.chance.choice((0.6, 0.8, 1, 1)))
        )
        more = min(size, player.left - owed)
        wording = (
            f"raises {_money(more)} to {_money(top + more)}" if top else f"bets {_money(more)}"
        )
        table.put(player, owed + more, wording)
        return True
    if not owed:
        table.lines.append(f"{player.name}: checks")
    elif roll < (0.55 if player.bet > table.big_blind else 0.3):
        table.put(player, min(owed, player.left), f"calls {_money(min(owed, player.left))}")
    else:
        player.folded = when
        table.lines.append(f"{player.name}: folds")
    return False


def _pay(table: Table, board: list[str]) -> list[int]:
    """Write the showdown and the summary, and return what each player collects."""
    players, shown = table.players, len(table.still_in) > 1
    holes = ["" if player.folded else "".join(player.cards) for player in players]
    by_pot = of.payouts(holes, "".join(board), [player.bet for player in players], by_pot=True)
    total = int(by_pot.sum())
    rate = min(RAKE, MOST_RAKE / total) if board else 0
    pots = [np.ceil(row * (1 - rate)).astype(int).tolist() for row in by_pot if row.any()]
    names = ["pot"] if len(pots) == 1 else ["main pot", "side pot"]
    if len(pots) > 2:
        names[1:] = [f"side pot-{number}" for number in range(1, len(pots))]
    if shown:
        table.lines.append("*** SHOW DOWN ***")
        table.lines += [
            f"{p.name}: shows {_bracketed(p.cards)} ({_described(p, board)})"
            for p in table.still_in
        ]
    for name, pot in reversed(list(zip(names, pots, strict=True))):
        table.lines += [
            f"{player.name} collected {_money(chips)} from {name}"
            for player, chips in zip(players, pot, strict=True)
            if chips
        ]
    won = [sum(chips) for chips in zip(*pots, strict=True)]
    sizes = "".join(
        f" {n.capitalize()} {_money(sum(p))}." for n, p in zip(names, pots, strict=True)
    )
    table.lines += [
        "*** SUMMARY ***",
        f"Total pot {_money(total)}{sizes * (len(pots) > 1)} | Rake {_money(total - sum(won))}",
        *[f"Board {_bracketed(board)}"] * bool(board),
        *(_recap(table, at, chips, board if shown else []) for at, chips in enumerate(won)),
    ]
    return won


def _recap(table: Table, at: int, won: int, showdown_board: list[str]) -> str:
    player = table.players[at]
    role = {0: " (small blind)", 1: " (big blind)", len(table.players) - 1: " (button)"}.get(at, "")
    if player.folded:
        outcome = f"folded {player.folded}" + " (didn't bet)" * (not player.bet)
    elif showdown_board:
        result = f"won ({_money(won)})" if won else "lost"
        hand = _described(player, showdown_board)
        outcome = f"showed {_bracketed(player.cards)} and {result} with {hand}"
    else:
        outcome = f"collected ({_money(won)})"
    return f"Seat {at + 1}: {player.name}{role} {outcome}"


def _described(player: Player, board: list[str]) -> str:
    return of.describe(of.evaluate("".join(player.cards), "".join(board))).lower()


def _bracketed(cards: list[str]) -> str:
    return f"[{' '.join(cards)}]"


def _money(cents: int) -> str:
    return f"${cents / 100:.2f}".removesuffix(".00")


if __name__ == "__main__":
    main()
