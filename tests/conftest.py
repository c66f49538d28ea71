import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")

SAMPLES = Path(__file__).parents[2] / "shared" / "data"


def pytest_terminal_summary(terminalreporter):
    """Count the skipped tests by reason. pytest's own `-rs` counts them by place."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason}", yellow=True)


@pytest.fixture
def samples():
    """Real showdowns, which are not part of this repository."""
    if not SAMPLES.is_dir():
        pytest.skip(f"real hands are not part of the repository, and there is no folder {SAMPLES}")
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
            command, capture_output=True, text=True, cwd=tmp_path, env=env, timeout=600
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
