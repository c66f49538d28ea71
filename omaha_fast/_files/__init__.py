"""Score files of hands: read them in blocks, add the results, and write them whole."""
