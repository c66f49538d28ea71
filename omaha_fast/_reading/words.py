"""Players' words for what a hand has on a board. Bit i of a mask stands for WORDS[i]."""

MADE_WORDS = (
    "straightflush", "quads", "fullhouse", "flush", "straight", "set", "trips", "twopair",
    "overpair", "toppair", "pair", "nothing",
)  # fmt: skip
STRAIGHT_DRAWS = ("wrap", "oesd", "gutshot")
WORDS = (*MADE_WORDS, *STRAIGHT_DRAWS, "nfd", "fd", "nuts")

MASKS = {word: 1 << place for place, word in enumerate(WORDS)}
MASKS |= {
    f"{word}+": sum(MASKS[better] for better in ladder[: place + 1])
    for ladder in (MADE_WORDS, STRAIGHT_DRAWS)
    for place, word in enumerate(ladder)
}
