"""Each benchmark records one figure for report.py. None fails for being slow."""

import importlib
import io
import os
import re
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from statistics import mean, median

import pytest

ROOT = Path(__file__).resolve().parents[1]
REV = os.environ.get("REV", "84c3a8b")  # `make compare` sets it


def pytest_addoption(parser):
    parser.addoption("--compare", action="store_true", help="Race an earlier revision, not peers.")


def pytest_collection_modifyitems(config, items):
    comparing = config.getoption("--compare")
    items[:] = [item for item in items if ("release" in item.fixturenames) == comparing]


def pytest_benchmark_update_machine_info(machine_info):
    from importlib.metadata import PackageNotFoundError, version

    from omaha_fast._cli.bench.timing import vector_bits

    machine_info["vector_bits"] = vector_bits()
    machine_info["versions"] = {}
    for name in [
        "numpy",
        "numba",
        "pyarrow",
        "polars",
        "phevaluator",
        "poker-equity",
        "treys",
        "pokerkit",
    ]:
        try:
            machine_info["versions"][name] = version(name)
        except PackageNotFoundError:
            continue


@pytest.fixture(scope="session")
def release():
    """The revision to compare with, under another name. It is kept, with its compiled kernels."""
    commit = subprocess.check_output(["git", "rev-parse", "--short", REV], cwd=ROOT, text=True)
    folder = ROOT / ".benchmarks" / commit.strip()
    if not (folder / "omaha_release").is_dir():
        archive = subprocess.check_output(["git", "archive", REV], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
        subprocess.run([sys.executable, folder / "build_tables.py"], check=True)
        rename_named_tuples(folder / "omaha_fast")
        (folder / "omaha_fast").rename(folder / "omaha_release")
    sys.path.append(str(folder))
    return importlib.import_module("omaha_release")


def rename_named_tuples(package):
    """numba tells named tuples apart by name and fields alone, and both packages are loaded."""
    for path in package.rglob("*.py"):
        text = path.read_text(encoding="utf-8")
        for name in re.findall(r"^class (\w+)\(NamedTuple\)", text, re.MULTILINE):
            text += f'{name}.__name__ += "OfRelease"\n'
        path.write_text(text, encoding="utf-8")


@pytest.fixture
def record(benchmark):
    def record(table, **cells):
        benchmark.extra_info.update(table=table, **cells)

    return record


@pytest.fixture
def race(benchmark, record):
    """Time our call and a rival's in turns, compare their results, and record the times.

    They swap places each round. `prepare(round)` gives both their arguments. `scale` multiplies
    the rival's time when it does only a part of the work, and times are shown for one of the
    `deals` or `calls` of a round. With `warm=False` the first round counts too, for work that takes
    a minute.
    """

    def race(
        table, name, ours, rival, *, against, agree, prepare=lambda number: (),
        rounds=9, deals=None, calls=1, scale=1, warm=True,
    ):  # fmt: skip
        times = {"rival": [], "ours": []}

        def one_round():
            number, results = len(times["ours"]), {}
            arguments, turns = prepare(number), [("rival", rival), ("ours", ours)]
            for side, call in reversed(turns) if number % 2 else turns:
                started = time.perf_counter()
                results[side] = call(*arguments)
                times[side].append(time.perf_counter() - started)
            assert agree(results["ours"], results["rival"])

        benchmark.pedantic(one_round, rounds=rounds, warmup_rounds=int(warm))
        our_time = in_either_order(times["ours"][-rounds:]) / calls
        rival_time = in_either_order(times["rival"][-rounds:]) * scale / calls
        record(table, name=name, against=against, deals=deals, ours=our_time, rival=rival_time)

    return race


def in_either_order(times):
    """The mean of the medians for going first and second. The first finds its memory cold."""
    return mean(median(half) for half in (times[::2], times[1::2]) if half)


PEAK = """
def status(field):
    (line,) = (line for line in open("/proc/self/status") if field in line)
    return int(line.split()[1]) * 1024 / 1e6
"""


@pytest.fixture
def fresh_python(tmp_path):
    """Run code in a new interpreter, where `status("VmHWM")` is its peak memory in MB."""

    def run(code, **environment):
        command, env = [sys.executable, "-c", PEAK + code], os.environ | environment
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has bytecode, as the peers do
        return subprocess.run(
            command, stdout=subprocess.PIPE, check=True, text=True, cwd=tmp_path, env=env
        ).stdout

    return run
