"""Equity on every flop."""
