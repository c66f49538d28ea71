"""What Windows does differently, acted out on any system."""

import errno
import os
import sys
from types import SimpleNamespace

import click
import pytest

from omaha_fast import _cli
from omaha_fast._paths import formats as paths


def test_a_star_stays_a_player(cli, monkeypatch, capsys):
    open("AsAh", "w").close()
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["omaha-fast", "range", "*"])
    monkeypatch.setattr(_cli, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    _cli.main(prog_name="omaha-fast", standalone_mode=False)
    assert capsys.readouterr().out.startswith("270,725 hands")


@pytest.mark.parametrize(
    "line", ["deal 5", "deal 5 --format parquet", "deal 5 --format npy", "range AA"]
)
@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 1)])
def test_a_closed_pipe_ends_the_run_quietly(tmp_path, monkeypatch, line, platform, status):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with open(tmp_path / "out", "w") as file, pytest.raises(SystemExit) as stopped:
        pipe = SimpleNamespace(write=write, flush=file.flush, fileno=file.fileno, encoding="utf-8")
        pipe.buffer = pipe
        monkeypatch.setattr(paths, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(sys, "stdout", pipe)
        _cli.main(line.split())
    assert stopped.value.code == status
