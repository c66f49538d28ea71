"""Exact equity, with the boards counted by class."""
