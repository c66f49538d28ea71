"""What to do with a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """`evaluate_file` describes the fields."""

    hole: tuple[str, ...] = ()
    board: str | None = None
    hilo: bool = False
    describe: bool = False
    equity: bool = False
    rules: str = "standard"
    on_error: str = "stop"
    hole_cards: int | None = None
    encoding: str | None = None
