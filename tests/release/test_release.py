"""What a release offered and stored may be added to, and never changed."""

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
from questions import RELEASES
from released import STORED

import omaha_fast as of


def stored(release, name):
    return json.loads((STORED / release / f"{name}.json").read_text())


def each(question):
    return [
        (release, item) for release, asked in RELEASES.items() for item in vars(asked)[question]
    ]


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
        assert new == pytest.approx(old, rel=1e-12, abs=1e-15, nan_ok=True), place
    elif old != "...":
        assert new == old, place


@pytest.mark.parametrize("new", [{}, {"a": []}, {"a": [{}]}, {"a": [{"b": 2}]}])
def test_a_removal_or_a_change_is_noticed(new):
    assert_kept({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3})
    with pytest.raises(AssertionError):
        assert_kept({"a": [{"b": 1}]}, new)


@pytest.mark.parametrize("release", RELEASES)
def test_names_and_arguments(release):
    old, new = stored(release, "interface"), released.interface()
    assert_kept(old, new)
    for name, arguments in old.items():
        if isinstance(arguments, dict) and not name.endswith(" is a"):
            required = [
                key for key in new[name].keys() - arguments if "default" not in new[name][key]
            ]
            assert not required, f"{name} has new arguments without a default"


@pytest.mark.parametrize(("release", "command"), each("commands"))
def test_flags(cli, release, command):
    assert_kept(stored(release, "flags")[command], released.flags(cli, command))


@pytest.mark.parametrize(("release", "command"), each("printing"))
def test_json(cli, release, command):
    printed = released.printed(cli, RELEASES[release], command)
    assert_kept(stored(release, "printed")[command], printed)


@pytest.mark.parametrize("release", RELEASES)
def test_seeded_deals(release):
    assert released.seeded_deals(RELEASES[release]) == stored(release, "deals")


def test_hand_indexes():
    assert released.hand_indexes() == stored("4920775", "hand-indexes")


def content(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    with pa.input_stream(path) as stream:  # decompresses, by the extension
        return stream.read()


@pytest.mark.parametrize(("release", "name"), each("writing"))
def test_stored_files_are_read_and_written_alike(cli, release, name):
    shutil.copytree(STORED / release, ".", dirs_exist_ok=True)
    released.write_inputs(RELEASES[release])
    Path(name).unlink()
    cli(*RELEASES[release].writing[name].split(), "-o", name)
    assert content(Path(name)) == content(STORED / release / name)


@pytest.mark.parametrize("release", RELEASES)
def test_receipts_still_spare_a_rerun(cli, release):
    shutil.copytree(STORED / release, ".", dirs_exist_ok=True)
    command = RELEASES[release].parts.split()
    for name in ("deals.csv", "deals.parquet"):  # put the files where and when the receipt says
        path = Path("parts", ".omaha-fast", f"{name}.json")
        receipt = json.loads(path.read_text())
        receipt["job"][0] = os.path.abspath(name)
        path.write_text(json.dumps(receipt))
        os.utime(name, ns=(released.MOMENT,) * 2)
        os.utime(Path("parts", name), ns=(receipt["output"][1],) * 2)
    summary = json.loads(cli(*command, "--json").stderr)
    assert (summary["rows"], summary["notes"]) == (10, ["2 of 2 parts were done already"])
    assert "done already" not in cli(*command, "--describe").stderr


def unpickled(release, name):
    pickles = pickle.loads(gzip.decompress((STORED / release / "objects.pickle.gz").read_bytes()))
    return pickle.loads(pickles[name])


@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release in RELEASES for name in stored(release, "objects")],
)
def test_pickles(release, name):
    value = unpickled(release, name)
    assert type(value) is getattr(of, name.split()[0])
    assert repr(value)
    if hasattr(value, "to_frame"):
        assert len(value.to_frame()) and "<table" in value._repr_html_()
    for copy in (value, pickle.loads(pickle.dumps(value))):
        assert_kept(stored(release, "objects")[name], released.meaning(copy))


@pytest.mark.parametrize("release", RELEASES)
def test_a_pickled_range_plays_as_its_text_does(release):
    held = unpickled(release, "Range")
    old, new = (of.equity([one, "JcJd8c8d"], "Qs7d2h9sTs") for one in (held, held.text))
    np.testing.assert_allclose(old.equity, new.equity)
