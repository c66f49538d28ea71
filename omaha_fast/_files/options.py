"""What to do with a file."""

import codecs
from dataclasses import dataclass

from .._cards.deck import MOST_PLAYERS
from .._frames.results import Wanted
from .._lookup.game import Game, check_hole_cards
from .._pots.amounts import read_chip
from .._runtime.checks import check_choice
from .._runtime.errors import OptionError, quoted


@dataclass(frozen=True)
class Options:
    """`evaluate_file` describes the fields."""

    hole: tuple[str, ...] = ()
    board: str | None = None
    game: Game = Game()  # noqa: RUF009 (a tuple)
    describe: bool = False
    equity: bool = False
    on_error: str = "stop"
    hole_cards: int | None = None
    encoding: str | None = None
    for_spreadsheet: bool = False
    raw: bool = False
    bet: tuple[str, ...] = ()
    chip: str = "1"
    board_2: str | None = None
    pot: str | None = None

    @property
    def wanted(self) -> Wanted:
        chip = read_chip(self.chip) if self.bet or self.pot else None
        return Wanted(self.game, self.describe, self.equity, self.on_error == "keep", chip)

    def check(self) -> None:
        """Refuse options that cannot go together, before any file is read."""
        check_choice("on_error", self.on_error, ("stop", "keep"))
        seats, bets = len(self.hole), len(self.bet)
        for_showdowns = {
            "equity": self.equity,
            "`bet=`": self.bet,
            "`pot=`": self.pot,
            "`board_2=`": self.board_2,
        }
        for name, is_given in for_showdowns.items():
            if is_given and seats < 2:
                raise OptionError(f"{name} needs a `hole=` column for each of two or more seats")
        if bets not in (0, seats):
            raise OptionError(f"give a `bet=` column for each of the {seats} seats, not {bets}")
        if self.board == "" and not self.equity:
            raise OptionError("only equity can do without a board; name its column with `board=`")
        if seats > MOST_PLAYERS:
            raise OptionError(f"a table has at most {MOST_PLAYERS} seats, not {seats}")
        if self.hole_cards is not None:
            check_hole_cards(self.hole_cards)
        if self.encoding is not None:
            try:
                "".encode(codecs.lookup(str(self.encoding)).name)
            except LookupError:
                raise OptionError(f"{quoted(self.encoding)} is not a text encoding") from None
