"""A solver's terminal nodes, in Python and for numba code. Start at terminal.py."""
