"""Equity in parts: by hand, by word and by flop, with their tables and pictures."""
