"""Players, names and bets, as the commands take them."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import click

from .._runtime.errors import OptionError, quoted

NO_HAND = "-", ""  # in place of a hand
MOST_UNEVEN = 10  # seats leave like amounts in a pot, so 1,250 is not 1 and 250
_PLAIN_AMOUNT = re.compile(r"[1-9]\d{0,14}(\.\d{1,9})?")
_HUNDREDS = re.compile(r"[1-9]\d\d(,[1-9]\d\d)+")  # as in 100,300,300


def range_text(argument: str, notation: str | None) -> str:
    """The argument itself, or the contents of the file that @FILE names."""
    if not argument.startswith("@"):
        if re.search(r"\.[a-z]{3}$", argument, re.IGNORECASE) and os.path.isfile(argument):
            raise click.UsageError(f"For the range in that file, write @{argument}")
        return argument
    from .._ranges.notation.files import file_text

    return file_text(argument[1:], notation)


def check_names(names: Sequence[str], players: int) -> None:
    if len(names) not in (0, players):
        raise click.UsageError(
            f"Give a --name for each of the {players} players, not {len(names)}."
        )


class TableStakes(NamedTuple):
    bets: list[int]  # in whole chips, as is the pot
    pot: int
    chip: Decimal  # what one is worth


def read_stake_flags(
    bets: str | None, pot: str | None, chip: str, players: Sequence[str]
) -> TableStakes | None:
    """--bets and --pot, if either was given. A pot alone is played for with no bets."""
    if bets is None and pot is None:
        return None
    from .._pots.amounts import read_chip

    worth = read_chip(chip)
    if pot is not None:
        _check_one_pot(pot.strip(), worth, len(players))
    return TableStakes(
        [0] * len(players) if bets is None else _read_bets(bets, worth, players),
        0 if pot is None else _read_amount(pot, worth, "the pot"),
        worth,
    )


def _check_one_pot(pot: str, chip: Decimal, seats: int) -> None:
    """50,100 is one amount with a separator in it, or what each of two seats put in."""
    from .._pots.amounts import in_chips

    amounts = re.split(r"\s*[,;\s]\s*", pot)
    if not 1 < len(amounts) == seats or not all(map(_PLAIN_AMOUNT.fullmatch, amounts)):
        return
    each = list(map(Decimal, amounts))
    if max(each) > MOST_UNEVEN * min(each):
        return
    advice = f"{sum(each)} for their sum"
    with suppress(ValueError):
        advice = f"{in_chips(pot, chip) * chip:f} for one amount, or {advice}"
    raise OptionError(f"--pot {quoted(pot)} could be an amount for each seat. Write {advice}")


def _read_bets(bets: str, chip: Decimal, players: Sequence[str]) -> list[int]:
    from .._pots.amounts import NO_AMOUNT

    bets = bets.strip()
    amounts = re.split(r"\s*;\s*" if ";" in bets else r"\s*[,\s]\s*", bets)
    if ";" not in bets and re.search(r"\d,\d", bets) and not _HUNDREDS.fullmatch(bets):
        _check_commas(bets, amounts, chip, len(players))
    if ";" not in bets and re.search(r"\d\s0\d\d\b", bets):
        raise OptionError(
            f"a space in --bets {quoted(bets)} could part two bets, or be a thousands separator. "
            "Put ; between the bets, and no space inside one"
        )
    if len(amounts) != len(players):
        raise OptionError(
            f"--bets is for {len(amounts)} seat{'s' * (len(amounts) > 1)}, and the table has "
            f"{len(players)}. Join the bets with commas, and write - for a player who folded"
        )
    chips = []
    for seat, (amount, player) in enumerate(zip(amounts, players, strict=True), start=1):
        if amount in NO_AMOUNT and player not in NO_HAND:
            raise ValueError(f"player {seat} has a hand, so write 0 if there is no bet")
        chips.append(0 if amount in NO_AMOUNT else _read_amount(amount, chip, "the bet"))
    return chips


def _check_commas(bets: str, amounts: list[str], chip: Decimal, seats: int) -> None:
    """Refuse a list in which a comma between digits could be part of an amount."""
    from .._pots.amounts import NO_AMOUNT, as_one_amount

    one_amount = as_one_amount(bets, chip)
    has_sign = {bool(amount.strip("0123456789.")) for amount in amounts if amount not in NO_AMOUNT}
    is_uneven = len(has_sign) > 1 or " " in bets  # as in $1,250,$900 and 1,250 900
    if not (one_amount or is_uneven or re.search(r"\d,0\d\d\b", bets)):
        return
    advice = "Put ; between the bets"
    if len(amounts) == seats:
        advice += f": '{';'.join(amounts)}' is {seats} bets"
    if one_amount:
        advice += f". If every player bet {one_amount}, write '{';'.join([one_amount] * seats)}'"
    raise OptionError(
        f"a comma in --bets {quoted(bets)} could part two bets, or be a thousands separator or a "
        f"decimal comma. {advice}"
    )


def _read_amount(amount: str, chip: Decimal, name: str) -> int:
    from .._pots.amounts import in_chips

    try:
        return in_chips(amount, chip)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None
