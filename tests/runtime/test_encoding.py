import pytest

from omaha_fast._runtime.encoding import encoding_of

TEXTS = ["AA", "A♠K♠Q♦2♣", "AA$ds,KK@50\r\n", "5♠6♠T♦\n" * 300, "hole,bet\nAsKsQd2c,€5\n", "José"]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize(
    "saved", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_back(text, saved):
    content = text.encode(saved, "ignore")
    assert content.decode(encoding_of(content)).removeprefix("\ufeff") == content.decode(saved)
