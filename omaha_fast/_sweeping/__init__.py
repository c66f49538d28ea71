"""Wide ranges against each other, with no loop over pairs of hands. Start at sweep.py."""
