"""Commit 07c378b was released. What it offered and stored may be added to, and never changed."""

import gzip
import json
import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import released
from released import STORED

import omaha_fast as of


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text())


def assert_kept(old, new, place=""):
    """Only a dict may have grown."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place}/{key} is gone"
            assert_kept(value, new[key], f"{place}/{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for number, value in enumerate(old):
            assert_kept(value, new[number], f"{place}/{number}")
    elif isinstance(old, float):
        assert new == pytest.approx(old, rel=1e-12, abs=1e-15), place
    elif old != "...":
        assert new == old, place


@pytest.mark.parametrize("new", [{}, {"a": []}, {"a": [{}]}, {"a": [{"b": 2}]}])
def test_a_removal_or_a_change_is_noticed(new):
    assert_kept({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3})
    with pytest.raises(AssertionError):
        assert_kept({"a": [{"b": 1}]}, new)


def test_names_and_arguments():
    old, new = stored("interface"), released.interface()
    assert_kept(old, new)
    for name, arguments in old.items():
        if isinstance(arguments, dict) and not name.endswith(" is a"):
            required = [
                key for key in new[name].keys() - arguments if "default" not in new[name][key]
            ]
            assert not required, f"{name} has new arguments without a default"


@pytest.mark.parametrize("command", released.COMMANDS)
def test_flags(cli, command):
    assert_kept(stored("flags")[command], released.flags(cli, command))


@pytest.mark.parametrize("command", released.PRINTING)
def test_json(cli, command):
    assert_kept(stored("printed")[command], released.printed(cli, command))


def test_seeded_deals():
    assert released.seeded_deals() == stored("deals")


def content(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    with pa.input_stream(path) as stream:  # decompresses, by the extension
        return stream.read()


@pytest.mark.parametrize("name", released.WRITING)
def test_stored_files_are_read_and_written_alike(cli, name):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    Path("tables.csv").write_bytes(released.TABLES.encode())
    Path(name).unlink()
    cli(*released.WRITING[name].split(), "-o", name)
    assert content(Path(name)) == content(STORED / name)


def test_receipts_still_spare_a_rerun(cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    for name in ("deals.csv", "deals.parquet"):  # put the files where and when the receipt says
        path = Path("parts", ".omaha-fast", f"{name}.json")
        receipt = json.loads(path.read_text())
        receipt["job"][0] = os.path.abspath(name)
        path.write_text(json.dumps(receipt))
        os.utime(name, ns=(released.MOMENT,) * 2)
        os.utime(Path("parts", name), ns=(receipt["output"][1],) * 2)
    summary = json.loads(cli(*released.PARTS.split(), "--json").stderr)
    assert (summary["rows"], summary["notes"]) == (10, ["2 of 2 parts were done already"])
    assert "done already" not in cli(*released.PARTS.split(), "--describe").stderr


def unpickled(name):
    pickles = pickle.loads(gzip.decompress((STORED / "objects.pickle.gz").read_bytes()))
    return pickle.loads(pickles[name])


@pytest.mark.parametrize("name", stored("objects"))
def test_pickles(name):
    value = unpickled(name)
    assert type(value) is getattr(of, name.split()[0])
    assert repr(value)
    for copy in (value, pickle.loads(pickle.dumps(value))):
        assert_kept(stored("objects")[name], released.meaning(copy))


def test_a_pickled_range_plays_as_its_text_does():
    held = unpickled("Range")
    old, new = (of.equity([one, "JcJd8c8d"], "Qs7d2h9sTs") for one in (held, held.text))
    np.testing.assert_allclose(old.equity, new.equity)
