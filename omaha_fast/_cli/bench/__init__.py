"""Timing beside the peers, for `omaha-fast bench` and benchmarks/."""
