"""Players, names and bets, as the commands take them."""

import os
import re
from collections.abc import Sequence
from decimal import Decimal

import click

from .._runtime.errors import OptionError

NO_HAND = "-", ""  # in place of a hand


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


def read_amounts(bets: str, chip: str, players: int) -> tuple[list[int], Decimal]:
    """The whole chips in --bets, and what one is worth."""
    from .._pots.amounts import in_chips, read_chip

    amounts, worth = (
        re.split(r"\s*;\s*" if ";" in bets else r"\s*[,\s]\s*", bets.strip()),
        read_chip(chip),
    )
    if re.search(r"\d,0\d\d\b", bets) and ";" not in bets:
        raise OptionError("commas part the --bets; write no thousands separator")
    if len(amounts) != players:
        raise OptionError(f"--bets is for {len(amounts)} seats, and the table has {players}")
    try:
        return [in_chips(amount, worth) for amount in amounts], worth
    except ValueError as error:
        raise ValueError(f"the bet {error}") from None
