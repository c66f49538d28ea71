"""`omaha-fast range`: its list reads back, and each --versus is a rival."""

import json
from pathlib import Path

import pytest

import omaha_fast as of


@pytest.mark.parametrize("text", ["AAKK@0.5%", "AAKK@1%", "AAKK@0.5%,AAQQ", "AAKK@0.001%,AAQQ@50"])
def test_a_list_with_small_weights_reads_back(cli, text):
    Path("hands.txt").write_text(cli("range", text, "--list").stdout)
    read, meant = of.Range.from_file("hands.txt"), of.Range(text)
    assert read.hands.tolist() == meant.hands.tolist()
    assert read.weights == pytest.approx(meant.weights, rel=1e-12)


@pytest.mark.parametrize("rivals", [["KhKd", "QdQc"], ["Kd", "Qc"]])
def test_each_versus_is_a_rival(cli, rivals):
    flags = ["--board", "Ts9s4d3h2d", "--versus", rivals[0], "--versus", rivals[1], "--trials", 10]
    found = json.loads(cli("range", "AsAhKs2c", *flags, "--json").stdout)
    assert found["breakdown"]["versus"] == rivals
