"""Saving and loading: whole or not at all, and in a form that other tools can join."""

import errno
import itertools
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from history_samples import HANDS, PHH, POKERSTARS, WINAMAX, numbered, read_text

import omaha_fast as of

TABLES = ("hands", "seats", "skipped", "actions")
SAVED = {*(f"{name}.parquet" for name in TABLES), "histories.json"}
SAMPLE = Path(__file__).parents[2] / "examples" / "sample_hands.txt"
HOLDEM = numbered(9).replace("Omaha", "Hold'em")
CALLS = ("mkdir", "symlink", "link", "rename", "replace", "fsync", "chmod", "unlink", "rmdir")
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs signals and links")


def rows(found):
    return {name: getattr(found, name).to_pylist() for name in TABLES}


def as_others_see(folder):
    paths = [folder / f"{name}.parquet" for name in TABLES]
    return [pq.read_metadata(path).num_rows if path.exists() else None for path in paths]


def sizes(found):
    return [len(getattr(found, name)) for name in TABLES]


@pytest.fixture
def found(tmp_path):
    for name, text in {**HANDS, "other game": HOLDEM}.items():
        (tmp_path / f"{name}.hh").write_text(text, encoding="utf-8")
    return of.read_histories([SAMPLE, tmp_path / "*.hh"])


@pytest.fixture
def old_and_new(tmp_path):
    return read_text(tmp_path, POKERSTARS), read_text(tmp_path, numbered(2) + WINAMAX + HOLDEM)


def test_what_is_saved_is_loaded(found, tmp_path):
    for whole in (found, found.filter([False] * len(found.hands)), read_text(tmp_path, PHH)):
        whole.save(tmp_path / "a" / "b")
        loaded = of.Histories.load(tmp_path / "a" / "b")
        assert rows(loaded) == rows(whole)
        for name in TABLES:
            assert getattr(loaded, name).schema.equals(getattr(whole, name).schema, True)
    assert len(found.actions) > 500 and len(found.skipped) == 1


def test_other_tools_join_the_tables(found, tmp_path):
    found.save(tmp_path)
    hands = tmp_path / "hands.parquet"
    for name, money in [("seats", "put_in"), ("actions", "amount")]:
        table, path, key = getattr(found, name), tmp_path / f"{name}.parquet", ["site", "hand"]
        frames = [
            pl.from_arrow(table).join(pl.from_arrow(found.hands), on=key),
            pl.read_parquet(path).join(pl.read_parquet(hands), on=key),
            pd.read_parquet(path).merge(pd.read_parquet(hands), on=key),
            duckdb.sql(f"from '{path}' join '{hands}' using (site, hand)").df(),
            table.join(found.hands.drop_columns("more_boards"), key).to_pandas(),
        ]
        for joined in frames:
            assert len(joined) == len(table)
            assert joined[money].sum() == pytest.approx(sum(found.seats["put_in"].to_pylist()))


def through_parquet(table, path):
    pq.write_table(table, path, row_group_size=50)
    return pq.read_table(path)


def through_duckdb(table, path):
    pq.write_table(table, path)
    return pa.table(duckdb.sql(f"from read_parquet('{path}')"))


TRIPS = {
    "parquet": through_parquet,
    "duckdb": through_duckdb,
    "pandas": lambda table, _: table.to_pandas(),
    "pandas and arrow": lambda table, _: pa.Table.from_pandas(table.to_pandas().assign(note=1)),
    "polars": lambda table, _: pl.from_arrow(table),
    "polars and arrow": lambda table, _: pl.from_arrow(table).to_arrow(),
}


@pytest.mark.parametrize("trip", TRIPS)
def test_tables_come_back_from_other_tools(found, tmp_path, trip):
    for whole in (found, read_text(tmp_path, PHH), read_text(tmp_path, "")):
        back = of.Histories(*(TRIPS[trip](getattr(whole, n), tmp_path / n[:3]) for n in TABLES))
        assert rows(back) == rows(whole) == rows(of.Histories.concat([back, whole]))
        assert back.actions["street"].chunk(0).dictionary[0].as_py() == "preflop"


@pytest.mark.slow
def test_real_files_are_saved_and_come_back(samples, tmp_path):
    found = of.read_histories([samples / "histories", samples / "unread"])
    found.save(tmp_path)
    assert len(found.hands) > 400 and rows(of.Histories.load(tmp_path)) == rows(found)
    for read in (pd.read_parquet, pl.read_parquet):
        back = of.Histories(*(read(tmp_path / f"{name}.parquet") for name in TABLES))
        assert rows(back) == rows(found)


def test_rows_may_come_back_in_any_order(found):
    hands, seats, actions = (
        table.to_pandas().sample(frac=1, random_state=1)
        for table in (found.hands, found.seats, found.actions)
    )
    assert rows(of.Histories(found.hands, seats, found.skipped, actions)) == rows(found)
    back = of.Histories(hands, found.seats, found.skipped, found.actions)
    assert sorted(map(str, back.to_frame().values.tolist())) == sorted(
        map(str, found.to_frame().values.tolist())
    )
    with pytest.raises(ValueError, match=r"which `hands` lacks.*`filter`"):
        of.Histories(hands[1:], seats, found.skipped)
    with pytest.raises(ValueError, match="a hand twice"):
        of.Histories(pd.concat([hands, hands]), seats, found.skipped)
    with pytest.raises(ValueError, match="`seats` has no column 'net'"):
        of.Histories(hands, seats.drop(columns="net"), found.skipped)


def test_a_hand_whose_rows_do_not_fit_is_refused(found):
    seats, actions = found.seats.to_pandas(), found.actions.to_pandas()
    for given_seats, given_actions, cause in [
        (seats[1:], actions, "`actions` has a seat that `seats` lacks"),
        (pd.concat([seats, seats]), actions, "`seats` has a seat twice"),
        (seats, actions[actions.action != "post"], "`actions` lacks an action"),
        (seats, pd.concat([actions, actions[-1:]]), "or has one twice"),
        (seats.assign(seat=-seats.seat), actions, "not from 0 to 99"),
    ]:
        with pytest.raises(ValueError, match=cause):
            of.Histories(found.hands, given_seats, found.skipped, given_actions)


@pytest.mark.parametrize("name", ["seats.csv", "seats.tsv"])
def test_pandas_tells_a_preflop_all_in_from_none(cli, name):
    cli("history", SAMPLE, "-o", name)
    boards = pd.read_csv(name, sep="," if "csv" in name else "\t").all_in_board
    true = of.read_histories(SAMPLE).to_frame().all_in_board
    assert (true == "").any() and (boards == "preflop").equals(true == "")
    assert boards.isna().equals(true.isna())


def test_our_own_files_say_how_to_load_them(cli):
    cli("history", SAMPLE, "--keep", "kept", "-o", "seats.parquet")
    for path in ("kept", "kept/hands.parquet", "seats.parquet"):
        message = cli("history", path, status=1).stderr
        assert "--keep FOLDER or Histories.load" in message and "not a hand history" not in message


def test_other_files_stay(old_and_new, tmp_path):
    folder = tmp_path / "kept"
    folder.mkdir()
    for name in ("notes.txt", "mine.parquet", ".hidden"):
        (folder / name).write_text(name)
    for found in old_and_new:
        found.save(folder)
    assert {p.name for p in folder.iterdir()} >= SAVED | {"notes.txt", "mine.parquet", ".hidden"}
    for name in ("seats.parquet", "histories.json"):
        (tmp_path / name).write_text('{"mine": 1}')
        with pytest.raises(of.FileError, match=name):
            found.save(tmp_path)
        assert (tmp_path / name).read_text() == '{"mine": 1}'


def test_a_newer_format_is_refused_and_left_alone(found, tmp_path, cli):
    found.save("kept")
    contents = Path("kept/histories.json")
    contents.write_text(json.dumps({"omaha_fast_histories": True, "format": 2}))
    before = {path: path.read_bytes() for path in Path("kept").iterdir()}
    for call in (of.Histories.load, found.save):
        with pytest.raises(of.FileError, match=r"newer omaha-fast.*format 2"):
            call("kept")
    assert "upgrade" in cli("history", SAMPLE, "--keep", "kept", status=1).stderr
    assert before == {path: path.read_bytes() for path in Path("kept").iterdir()}


def test_damage_is_named(old_and_new, tmp_path):
    old, new = old_and_new
    old.save(tmp_path / "old")
    for name, damage in itertools.product(SAVED, ["cut", "gone", "mixed"]):
        new.save(folder := tmp_path / f"{name} {damage}")
        if damage == "gone":
            (folder / name).unlink()
        else:
            data = (tmp_path / "old" / name).read_bytes()
            (folder / name).write_bytes(data[:-9] if damage == "cut" else data)
        with pytest.raises(of.FileError, match="were saved" if damage == "mixed" else name):
            of.Histories.load(folder)
    for path, cause in [("absent", "no such folder"), ("hands", "it is a file")]:
        with pytest.raises(of.FileError, match=cause):
            of.Histories.load(tmp_path / path)


def stop_at(patch, step, stop):
    """Call `stop` in place of that call to the file system, and of all that follow it."""
    count = itertools.count()

    def stopping(call):
        return lambda *args, **more: stop() if next(count) >= step else call(*args, **more)

    for owner, name in [*((os, name) for name in CALLS), (pq, "write_table"), (Path, "write_text")]:
        patch(owner, name, stopping(getattr(owner, name)))
    return count


def check_whole(folder, old, new, has_links=True):
    """Whether the folder has the new save. Either way, the next one works and tidies up."""
    seen = as_others_see(folder)
    try:
        loaded = rows(of.Histories.load(folder))
    except of.FileError as error:
        assert old is None and ("no hands were saved" in str(error) or "no such" in str(error))
        loaded = None
    assert loaded in (old and rows(old), rows(new))
    assert not has_links or seen in (sizes(old) if old else [None] * 4, sizes(new))
    new.save(folder)
    assert {path.name for path in folder.iterdir() if not path.is_symlink()} == SAVED
    assert len(list(folder.iterdir())) == len(SAVED) and as_others_see(folder) == sizes(new)
    return loaded == rows(new)


def no_links(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


@posix_only
@pytest.mark.parametrize(
    "case",
    ["again", *(pytest.param(c, marks=pytest.mark.slow) for c in ("first", "no links"))],
)
def test_a_disk_that_fills_at_each_step(old_and_new, tmp_path, monkeypatch, case):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    old, new = old_and_new
    if case == "no links":
        monkeypatch.setattr(os, "symlink", no_links)
    outcomes = []
    for step in range(0, 100, 4 if case == "again" else 1):
        folder = tmp_path / str(step)
        if case != "first":
            old.save(folder)
        with monkeypatch.context() as patch:
            stop_at(patch.setattr, step, fail)
            try:
                new.save(folder)
                break
            except of.FileError as error:
                assert "No space left" in str(error) and str(folder) in str(error)
        outcomes.append(
            check_whole(folder, old if case != "first" else None, new, case != "no links")
        )
    assert outcomes == sorted(outcomes) and set(outcomes) == {False, True}


KILLED = """
import os, pickle, signal, sys
from test_history_saving import stop_at
new, folder = pickle.load(open("new.pickle", "rb")), sys.argv[1]
for line in sys.stdin:  # a fork for each step saves starting Python again
    if not os.fork():
        stop_at(setattr, int(line), lambda: os.kill(os.getpid(), signal.SIGKILL))
        new.save(folder)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("case", ["first", "again", "twice"])
def test_a_kill_at_each_step(old_and_new, tmp_path, case):
    (old, new), folder = old_and_new, tmp_path / "kept"
    (tmp_path / "new.pickle").write_bytes(pickle.dumps(new))
    here = Path(__file__).parent
    env = os.environ | {"PYTHONPATH": f"{here}:{here.parent}"}
    command, outcomes = [sys.executable, "-c", KILLED, folder], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=env, **pipes) as saver:

        def save_until(step):
            print(step, file=saver.stdin, flush=True)
            return int(saver.stdout.readline())

        for step in itertools.count():
            shutil.rmtree(folder, ignore_errors=True)
            if case != "first":
                old.save(folder)
            if not (status := save_until(step)):
                break
            assert status == -signal.SIGKILL
            if case == "twice":  # while it tidies up after the first
                assert save_until(1 + step % 8) == -signal.SIGKILL
            outcomes.append(check_whole(folder, old if case != "first" else None, new))
    assert len(outcomes) > 30 and outcomes == sorted(outcomes) and set(outcomes) == {False, True}


@posix_only
@pytest.mark.slow
def test_a_write_that_the_system_cuts_short(old_and_new, found, tmp_path, python):
    old_and_new[0].save(tmp_path / "kept")
    found.save(tmp_path / "large")
    printed = python("""
import resource, omaha_fast as of
found = of.Histories.load("large")
for size in (0, 100, 3000, 6000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, -1))
    try:
        found.save("kept")
    except of.FileError as error:
        print(error)
""")
    assert printed.splitlines() == ["kept: File too large"] * 4
    assert {path.name for path in (tmp_path / "kept").iterdir()} == SAVED
    assert rows(of.Histories.load(tmp_path / "kept")) == rows(old_and_new[0])


@pytest.mark.slow
def test_runs_at_once_lose_nothing(tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.txt").write_text(numbered(number))
    command = [sys.executable, "-c", "from omaha_fast._cli import main; main()", "history"]
    runs = [
        subprocess.Popen([*command, f"{number}.txt", "--keep", "kept"], cwd=tmp_path)
        for number in range(4)
    ]
    assert [run.wait(120) for run in runs] == [0] * 4
    assert sorted(of.Histories.load(tmp_path / "kept").hands["hand"].to_pylist()) == list("0123")
