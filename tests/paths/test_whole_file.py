"""An output appears whole or not at all, and never in the place of an input."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import omaha_fast as of

GOOD = "AsKsQd2c,5s6sTdJdQc"
COMMAND = [sys.executable, "-m", "omaha_fast"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /dev/full")


def test_writing_over_an_input_is_refused(cli):
    Path("a.csv").write_text(f"hole,board\n{GOOD}\n")
    os.link("a.csv", "same.csv")
    for output in ("a.csv", "./same.csv", "./"):
        assert "over an input" in cli("eval", "a.csv", "-o", output, status=1).stderr
    with pytest.raises(of.FileError, match="no such file"):
        of.evaluate_file("missing.csv", "out.csv")
    assert "nowhere/out.csv" in cli("eval", "a.csv", "-o", "nowhere/out.csv", status=1).stderr


@linux
@pytest.mark.parametrize(
    ("stop", "status"),
    [
        ("SIGINT", 130),
        pytest.param("SIGTERM", 143, marks=pytest.mark.slow),
        pytest.param("SIGHUP", 129, marks=pytest.mark.slow),
        pytest.param("SIGKILL", -9, marks=pytest.mark.slow),
    ],
)
def test_a_stopped_run_leaves_the_old_output(tmp_path, stop, status):
    output = tmp_path / "out.csv"
    output.write_text("earlier")

    def restore():  # the tests themselves may run under nohup, or in the background
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, "eval", "-o", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=restore,
    ) as run:
        run.stdin.write(b"hole,board\n" + f"{GOOD}\n".encode() * 600_000)
        run.stdin.flush()
        while len(os.listdir(tmp_path)) < 2 and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(getattr(signal, stop))
        assert run.wait(60) == status and b"Traceback" not in run.stderr.read()
    assert output.read_text() == "earlier"
    assert stop == "SIGKILL" or os.listdir(tmp_path) == ["out.csv"]


@linux
@pytest.mark.parametrize("name", ["out.csv", pytest.param("out.parquet", marks=pytest.mark.slow)])
def test_a_full_disk_leaves_the_old_output(python, tmp_path, name):
    (tmp_path / "in.csv").write_text(
        "id,hole,board\n" + "".join(f"{n},{GOOD}\n" for n in range(200_000))
    )
    (tmp_path / name).write_text("earlier")
    code = f"""
import resource, omaha_fast as of
of.evaluate_file("in.csv", "/dev/null")
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    of.evaluate_file("in.csv", "{name}")
except of.FileError as error:
    print(error)
"""
    assert python(code) == f"{name}: File too large"
    assert (tmp_path / name).read_text() == "earlier" and len(os.listdir(tmp_path)) == 2


@pytest.mark.slow
@linux
def test_a_pipeline_into_head_ends_quietly():
    command = " ".join(COMMAND)
    line = f"set -o pipefail; {command} deal 3000000 | {command} eval | head -2"
    done = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 2)
