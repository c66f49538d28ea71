import runpy
from pathlib import Path

import numpy as np
import pytest

import omaha_fast as of

EXAMPLE = Path(__file__).parents[2] / "examples" / "bucketing.py"


@pytest.mark.slow
def test_stored_buckets_rise_with_strength_and_ignore_the_names_of_suits(tmp_path, capsys):
    pytest.importorskip("dask")
    pytest.importorskip("sklearn")
    example, path = runpy.run_path(EXAMPLE), tmp_path / "buckets.npy"
    example["main"](str(path), "2", "5")
    assert capsys.readouterr().out.count(": bucket ") == 5

    boards = of.Indexer((3,)).boards
    hands, _ = of.deal(2000, dead=boards[-1], seed=1)
    buckets = example["look_up"](path, hands, boards[-1])
    assert np.array_equal(example["look_up"](path, hands[:, ::-1] ^ 1, boards[-1] ^ 1), buckets)
    strengths = of.hand_strength(hands, boards[-1])
    means = [strengths[buckets == bucket].mean() for bucket in np.unique(buckets)]
    assert buckets.min() >= 1 and len(means) >= 3 and means == sorted(means)
    assert not example["look_up"](path, "AsKsQdJd", "9h7c3d")
