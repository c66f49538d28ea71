"""Exact equity of two wide ranges, by the sweep. Start at swept.py."""
