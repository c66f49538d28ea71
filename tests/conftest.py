import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")

SAMPLES = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def samples():
    """Real showdowns, which are not part of this repository."""
    if not SAMPLES.is_dir():
        pytest.skip("the sample showdowns are absent")
    return SAMPLES


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run omaha-fast in this process, in an empty folder, and check its status."""
    from click.testing import CliRunner

    from omaha_fast._cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def python(tmp_path):
    """Run code in a fresh interpreter and return what it printed."""

    def run(code, **environment):
        command, env = [sys.executable, "-c", code], os.environ | environment
        done = subprocess.run(
            command, capture_output=True, text=True, cwd=tmp_path, env=env, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
