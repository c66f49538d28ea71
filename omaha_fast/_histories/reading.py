"""Read files of hands in batches, in this process or in several."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from .._paths.finding import find_files
from .._runtime.checks import check_count, check_flag
from .._runtime.errors import FileError, OptionError, quoted
from .._runtime.processes import map_in_processes
from .._runtime.progress import progress_bar
from .._types import FilePath
from .cutting import (
    NO_FORMAT,
    STRAY_HAND,
    STRAY_TEXT,
    HandText,
    Skipped,
    cut_at_seams,
    cut_off_tail,
    stray_rows,
)
from .formats import FORMATS
from .joining import in_larger_parts, join_parts
from .ledger import Hand, Unreadable
from .result import Histories, from_tables
from .settling import settle
from .showdowns import judge_showdowns
from .sources import hand_texts
from .tables import Part, make_part
from .updating import has_hands_from, read_update

Batch = list[HandText | Skipped]

BATCH_CHARACTERS = 2_500_000  # a batch has a fixed cost of some thirty hands
# JSON, TOML or XML that parses may still lack a field, or have one of the wrong type.
WRONG_SHAPE = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


def read_histories(
    paths: FilePath | Iterable[FilePath],
    *,
    workers: int = 1,
    progress: bool = False,
    earlier: Histories | None = None,
) -> Histories:
    """Read the Omaha hands in poker sites' hand histories, and value the all-ins exactly.

    It reads PokerStars, GGPoker, Winamax, WPN, PartyPoker, 888poker, iPoker, Bovada, CoinPoker,
    Open Hand History and PHH, and tells them apart by their content. A hand that is in two files
    counts once, with the cards that either shows.

    Parameters
    ----------
    paths : str, path or list of them
        Files, folders, zips or glob patterns.
    workers : int, default 1
        The number of processes that read hands, counting the caller's own.
    progress : bool, default False
        Whether to show a progress bar.
    earlier : Histories, optional
        A result to add to, such as one from `Histories.load`. Only files that are new or changed
        since are read, and those with skipped hands if another version read them. Its hands stay,
        even if their files are gone.

    Returns
    -------
    Histories
        The hands and their seats. A hand that does not add up, is cut short or is of another game
        is listed in `skipped`, and so is a file that cannot be read.

    Raises
    ------
    FileError
        If a path or pattern stands for no file, and gave `earlier` no hand.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("hand.phh").write_text('''
    ... variant = "PO"
    ... antes = [0, 0]
    ... blinds_or_straddles = [1, 2]
    ... min_bet = 2
    ... starting_stacks = [6, 6]
    ... actions = [
    ...     "d dh p1 5dQsQc7d", "d dh p2 KdKhAdKs", "p2 cc", "p1 cc", "d db 2d5cQh", "p1 cc",
    ...     "p2 cc", "d db Js", "p1 cbr 4", "p2 cc", "d db Tc",
    ... ]''')
    >>> found = of.read_histories("hand.phh")
    >>> found.seats.select(["net", "equity", "expected_net"]).to_pylist()[0]
    {'net': -6.0, 'equity': 0.875, 'expected_net': 4.5}
    """
    progress = check_flag("progress", progress)
    workers = check_count("workers", workers)
    if earlier is not None and not isinstance(earlier, Histories):
        hint = "; a saved folder opens with Histories.load(folder)"
        raise TypeError(f"earlier must be a Histories, not {quoted(earlier)}{hint}")
    earlier = earlier or no_hands()
    read = partial(read_parts, workers=workers, progress=progress)
    update = read_update(earlier, history_files(paths, earlier), read)
    return update.joined() if update else earlier


def read_parts(files: list[str], workers: int, progress: bool) -> list[Part]:
    size = sum(os.path.getsize(file) for file in files if os.path.isfile(file))
    with progress_bar("Reading", size, progress) as advance:
        batches = _batches(files, advance)
        return list(in_larger_parts(map_in_processes(_read_batch, batches, workers)))


def no_hands() -> Histories:
    return from_tables(join_parts([]), {})


def history_files(paths: FilePath | Iterable[FilePath], earlier: Histories | None) -> list[str]:
    """A path that stands for no file is a slip, unless `earlier` has hands from it."""
    given = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
    names = [os.path.expanduser(os.fsdecode(path)) for path in given]
    if not names or "-" in names:
        raise OptionError("give at least one file, folder, zip or pattern; stdin is not read")
    while True:
        try:
            return list(dict.fromkeys(find_files(names, of_datasets=False)))
        except FileError as error:
            name = error.path or ""
            is_shut = os.path.exists(name) and not os.access(name, os.R_OK)
            if not earlier or name not in names or is_shut or not has_hands_from(earlier, name):
                raise
            names.remove(name)


def _batches(files: list[str], advance: Callable[[float], None]) -> Iterator[Batch]:
    batch: Batch = []
    characters = 0
    for file in files:
        for found in hand_texts(file, advance):
            batch.append(found)
            characters += len(found[-1])
            if characters >= BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    yield batch


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A batch makes many objects and no cycles. Searching them would add a sixth to its time."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_no_garbage_collection()
def _read_batch(batch: Batch) -> Part:
    results = [result for found in batch for result in _read_text(found)]
    faults = judge_showdowns([result for result in results if isinstance(result, Hand)])
    hands, skipped = [], []
    for result in results:
        if isinstance(result, Skipped):
            skipped.append(result)
        elif result in faults:
            skipped.append(Skipped(result.file, result.line, result.id, faults[result]))
        else:
            hands.append(result)
    return make_part(hands, skipped)


def _read_text(found: HandText | Skipped) -> list[Hand | Skipped]:
    """Text that cannot be read as one hand may be several that ran together."""
    if isinstance(found, Skipped):
        return [found]
    whole = _read_hand(found)
    if isinstance(whole, Hand):
        return [whole]
    pieces = cut_at_seams(found)
    if len(pieces) == 1:
        return _without_tail(found, whole)
    return [result for piece in pieces for result in _without_tail(piece, _read_hand(piece))]


def _without_tail(found: HandText, whole: Hand | Skipped) -> list[Hand | Skipped]:
    """A hand that failed is tried again without the text after it, which is then listed."""
    if found.format == NO_FORMAT:
        return [*stray_rows(found)]
    if isinstance(whole, Hand) or not (pieces := cut_off_tail(found)):
        return [whole]
    alone, strays = _read_hand(pieces[0]), stray_rows(pieces[1])
    tail_has_hands = any(row.cause == STRAY_HAND for row in strays)
    is_apart = isinstance(alone, Hand) or tail_has_hands or found.format == "ohh"
    return [alone, *strays] if is_apart else [whole]


def _read_hand(found: HandText) -> Hand | Skipped:
    file, line, format_name, text = found
    if format_name == NO_FORMAT:
        return Skipped(file, line, None, STRAY_TEXT)
    try:
        hand = FORMATS[format_name].read(text)
        settle(hand)
    except Unreadable as error:
        cause = str(error)
    except WRONG_SHAPE as error:
        cause = f"a field is missing or of the wrong kind: {str(error)[:60]}"
    else:
        hand.file, hand.line = file, line
        return hand
    return Skipped(file, line, FORMATS[format_name].hand_id(text), cause)
