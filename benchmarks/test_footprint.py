"""Start-up and memory, each in a new interpreter."""

import itertools
from importlib.util import find_spec
from pathlib import Path

import pytest

FIRST_SCORE = """
import omaha_fast as of
assert of.evaluate("AsKsQd2c", "5s6sTdJdQc") == 1600
of.evaluate(*of.deal(1_000_000))
"""


ONE_DEAL = "import omaha_fast as of; assert of.evaluate('AsKsQd2c', '5s6sTdJdQc') == 1600"
HAND = "from omaha_fast._cli import main; main('hand AsKsQd2c 9h9d3c4c --board 5s6sTdJdQc'.split())"


@pytest.mark.parametrize(
    ("name", "code", "says"),
    [
        ("a fresh process that scores one deal", ONE_DEAL + "; print('right')", "right"),
        ("`omaha-fast hand`", HAND, "A HIGH STRAIGHT"),
    ],
    ids=["python", "command"],
)
def test_with_nothing_compiled(race, fresh_python, tmp_path, name, code, says):
    race(
        "calls",
        f"{name}, nothing compiled yet",
        lambda number: fresh_python(code, NUMBA_CACHE_DIR=str(tmp_path / str(number))),
        lambda _: fresh_python("import numpy"),
        against="`import numpy`",
        agree=lambda printed, _: says in printed,
        prepare=lambda number: (number,),
        rounds=21,
    )


KNOWN = "['As2sKsKh', 'Ad4d9c8c']"
SMALL_ANSWERS = {  # the call, and what it prints
    "`equity` on a turn": (f"of.equity({KNOWN}, 'Qs7d2h3c')", "over 40 deals"),
    "`equity` on a turn, hi-lo": (f"of.equity({KNOWN}, 'Qs7d2h3c', hilo=True)", "over 40 deals"),
    "`equity` on a river": (f"of.equity({KNOWN}, 'Qs7d2h3c5d')", "100.00%"),
    "`starting_hand`": ("of.starting_hand('AsAhKsKh')", "0.70678"),
    "`starting_hand`, five cards": ("of.starting_hand('AsAhKsKh2c')", "0.63314"),
    "`starting_hand`, six cards": ("of.starting_hand('AsAhKsKh2c3d')", "0.58062"),
    "`in_range` of patterns": ("of.in_range('AA$ds@40, QQ', 'AsAhKsKh')", "0.4"),
    "`in_range` of patterns, six cards": ("of.in_range('AA@40, QQ', 'AsAhKsKh2c3d')", "0.4"),
    "`in_range` of a percentage": ("of.in_range('15%', 'AsAhKsKh')", "1.0"),
    "`in_range` of a percentage, five cards": ("of.in_range('15%', 'AsAhKsKh2c')", "1.0"),
    "`in_range` of a percentage, six cards": ("of.in_range('15%', 'AsAhKsKh2c3d')", "1.0"),
    "`in_range` of words": ("of.in_range('set+, wrap', 'JdTd9c8c', 'Qs9d2h')", "1.0"),
    "`in_range` of a percentage and words": (
        "of.in_range('20%:wrap', 'JdTd9c8c', 'Qs9d2h')",
        "1.0",
    ),
}
SMALL_PROGRAMS = {
    name: (f"import omaha_fast as of; print({call})", says)
    for name, (call, says) in SMALL_ANSWERS.items()
}
SMALL_PROGRAMS["`omaha-fast equity` on a turn"] = (
    "from omaha_fast._cli import main; main('equity As2sKsKh Ad4d9c8c --board Qs7d2h3c'.split())",
    "over 40 deals",
)


@pytest.mark.parametrize("name", SMALL_PROGRAMS)
def test_small_answers(race, fresh_python, name):
    code, says = SMALL_PROGRAMS[name]
    race(
        "calls",
        f"a fresh process, {name}",
        lambda: fresh_python(code),
        lambda: fresh_python(ONE_DEAL),
        against="one `evaluate`",
        agree=lambda printed, _: says in printed,
        rounds=7,
    )


def test_start_up(benchmark, record, fresh_python):
    benchmark.pedantic(fresh_python, [FIRST_SCORE], rounds=7, warmup_rounds=1)
    name = "import, one deal and one batch, compiled code cached"
    record("limits", name=name, seconds=benchmark.stats["median"])


@pytest.mark.parametrize("scipy", ["with", "without"])
def test_start_up_against_the_release(race, release, fresh_python, tmp_path, scipy):
    """numba loads scipy's linear algebra along with its compiler, if scipy is there."""
    if not (found := find_spec("scipy")):
        pytest.skip("scipy is not installed")
    site = real_site = Path(found.origin).parents[1]
    if scipy == "without":
        (site := tmp_path / "site").mkdir()
        for entry in real_site.iterdir():
            if not entry.name.startswith("scipy"):
                (site / entry.name).symlink_to(entry)

    def first_batch(package):
        return fresh_python(f"""
import sys
sys.path[sys.path.index({str(real_site)!r})] = {str(site)!r}
sys.path.append({str(Path(release.__file__).parents[1])!r})
import {package} as of
print(of.evaluate(*of.deal(1_000_000, seed=1)).sum())
assert ("scipy" in sys.modules) == {scipy == "with"}""")

    race(
        "calls",
        f"a fresh process to its first batch, compiled code cached, {scipy} scipy",
        lambda: first_batch("omaha_fast"),
        lambda: first_batch(release.__name__),
        against="the release",
        agree=lambda ours, theirs: int(ours) == int(theirs),
    )


EQUITY = "import omaha_fast as of; print(of.equity(['AsAhKsKh', 'JdTd9c8c']))"
RANGE = "from omaha_fast._cli import main; main('range 15% --board Ts9s4d --versus AA'.split())"
WARM_UP = "import omaha_fast as of; of.warm_up(progress=False); " + EQUITY


@pytest.mark.parametrize(
    ("name", "code"),
    [("one deal and one batch", FIRST_SCORE), ("an exact equity", EQUITY)],
    ids=["score", "equity"],
)
def test_first_use(benchmark, record, fresh_python, tmp_path, name, code):
    runs = itertools.count()
    benchmark.pedantic(
        lambda: fresh_python(code, NUMBA_CACHE_DIR=str(tmp_path / str(next(runs)))), rounds=3
    )
    record("limits", name=f"first use ever, {name}", seconds=benchmark.stats["median"])


def test_warm_up(benchmark, record, fresh_python, tmp_path):
    printed = benchmark.pedantic(fresh_python, [WARM_UP], {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert "61.48%" in printed
    record("limits", name="`warm_up`, on every core", seconds=benchmark.stats["median"])


@pytest.mark.parametrize(
    ("name", "code", "says", "rounds"),
    [
        ("an exact equity", EQUITY, "61.48%", 3),
        ("`omaha-fast range` against another", RANGE, "41.81%", 3),
        ("`warm_up`, on every core", WARM_UP, "61.48%", 1),
    ],
    ids=["equity", "range", "warm_up"],
)
def test_first_use_against_the_release(
    race, release, fresh_python, tmp_path, name, code, says, rounds
):
    # Its commands import the package by name, so in a process of its own it gets that name back.
    (site := tmp_path / "site").mkdir()
    (site / "omaha_fast").symlink_to(Path(release.__file__).parent)
    in_the_release = f"import omaha_fast; assert omaha_fast.__file__.startswith({str(site)!r})\n"
    empty_caches = (str(tmp_path / str(number)) for number in itertools.count())
    race(
        "calls",
        f"first use ever, {name}",
        lambda: fresh_python(code, NUMBA_CACHE_DIR=next(empty_caches)),
        lambda: fresh_python(
            in_the_release + code, NUMBA_CACHE_DIR=next(empty_caches), PYTHONPATH=str(site)
        ),
        against="the release",
        agree=lambda ours, theirs: says in ours and says in theirs,
        rounds=rounds,
        warm=False,
    )


def test_help(benchmark, record, fresh_python):
    code = "from omaha_fast._cli import main; main(['--help'])"
    assert "verify" in benchmark.pedantic(fresh_python, [code], rounds=7, warmup_rounds=1)
    record("limits", name="`omaha-fast --help`", seconds=benchmark.stats["median"])


@pytest.mark.parametrize("dtype", ["uint8", "int64"])
@pytest.mark.parametrize("millions", [4, 40])
def test_memory_beyond_input_and_output(benchmark, record, fresh_python, millions, dtype):
    code = f"""
import omaha_fast as of
hole, board = (side.astype("{dtype}") for side in of.deal({millions}_000_000))
of.evaluate(hole[:100], board[:100])
open("/proc/self/clear_refs", "w").write("5")  # forget the peak so far
before = status("VmRSS")
scores = of.evaluate(hole, board, threads=1)
print(max(0, status("VmHWM") - before - scores.nbytes / 1e6))
"""
    extra = float(benchmark.pedantic(fresh_python, [code]))
    name = f"memory beyond input and output, {millions} million deals as {dtype}"
    record("limits", name=name, megabytes=extra)


def terminal(board, hole_cards):
    return f"""
import numpy, omaha_fast as of
node = of.Terminal("{board}", hole_cards={hole_cards})
node.showdown(numpy.random.default_rng(0).random(len(node.hands)))"""


def equity(arguments):
    return f"import omaha_fast as of; of.equity({arguments})"


PEAKS = {
    "a process that scores one deal": ONE_DEAL,
    "a `Terminal` of all four-card hands on a flop": terminal("Qs7d2h", 4),
    "a `Terminal` of all five-card hands on a river": terminal("Qs7d2h9sTs", 5),
    "a `Terminal` of all six-card hands on a river": terminal("Qs7d2h9sTs", 6),
    "`*` against `*` on a turn, hi-lo": equity("['*', '*'], 'Qs7d2h3c', hilo=True, method='exact'"),
    "six cards against `*` on a flop, exact": equity(
        "['AsAhKsKh2c3c', '*'], 'Qs7d2h', method='exact'"
    ),
    "seven weighted ranges of nearly every six-card hand": equity(
        "[f'*@50, {rank}' for rank in 'AKQJT98'], hole_cards=6"
    ),
}


@pytest.mark.parametrize("name", PEAKS)
def test_peak_memory(benchmark, record, fresh_python, name):
    code = PEAKS[name]
    peak = float(benchmark.pedantic(fresh_python, [f"{code}\nprint(status('VmHWM'))"]))
    record("limits", name=f"peak memory, {name}", megabytes=peak)
