"""Made-up PokerStars hands among 2,000 names. About one in ten is an all-in that is valued."""

import re

import pytest
from build_sample_hands import FIRST_ID, session

import omaha_fast as of

DISTINCT = 10_000  # longer files repeat them under new ids; the readers' caches hold far fewer
STEMS = ("rk", "Blue Fin ", "x_X_", "Qq.", "player")


@pytest.fixture(scope="module")
def played():
    """The text of the distinct hands, and the sum of all their nets in cents."""
    names = [f"{stem}{number}" for stem in STEMS for number in range(400)]
    texts, nets = zip(*session(DISTINCT, 1, (25, 50, 100), names), strict=True)
    return "\n\n".join(texts) + "\n\n", sum(sum(hand.values()) for hand in nets)


@pytest.fixture(scope="module")
def hand_file(played, tmp_path_factory):
    folder = tmp_path_factory.mktemp("histories")

    def make(hands):
        path = folder / f"{hands}.txt"
        if not path.exists():
            with path.open("w", encoding="utf-8") as file:
                for copy in range(hands // DISTINCT):
                    file.write(played[0].replace(f"#{FIRST_ID}"[:5], f"#{1000 + copy}"))
        return path

    yield make
    for path in folder.iterdir():
        path.unlink()


@pytest.fixture
def is_whole(played, hand_file):
    of.read_histories(hand_file(DISTINCT))  # compiles, if need be

    def is_whole(found, hands):
        cents = round(100 * found.seats["net"].to_numpy().sum())
        return len(found.hands) == hands and cents == played[1] * (hands // DISTINCT)

    return is_whole


def test_against_matching_each_line(race, hand_file, is_whole):
    path, match = hand_file(100_000), re.compile(r"(.+?): (\w+)").match
    race(
        "histories",
        "100,000 PokerStars hands, with all-in values",
        lambda: of.read_histories(path),
        lambda: [match(line) for line in path.read_text(encoding="utf-8").splitlines()],
        against="matching one pattern to each line",
        agree=lambda found, matches: is_whole(found, 100_000) and any(matches),
        rounds=3,
        warm=False,
    )


def test_against_the_release(race, release, hand_file, is_whole):
    path, hands = hand_file(2 * DISTINCT), 2 * DISTINCT
    release.read_histories(hand_file(DISTINCT))

    def agree(new, old):
        put_in = new.actions["amount"].to_numpy().sum() - old.seats["put_in"].to_numpy().sum()
        is_same = all(new.seats[name] == old.seats[name] for name in ("net", "expected_net"))
        return is_whole(new, hands) and is_same and abs(put_in) < 0.005

    race(
        "histories",
        f"{hands:,} PokerStars hands, with `actions`",
        lambda: of.read_histories(path),
        lambda: release.read_histories(path),
        against="the release, without",
        agree=agree,
        rounds=12,
        warm=False,
    )


def test_two_workers(race, hand_file, is_whole):
    path = hand_file(100_000)
    race(
        "histories",
        "the same on two workers, with their start",
        lambda: of.read_histories(path, workers=2),
        lambda: of.read_histories(path),
        against="one worker",
        agree=lambda two, one: is_whole(two, 100_000) and two.seats == one.seats,
        rounds=3,
        warm=False,
    )


def test_a_million_hands(benchmark, record, fresh_python, hand_file, is_whole):
    code = f"""
import time
import omaha_fast as of
started = time.perf_counter()
found = of.read_histories("{hand_file(1_000_000)}", progress=True)
seconds = time.perf_counter() - started
assert len(found.hands) == 1_000_000 == found.report().rows[0].hands < len(found.actions)
print(seconds, status("VmHWM"))
"""
    seconds, peak = map(float, benchmark.pedantic(fresh_python, [code]).split()[-2:])
    name = f"peak memory, reading and reporting a million hands (in {seconds:.0f} s)"
    record("limits", name=name, megabytes=peak)


def test_growth(race, hand_file, is_whole):
    small, large = hand_file(DISTINCT), hand_file(10 * DISTINCT)
    race(
        "histories",
        "100,000 hands",
        lambda: of.read_histories(large),
        lambda: of.read_histories(small),
        against="ten times 10,000 hands",
        agree=lambda many, few: is_whole(many, 10 * DISTINCT) and is_whole(few, DISTINCT),
        scale=10,
        rounds=1,
        warm=False,
    )
