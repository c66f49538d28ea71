"""The cache of compiled code, and warming it up."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import omaha_fast as of
from omaha_fast._compile.arguments import IntsOut
from omaha_fast._compile.helpers import inlined, subroutine
from omaha_fast._compile.kernels import Kernel, kernel

PACKAGE = Path(of.__file__).parent


@pytest.fixture
def installed(tmp_path):
    """A copy of the package whose only kernels are two small ones, with no compiled code."""
    package = tmp_path / "site" / "omaha_fast"
    for folder in ("_compile", "_runtime"):
        shutil.copytree(PACKAGE / folder, package / folder, ignore=shutil.ignore_patterns("__py*"))
    shutil.copy(PACKAGE / "_pickles.py", package)
    (package / "__init__.py").touch()
    (package / "constants.py").write_text("STEP = 1\n")
    (package / "steps.py").write_text("""
from ._compile.kernels import kernel
from .constants import STEP
@kernel
def up(number: int) -> int: return number + STEP
@kernel
def down(number: int) -> int: return number - STEP
""")
    return package


@pytest.fixture
def step_up(python, installed, tmp_path):
    """Call a kernel in a new process. Tell whether it had to be compiled, and its answer."""

    def run(before="", **environment):
        code = f"""
import sys
from omaha_fast._runtime.progress import announce_compiling
from omaha_fast.steps import up
announce_compiling()
sys.stderr = sys.stdout
{before}
print(up(2))
"""
        places = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(tmp_path / "home")}
        *said, answer = python(
            code, PYTHONPATH=str(installed.parent), **places | environment
        ).splitlines()
        return "compiled" if said else "loaded", int(answer)

    return run


def test_it_works_with_nowhere_to_cache(step_up, installed, tmp_path):
    blocked = installed / "__pycache__"
    blocked.touch()  # a file in the folder's place stops even root
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked / "below"))
    assert step_up(**nowhere) == ("compiled", 3)
    assert not list(tmp_path.rglob("*.nbc"))


@pytest.mark.slow
def test_the_cache_heals_and_never_gives_stale_or_foreign_code(step_up, installed):
    assert step_up() == ("compiled", 3)
    (entry,) = installed.rglob("*.nbc")
    whole = entry.read_bytes()
    entry.write_bytes(whole[:2000] + bytes(500) + whole[2500:])
    assert step_up() == ("compiled", 3)
    assert step_up(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == ("compiled", 3)
    another_python = "import numba; sys.abiflags = 't'"
    assert step_up(another_python) == ("compiled", 3)
    assert step_up() == ("loaded", 3)
    (installed / "constants.py").write_text("STEP = 20\n")
    assert step_up() == ("compiled", 22)


def test_a_script_with_no_main_guard_warms_an_install_that_is_then_read_only(
    step_up, installed, tmp_path
):
    script = installed.parent / "script.py"
    script.write_text("""
import sys
from omaha_fast._compile.warming import warm_up
from omaha_fast._runtime.progress import announce_compiling
print("started")
announce_compiling()  # in this process, which is to leave all of that to its workers
warm_up(progress=False, workers=2)
""")
    environment = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONPATH": ""}
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout, done.stderr) == (0, "started\n", "")
    assert len(list(installed.rglob("*.nbc"))) == 2

    (installed / "__pycache__").chmod(0o555)
    # Root may write anywhere, so it is given the answer that a read-only file system gives.
    as_a_user = "import os; os.access = lambda path, mode: bool(os.stat(path).st_mode & 0o200)"
    assert step_up(as_a_user, NUMBA_CACHE_DIR=str(tmp_path / "scratch")) == ("loaded", 3)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_stops_a_warm_up_and_its_workers(python, installed):
    # One worker interrupts its caller, and both seem to compile for ten minutes.
    (installed / "stuck.py").write_text("""
import os, signal, time
from ._compile.kernels import Kernel
def stuck(kernel):
    if kernel.__name__ == "up":
        os.kill(os.getppid(), signal.SIGINT)
    time.sleep(600)
Kernel.compile = stuck
""")
    code = """
import multiprocessing, signal
from omaha_fast._compile.warming import warm_up
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    warm_up(progress=False, workers=2)
except KeyboardInterrupt:
    print(multiprocessing.active_children())
"""
    assert python(code, PYTHONPATH=str(installed.parent), NUMBA_CACHE_DIR="") == "[]"


def test_warm_up_reaches_every_kernel(python):
    reached = python("""
import omaha_fast as of
from omaha_fast._compile.kernels import Kernel
Kernel.compile = lambda one: print(one.__name__)
of.warm_up(progress=False, workers=1)""").split()
    sources = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    declared = re.findall(r"^@kernel.*\ndef (\w+)|return kernel\((\w+)", sources, re.MULTILINE)
    assert declared and {*map("".join, declared)} <= set(reached)


def test_warm_up_refuses_no_workers(cli):
    with pytest.raises(ValueError, match="workers must be at least 1"):
        of.warm_up(workers=0)
    cli("warm-up", "--workers", 0, status=2)


def test_without_the_compiler_large_calls_say_why(python):
    code = """
import omaha_fast as of
for call in (lambda: of.deal(10**6), of.warm_up):
    try: call()
    except ValueError as error: print(error)"""
    assert python(code, NUMBA_DISABLE_JIT="1").count("NUMBA_DISABLE_JIT") == 2


@inlined
def scaled_up(number, times=3, plus=0):
    return number * times + plus


@subroutine
def doubled(number):
    return scaled_up(number, 2)


def test_helpers_take_defaults_named_arguments_and_several_types(monkeypatch):
    monkeypatch.setattr(Kernel, "every", [])

    @kernel
    def fill(out: IntsOut) -> None:
        out[0], out[1], out[2] = scaled_up(5), scaled_up(5, plus=1), doubled(2.5) + doubled(1)

    fill(out := np.zeros(3, np.int64))
    assert out.tolist() == [15, 16, 7]
