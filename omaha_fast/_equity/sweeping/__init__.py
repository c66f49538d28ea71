"""Exact equity of wide ranges, by sweeping each board in order of score."""
