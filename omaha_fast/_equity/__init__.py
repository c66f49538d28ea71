"""Equity: exact by counting or sweeping, or sampled. docs/equity.md explains the methods."""
