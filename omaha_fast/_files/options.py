"""What to do with a file."""

from dataclasses import dataclass

from .._frames.scoring import Wanted
from .._lookup.game import Game
from .._pots.amounts import read_chip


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
    bet: tuple[str, ...] = ()
    chip: str = "1"
    board_2: str | None = None

    @property
    def wanted(self) -> Wanted:
        chip = read_chip(self.chip) if self.bet else None
        return Wanted(self.game, self.describe, self.equity, self.on_error == "keep", chip)
