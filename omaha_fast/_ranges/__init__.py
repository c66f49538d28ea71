"""Ranges of hands: their notation, and the hands that it stands for."""
