"""Group the hands on every flop into buckets of similar strength, for a bot to share a strategy.

Usage: python examples/bucketing.py OUTPUT.npy [FLOPS [BUCKETS]]

It needs Dask and scikit-learn. FLOPS is how many of the 1,755 flops to do, and is 10 by default.
The file has a byte for each index of `Indexer((3,))`: a bucket from 1 for the weakest hands up to
BUCKETS, or 0 on a flop that was not done. To use a cluster, make a Dask `Client` first.
"""

import sys

import dask
import numpy as np
from sklearn.cluster import KMeans

import omaha_fast as of

BINS = 30
SAMPLED_HANDS = 200  # from each flop, to find the buckets with
INDEXER = of.Indexer(rounds=(3,))


def main(output: str, flops: str = "10", buckets: str = "20") -> None:
    if not (1 <= int(flops) <= len(INDEXER.boards) and 1 <= int(buckets) <= SAMPLED_HANDS):
        sys.exit(f"FLOPS is from 1 to {len(INDEXER.boards)}, and BUCKETS from 1 to {SAMPLED_HANDS}")
    chosen = np.linspace(0, len(INDEXER.boards) - 1, int(flops), dtype=int).tolist()
    table = np.lib.format.open_memmap(output, "w+", np.uint8, (INDEXER.size,))

    # All flops' histograms would take 12 GB, so each is made twice instead of being kept.
    samples, weights = zip(*dask.compute(*map(dask.delayed(sample), chosen)), strict=True)
    model = KMeans(int(buckets), random_state=0)
    model.fit(np.concatenate(samples), sample_weight=np.concatenate(weights))
    found = dask.compute(*(dask.delayed(assign)(flop, model) for flop in chosen))
    for flop, its_buckets in zip(chosen, found, strict=True):
        table[indexes_on(flop)] = its_buckets
    table.flush()

    board = INDEXER.boards[chosen[len(chosen) // 2]]
    hands, _ = of.deal(5, dead=board, seed=1)
    for hand, bucket in zip(hands, look_up(output, hands, board), strict=True):
        cards = f"{of.format_cards(hand)} on {of.format_cards(board)}"
        print(f"{cards}: bucket {bucket:>3}, strength {of.hand_strength(hand, board):.3f}")


def look_up(path: str, hole: np.ndarray, board: np.ndarray) -> np.ndarray:
    """The stored bucket of each hand, whatever its suits and the order of its cards."""
    return np.load(path, mmap_mode="r")[INDEXER.index(hole, board)]


def sample(flop: int) -> tuple[np.ndarray, np.ndarray]:
    """Some hands' features, and the number of deals that each stands for."""
    indexes = indexes_on(flop)
    picked = np.random.default_rng(flop).choice(indexes, SAMPLED_HANDS, replace=False)
    return features(flop, picked), INDEXER.weight(picked) * len(indexes) / SAMPLED_HANDS


def assign(flop: int, model: KMeans) -> np.ndarray:
    """The bucket of each index on a flop."""
    weakest_first = np.argsort(-model.cluster_centers_.sum(axis=1))
    numbers = (1 + np.argsort(weakest_first)).astype(np.uint8)
    return numbers[model.predict(features(flop, indexes_on(flop)))]


def features(flop: int, indexes: np.ndarray) -> np.ndarray:
    """Cumulative histograms: unlike plain ones, they are close when strengths are close."""
    hands, _ = INDEXER.deal(indexes, threads=1)
    histogram = of.strength_table(INDEXER.boards[flop], hands, bins=BINS, threads=1).histogram
    return histogram.cumsum(axis=1, dtype=np.float32)


def indexes_on(flop: int) -> np.ndarray:
    return np.arange(INDEXER.offsets[flop], INDEXER.offsets[flop + 1])


if __name__ == "__main__":
    wants_help = {"-h", "--help"} & {*sys.argv} or not 2 <= len(sys.argv) <= 4
    print(__doc__) if wants_help else main(*sys.argv[1:])
