"""What `read_histories` returns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .._paths.locking import locked
from .._pickles import public
from .._runtime.arrow import decoded, from_numpy, strings
from .._runtime.checks import check_choice
from .._runtime.display import axes_for, html_table, optional
from .._runtime.errors import FileError, quoted
from .._types import FilePath, SupportsArray
from .choosing import as_mask, chosen_hands
from .columns import as_numbers
from .conforming import conformed
from .decisions import list_decisions
from .graph import UNITS, draw_winnings
from .joining import TABLES, as_part, as_tables, join_parts, no_actions
from .report import GROUPINGS, Report, make_report
from .saving import as_folder, read_folder, write_folder
from .seat_rows import hand_row_of_seats, seats_with_hands
from .stamps import FilesRead

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Players: TypeAlias = str | Sequence[str] | None

SUGGESTED_PLAYERS = 3
SUMMED_COLUMNS = (
    *("site", "player", "position", "net", "expected_net", "equity"),
    *("time", "utc", "tournament", "currency", "rake", "big_blind", "limit", "hole_cards", "hilo"),
)


@public
@dataclass(frozen=True, repr=False, eq=False)
class Histories:
    """The hands that `read_histories` found.

    Money is float64, in the table's currency or chips, and cards are text that `evaluate` takes.
    `Histories(hands, seats, skipped, actions)` takes the tables back from Parquet, pandas or
    Polars, with their rows in any order. It leaves out columns that were added.

    Attributes
    ----------
    hands : pyarrow.Table
        A row for each hand: `site`, `hand`, `time`, `table`, `tournament`, `currency`, `big_blind`,
        `hole_cards`, `hilo`, `button`, `board`, `more_boards`, `total_pot`, `rake`,
        `all_in_board`, `file`, `line`, `limit` and `utc`. A hand is known by `site` and `hand`.
    seats : pyarrow.Table
        A row for each seat that was dealt in: `site`, `hand`, `seat`, `player`, `hero`, `position`,
        `stack`, `hole`, `folded`, `put_in`, `won`, `net`, `equity`, `expected_net`,
        `last_street` and `showdown`.
    skipped : pyarrow.Table
        A row for each hand or file that was not read: `file`, `line`, `hand` and `cause`.
    actions : pyarrow.Table
        A row for each action: `site`, `hand`, `order`, `street`, `seat`, `action`, `amount`,
        `all_in`, `pot` and `to_call`. It is empty if it is not given.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("hand.phh").write_text('''
    ... variant = "PO"
    ... antes = [0, 0]
    ... blinds_or_straddles = [1, 2]
    ... min_bet = 2
    ... starting_stacks = [100, 100]
    ... players = ["North", "South"]
    ... actions = ["d dh p1 ????????", "d dh p2 AcKcQdJd", "p2 cbr 6", "p1 f"]''')
    >>> found = of.read_histories("hand.phh")
    >>> found
    <Histories: 1 hand, 0 skipped>
    >>> found.report("South").rows[0].net
    2.0
    """

    hands: pa.Table
    seats: pa.Table
    skipped: pa.Table
    actions: pa.Table = field(default_factory=no_actions)
    _files: FilesRead = field(init=False)

    @staticmethod
    def concat(parts: Iterable["Histories"]) -> "Histories":
        """Join results. A hand that is in several counts once, with the cards that any shows.

        Parameters
        ----------
        parts : iterable of Histories
            Results of `read_histories`, such as one for each folder.

        Returns
        -------
        Histories
            The hands of all the parts, in the order given.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> of.Histories.concat([found, found])
        <Histories: 60 hands, 0 skipped>
        """
        pieces, listed = [], set[tuple[object, ...]]()
        files: FilesRead = {}
        for part in parts:
            if not isinstance(part, Histories):
                raise TypeError(f"concat joins results of read_histories, not {quoted(part)}")
            rows = list(zip(*(decoded(column).to_pylist() for column in part.skipped), strict=True))
            skipped = part.skipped.filter(
                from_numpy(np.array([r not in listed for r in rows], bool))
            )
            listed.update(rows)
            files |= part._files
            pieces.append(as_part(part.hands, part.seats, skipped, part.actions))
        return from_tables(join_parts(pieces), files)

    def filter(self, mask: SupportsArray | Sequence[bool | None]) -> "Histories":
        """Keep some of the hands, with their seats and actions.

        Parameters
        ----------
        mask : array of bool
            Whether to keep each row of `hands`. It may be a list, or from numpy, pandas, Polars or
            pyarrow. A null counts as false.

        Returns
        -------
        Histories
            The chosen hands, and all of `skipped`. With it as `earlier`, every file is read.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> found.filter(found.hands.to_pandas().big_blind == 1)
        <Histories: 30 hands, 0 skipped>
        """
        keep = as_mask(mask, self.hands)
        part = as_part(self.hands, self.seats, self.skipped, self.actions)
        return from_tables(as_tables(chosen_hands(part, keep)), {})

    def save(self, folder: FilePath) -> None:
        """Write a Parquet file for each table, such as `hands.parquet`.

        It replaces an earlier save, which stays whole if this one is cut off. Other files stay.

        Parameters
        ----------
        folder : str or path
            Where to save. It is made if it is not there.

        Raises
        ------
        FileError
            If the folder cannot be written, holds a newer format, or has someone else's file under
            one of these names.

        Examples
        --------
        >>> import pandas as pd
        >>> of.read_histories("examples/sample_hands.txt").save("saved")
        >>> len(pd.read_parquet("saved/hands.parquet"))
        60
        """
        with locked(place := as_folder(folder, create=True)):
            save_held(self, place)

    @staticmethod
    def load(folder: FilePath) -> "Histories":
        """Open what `save` wrote.

        Parameters
        ----------
        folder : str or path
            The folder that `save` or `omaha-fast history --keep` was given.

        Returns
        -------
        Histories
            The saved hands. Give it to `read_histories` as `earlier` to add new ones.

        Raises
        ------
        FileError
            If the folder holds no save, a damaged one, or one in a newer format.

        Examples
        --------
        >>> of.read_histories("examples/sample_hands.txt").save("saved")
        >>> of.Histories.load("saved")
        <Histories: 60 hands, 0 skipped>
        """
        with locked(place := as_folder(folder, create=False)):
            return load_held(place)

    def report(
        self, player: Players = None, by: Literal["month", "site", "player"] | None = None
    ) -> Report:
        """Sum a player's winnings and all-in expected winnings, in all, by stake and by position.

        Parameters
        ----------
        player : str or list of str, optional
            A screen name, or several to sum. The default is the hero: the player whose cards each
            file shows.
        by : {"month", "site", "player"}, optional
            What to group by, in place of stake and position.

        Returns
        -------
        Report
            An object that prints as a table and has `to_frame()`. Each currency, tournament chips,
            and winnings before rake have rows of their own.

        Raises
        ------
        ValueError
            If no hand has that player, or a hero.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> found.report().to_frame().loc[0, ["currency", "hands"]].to_dict()
        {'currency': 'USD', 'hands': 60}
        """
        if by is not None:
            check_choice("by", by, GROUPINGS)
        return make_report(*self._played(player), by)

    def all_ins(self, player: Players = None) -> pa.Table:
        """List a player's all-ins, lowest equity first.

        Parameters
        ----------
        player : str or list of str, optional
            A screen name, or several. The default is the hero.

        Returns
        -------
        pyarrow.Table
            The player's seats that have an equity, with the columns of `to_frame`.

        Raises
        ------
        ValueError
            If no hand has that player, or a hero.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> found.all_ins()["hole"][0].as_py()
        '6c5cAh8h'
        """
        chosen = pc.and_(self._seats_of(player), self.seats["equity"].is_valid())
        return seats_with_hands(self.seats, self.hands, chosen).sort_by("equity")

    def decisions(self, player: Players = None) -> pa.Table:
        """List a player's folds, checks, calls, bets and raises, where their cards are known.

        Parameters
        ----------
        player : str or list of str, optional
            A screen name, or several. The default is every hero.

        Returns
        -------
        pyarrow.Table
            The columns of `actions`, and `player`, `position`, `hole`, `board` (as it stood then),
            `stack` (left before acting), `rivals` (the others still in), `big_blind` and the
            hand's `net`. They go as they are into `made_hand`, `draws`, `hand_strength` and
            `in_range`.

        Raises
        ------
        ValueError
            If no hand has that player, or a hero.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> mine = found.decisions()
        >>> made = of.made_hand(mine["hole"], mine["board"], fill=255)
        >>> len(made), int((made == of.MadeHand.SET).sum())
        (103, 1)
        """
        return list_decisions(self.hands, self.seats, self.actions, self._seats_of(player))

    def plot(
        self,
        player: Players = None,
        ax: "Axes | None" = None,
        unit: Literal["money", "bb"] = "money",
    ) -> "Axes":
        """Draw a player's winnings and all-in expected winnings, hand by hand, in order of time.

        Hands in several currencies get a pair of lines for each, in big blinds.

        Parameters
        ----------
        player : str or list of str, optional
            A screen name, or several. The default is the hero.
        ax : matplotlib.axes.Axes, optional
            Where to draw. The default is a new figure.
        unit : {"money", "bb"}, default "money"
            Whether to count in the table's currency or in big blinds.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.

        Raises
        ------
        ValueError
            If no hand has that player, or a hero.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> found.plot().figure.savefig("graph.png")
        """
        check_choice("unit", unit, UNITS)
        name, played = self._played(player)
        return draw_winnings(name, played, axes_for(ax), unit)

    def to_frame(self) -> "pd.DataFrame":
        """Give the seats as a pandas frame, each with its hand's columns.

        Returns
        -------
        pandas.DataFrame
            A row for each seat: the table that `omaha-fast history -o` writes.

        Examples
        --------
        >>> found = of.read_histories("examples/sample_hands.txt")
        >>> seats = found.to_frame()
        >>> round(float(seats[seats.hero].net.sum()), 2)
        -114.68
        """
        optional("pandas", "to_frame()")
        return seats_with_hands(self.seats, self.hands).to_pandas()

    def __post_init__(self) -> None:
        vars(self).update(conformed(vars(self)), _files={})

    def __setstate__(self, state: dict[str, Any]) -> None:
        found = Histories(*(state[name] for name in TABLES if name in state))
        vars(self).update(vars(found), _files=state.get("_files", {}))

    def __repr__(self) -> str:
        return f"<Histories: {self._counts()}>"

    def _repr_html_(self) -> str:
        shown = ["site", "hand", "player", "position", "hole", "net", "equity", "expected_net"]
        seats = self.seats.slice(0, 10).select(shown).to_pylist()
        rows = ([_cell(value) for value in seat.values()] for seat in seats)
        return html_table(self._counts(), shown, rows, len(self.seats))

    def _counts(self) -> str:
        hands = len(self.hands)
        return f"{hands:,} hand{'s' * (hands != 1)}, {len(self.skipped):,} skipped"

    def _played(self, player: Players) -> tuple[str, pa.Table]:
        """The player's names, and their seats with the hands' columns."""
        played = seats_with_hands(self.seats, self.hands, self._seats_of(player), SUMMED_COLUMNS)
        shown = _most_seen(played)
        others = len(pc.unique(played["player"])) - len(shown)
        return ", ".join(shown) + f" and {others:,} more" * (others > 0), played

    def _seats_of(self, player: Players) -> pa.ChunkedArray:
        """Whether each seat is the player's."""
        if player is None:
            chosen = self.seats["hero"]
            fault = "" if pc.any(chosen).as_py() else "a hero, so name one with `player=`"
        else:
            names = _names(player)
            chosen = pc.is_in(self.seats["player"], strings(names).cast(pa.string()))
            seen = set(decoded(pc.unique(self.seats["player"].filter(chosen))).to_pylist())
            fault = next((f"a player named {quoted(n)}" for n in names if n not in seen), "")
        if not fault:
            return chosen
        if not len(self.seats):
            raise ValueError("no hand was read, or none was chosen; `skipped` has any causes")
        most_seen = ", ".join(map(quoted, _most_seen(self.seats)))
        raise ValueError(f"no hand has {fault}. Those with the most hands are {most_seen}")


def from_tables(tables: Sequence[pa.Table], files: FilesRead) -> Histories:
    """Our own tables need no conforming, which would take time and memory."""
    found = object.__new__(Histories)
    vars(found).update(zip(TABLES, tables, strict=True), _files=files)
    return found


def save_held(found: Histories, folder: Path) -> None:
    """Save to a folder whose lock the caller holds."""
    write_folder(folder, {name: getattr(found, name) for name in TABLES}, found._files)


def load_held(folder: Path) -> Histories:
    """Load from a folder whose lock the caller holds."""
    tables, files = read_folder(folder)
    try:
        return from_tables(list(conformed(tables).values()), files)
    except ValueError as error:
        cause = f"the tables were changed after they were saved: {error}"
        raise FileError(f"{folder}: {cause}", str(folder)) from None


def count_hands_without(found: Histories, player: Players) -> int:
    """Merged copies may give a hand several heroes, so their seats cannot just be counted."""
    rows = hand_row_of_seats(found.seats, found.hands)
    return len(found.hands) - len(np.unique(rows[as_numbers(found._seats_of(player))]))


def _names(player: str | Sequence[str]) -> list[str]:
    is_list = isinstance(player, Iterable) and not isinstance(player, str | bytes)
    names = list(player) if is_list else [player]
    if not names or not all(isinstance(name, str) for name in names):
        hint = "; give axes as ax=" * hasattr(player, "spines")
        wanted = "player must be a screen name or a list of them"
        raise TypeError(f"{wanted}, not {quoted(player)}{hint}")
    return list(map(str, names))


def _most_seen(seats: pa.Table) -> list[str]:
    counted = pc.value_counts(seats["player"])
    names, counts = (decoded(half).to_pylist() for half in counted.flatten())
    hands = Counter(dict(zip(names, counts, strict=True)))
    return [name for name, _ in hands.most_common(SUGGESTED_PLAYERS)]


def _cell(value: str | float | None) -> str:
    return f"{value:,.2f}" if isinstance(value, float) else value or ""
