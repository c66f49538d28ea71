"""What a hand has on a board, as a player reads it: its class, its draws and the nuts."""
