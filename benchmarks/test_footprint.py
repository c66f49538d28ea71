"""Start-up and memory, each in a new interpreter."""

import itertools

import pytest

FIRST_SCORE = """
import omaha_fast as of
assert of.evaluate("AsKsQd2c", "5s6sTdJdQc") == 1600
of.evaluate(*of.deal(1000))
"""


def test_start_up(benchmark, record, fresh_python):
    benchmark.pedantic(fresh_python, [FIRST_SCORE], rounds=7, warmup_rounds=1)
    name = "import, one deal and one batch, compiled code cached"
    record("limits", name=name, seconds=benchmark.stats["median"], limit=1.5)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("one deal and one batch", FIRST_SCORE),
        ("an exact equity", "import omaha_fast as of; of.equity(['AsAhKsKh', 'JdTd9c8c'])"),
    ],
    ids=["score", "equity"],
)
def test_first_use(benchmark, record, fresh_python, tmp_path, name, code):
    runs = itertools.count()
    benchmark.pedantic(
        lambda: fresh_python(code, NUMBA_CACHE_DIR=str(tmp_path / str(next(runs)))), rounds=3
    )
    record("limits", name=f"first use ever, {name}", seconds=benchmark.stats["median"], limit=15)


def test_help(benchmark, record, fresh_python):
    code = "from omaha_fast._cli import main; main(['--help'])"
    assert "verify" in benchmark.pedantic(fresh_python, [code], rounds=7, warmup_rounds=1)
    record("limits", name="`omaha-fast --help`", seconds=benchmark.stats["median"], limit=0.3)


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
    record("limits", name=name, megabytes=extra, limit=50)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("`*` against `*` on a turn, hi-lo", "['*', '*'], 'Qs7d2h3c', hilo=True, method='exact'"),
        (
            "six cards against `*` on a flop, exact",
            "['AsAhKsKh2c3c', '*'], 'Qs7d2h', method='exact'",
        ),
        (
            "seven weighted ranges of nearly every six-card hand",
            "[f'*@50,{rank}' for rank in 'AKQJT98'], hole_cards=6",
        ),
    ],
    ids=["sweep", "count", "sample"],
)
def test_peak_memory_of_matchups(benchmark, record, fresh_python, name, call):
    code = f"import omaha_fast as of; of.equity({call}); print(status('VmHWM'))"
    record(
        "limits",
        name=f"peak memory, {name}",
        megabytes=float(benchmark.pedantic(fresh_python, [code])),
        limit=1000,
    )
