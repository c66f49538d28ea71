"""The deck and the game: spelling, card sets, their indexes and their classes."""
