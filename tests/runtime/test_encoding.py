import pytest

from omaha_fast._runtime.encoding import text_of

TEXTS = [
    "",
    "AA",
    "José",
    "A♠K♠Q♦2♣",
    "AA$ds,KK@50\r\n",
    "5♠6♠T♦\n" * 300,
    "hole,bet\nAsKsQd2c,€5\n",
    "AsKsQd2c\n" * 30_000 + "José 🙂\n",
]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize(
    "saved", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_back(text, saved):
    content = text.encode(saved, "ignore")
    assert text_of(content) == content.decode(saved)
