"""What to do with a file."""

from dataclasses import dataclass

from .._frames.scoring import Wanted
from .._lookup.game import Game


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

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.game, self.describe, self.equity, self.on_error == "keep")
