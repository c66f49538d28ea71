"""Scores: the checked calls, and the kernels behind them."""
