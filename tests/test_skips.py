import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_run_without_the_real_hands_says_how_many_tests_it_skipped_and_why(tmp_path, workers):
    tests = tmp_path / "clone" / "tests"
    tests.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), tests)
    (tests / "test_real.py").write_text("def test_a(samples): pass\ndef test_b(samples): pass\n")
    command = [sys.executable, "-m", "pytest", "-q", "--numprocesses", workers]
    done = subprocess.run(command, cwd=tests, capture_output=True, text=True, check=True)
    assert "\n2 skipped: real hands are not part of the repository" in done.stdout
    assert str(tmp_path / "shared" / "data") in done.stdout
