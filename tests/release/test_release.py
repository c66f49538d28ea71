"""What a release offered and stored may be added to, and never changed."""

import functools
import gzip
import inspect
import json
import os
import pickle
import re
import shutil
from operator import attrgetter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq
import pytest
import released
from questions import LATEST, PARTS, RELEASES
from released import LISTED, STORED

import omaha_fast as of

CALLS = (STORED / LATEST / "calls.txt").read_text().splitlines()
CHANGED_DEFAULTS = {"Range": ["hilo"], "Range.from_file": ["hilo"]}  # see the changelog
SLOW = ("verify", "bench")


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


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.partition("(")[0])
def test_documented_calls(call):
    name, bracket, arguments = call.partition("(")
    found = attrgetter(name)(of)  # a name without a signature only has to exist
    if bracket:
        documented = eval(f"lambda {arguments.removesuffix(')')}: None")
        assert_takes(documented, getattr(found, "py_func", found), CHANGED_DEFAULTS.get(name, ()))


def assert_takes(documented, function, changed_defaults=()):
    """Every call of `documented` means the same to `function`. A default of `...` may be any."""
    old = inspect.signature(documented).parameters
    new = dict(inspect.signature(function).parameters)
    new.pop("self", None)
    for place, (name, was) in enumerate(old.items()):
        assert name in new
        if was.kind is not was.KEYWORD_ONLY:
            assert (list(new).index(name), new[name].kind) == (place, was.kind), name
        if was.default is not was.empty:
            assert new[name].default is not was.empty, name
            assert was.default in (..., new[name].default) or name in changed_defaults, name
    assert all(new[name].default is not new[name].empty for name in new.keys() - old)


@pytest.mark.parametrize(
    "broken",
    [
        lambda a, b: None,
        lambda b, a, c=1: None,
        lambda a, *, b, c=1: None,
        lambda a, b, c=2: None,
        lambda a, b, *, c=1, d: None,
    ],
)
def test_a_broken_call_is_noticed(broken):
    assert_takes(lambda a, b, *, c=1: None, lambda a, b=0, c=1, d=2: None)
    with pytest.raises(AssertionError):
        assert_takes(lambda a, b, *, c=1: None, broken)


def test_errors_are_caught_as_before():
    assert all(issubclass(kind, ValueError) for kind in (of.CardError, of.RangeError, of.FileError))
    assert issubclass(of.TableError, RuntimeError)
    assert issubclass(of.InputWarning, UserWarning) and issubclass(of.RangeWarning, UserWarning)


@pytest.mark.parametrize("command", stored(LATEST, "flags"))
def test_flags(cli, command):
    assert_kept(stored(LATEST, "flags")[command], released.flags(cli, command))


@pytest.mark.parametrize(
    ("release", "command"),
    [
        pytest.param(release, command, marks=pytest.mark.slow if command.startswith(SLOW) else ())
        for release, command in each("printing")
    ],
)
def test_json(cli, release, command):
    printed = released.printed(cli, RELEASES[release], command)
    old = stored(release, "printed")[command]
    assert_kept(old | {key: "..." for key in old if printed.get(key) == "..."}, printed)


@pytest.mark.parametrize("release", RELEASES)
def test_seeded_deals(release):
    assert released.seeded_deals(RELEASES[release]) == stored(release, "deals")


@pytest.mark.parametrize("release", ["4920775", "84c3a8b"])
def test_hand_indexes(release):
    assert released.hand_indexes() == stored(release, "hand-indexes")


def test_codes():
    assert_kept(stored("84c3a8b", "codes"), released.codes())


@pytest.mark.parametrize("shape", released.INDEXERS, ids=str)
def test_indexers(shape):
    assert released.numbering(of.Indexer(*shape)) == stored("84c3a8b", "indexers")[str(shape)]


@pytest.mark.parametrize(("name", "text"), LISTED.items())
def test_a_listed_range_is_read_back(name, text):
    held = of.Range.from_file(STORED / "84c3a8b" / name)
    np.testing.assert_allclose(held.dense(), of.Range(text).dense())


@pytest.mark.parametrize(("release", "name"), each("writing"))
def test_stored_files_are_read_and_written_alike(cli, release, name):
    write_again(cli, release, name, RELEASES[release].writing[name])
    assert content(Path(name)) == content(STORED / release / name)


@pytest.mark.parametrize(("release", "name"), each("tables"))
def test_stored_tables_keep_their_columns(cli, release, name):
    write_again(cli, release, name, RELEASES[release].tables[name])
    assert_kept(columns(STORED / release / name), columns(Path(name)))


def write_again(cli, release, name, command):
    """Any file that the command reads is the release's own."""
    shutil.copytree(STORED / release, ".", dirs_exist_ok=True)
    released.write_inputs(RELEASES[release])
    Path(name).unlink()
    cli(*command.split(), "-o", name)


def content(path):
    if path.suffix == ".parquet":
        table = pq.read_table(path)
        return table.schema, table.to_pylist()
    with pa.input_stream(path) as stream:  # decompresses, by the extension
        data = stream.read()
    if {".csv", ".tsv"} & set(path.suffixes):  # the releases left a formula bare by default
        return data.replace(b"'=", b"=")
    return data


def columns(path):
    """Each column's type and values."""
    if path.suffix == ".parquet":
        table = pq.read_table(path)
    elif path.suffix == ".jsonl":
        table = pyarrow.json.read_json(path)
    elif path.suffix == ".npy":
        records = np.load(path)
        return {name: [records[name].dtype, records[name].tolist()] for name in records.dtype.names}
    else:
        options = pyarrow.csv.ParseOptions(delimiter="\t" if path.suffix == ".tsv" else ",")
        table = pyarrow.csv.read_csv(pa.BufferReader(content(path)), parse_options=options)
    return {name: [table[name].type, table[name].to_pylist()] for name in table.column_names}


@pytest.mark.parametrize("release", RELEASES)
def test_receipts_still_spare_a_rerun(cli, release):
    shutil.copytree(STORED / release, ".", dirs_exist_ok=True)
    names = ["deals.csv", "deals.parquet"]
    for name in names:  # put the files where and when the receipt says
        path = Path("parts", ".omaha-fast", f"{name}.json")
        receipt = json.loads(path.read_text())
        receipt["job"][0] = os.path.abspath(name)
        path.write_text(json.dumps(receipt))
        os.utime(name, ns=(released.MOMENT,) * 2)
        os.utime(Path("parts", name), ns=(receipt["output"][1],) * 2)

    def times():
        return {Path("parts", name).stat().st_mtime_ns for name in names}

    before = times()
    assert json.loads(cli(*PARTS.split(), "--json").stderr)["rows"] == 10
    assert times() == before
    cli(*PARTS.split(), "--describe")
    assert times().isdisjoint(before)


@functools.cache
def pickles(release):
    return pickle.loads(gzip.decompress((STORED / release / "objects.pickle.gz").read_bytes()))


def unpickled(release, name):
    return pickle.loads(pickles(release)[name])


@pytest.mark.parametrize(
    ("release", "name"),
    [(release, name) for release in RELEASES for name in stored(release, "objects")],
)
def test_pickles(release, name):
    value = unpickled(release, name)
    kind = name.split()[0]
    assert type(value).__name__ == kind
    assert kind == "Report" or type(value) is getattr(of, kind)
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


@pytest.mark.parametrize("name", [name for name in stored(LATEST, "objects") if "Range " in name])
def test_a_pickled_range_is_used_without_reading_its_text(name):
    held = unpickled(LATEST, name)
    same = of.Range.from_weights(held.weights, held.hands)
    if held.hole_cards == 4:
        old, new = (of.equity([one, "Jc3d8c8d"], "Qc7d3h9c4c") for one in (held, same))
        np.testing.assert_allclose(old.equity, new.equity)
    np.testing.assert_array_equal(of.in_range(held, held.hands), held.weights)
    np.testing.assert_array_equal((held & same).weights, held.weights)


@pytest.mark.parametrize("release", ["07c378b", "4920775"])
def test_early_exact_results_have_no_errors(release):
    assert unpickled(release, "HandEquities").stderr.tolist() == [0.0] * 4


def test_pickled_histories_still_report_and_join():
    found = unpickled("84c3a8b", "Histories")
    net = sum(seat["net"] for seat in found.seats.to_pylist() if seat["hero"])
    assert found.report().rows[0].net == pytest.approx(net)
    assert len(found.all_ins()) == 1
    assert len(of.Histories.concat([found, found]).hands) == 3


def test_every_public_class_was_pickled():
    names = {call.partition("(")[0] for call in CALLS} & set(of.__all__)
    classes = {name for name in names if inspect.isclass(getattr(of, name))}
    assert classes <= {name.split()[0] for name in pickles(LATEST)}


@pytest.mark.parametrize("release", RELEASES)
def test_pickles_name_only_these_private_modules(release):
    """Any other may move."""
    named = re.findall(rb"omaha_fast\.[a-z_.]+", b" ".join(pickles(release).values()))
    assert set(named) <= {b"omaha_fast._pickles", b"omaha_fast._histories.report"}
