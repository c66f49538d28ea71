"""What each release was asked to write, print and pickle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import omaha_fast as of


@dataclass(frozen=True)
class Questions:
    inputs: dict[str, str]  # files that the commands read
    writing: dict[str, str]  # a file, and the command that writes it
    printing: dict[str, list[str]]  # a command, and the keys whose values are not promised
    seeded: list[dict]  # arguments of `deal`
    objects: Callable[[], dict]  # to pickle; each name begins with its class
    tables: dict[str, str] = field(default_factory=dict)  # as `writing`, but they may gain columns


TABLES = """\
id,note,p1,p2,board
1,=1+1,As2sKdKh,Ad2d9c9h,3c4h8sKsQc
2,"Zoë, ""Z"" for short",AsKsQd2c,,5s6sTd
3,,AsAsQd2c,9h9d3c4c,5s6sTdJd
"""
BETS = """\
p1,p2,p3,b1,b2,b3,board,second
KsTs3c3d,QsQh4c4d,AsAh5c5d,1.00,3.00,3.00,2c7d9hJsQd,
KsTs3c3d,KhTh6c6d,,12.50,12.50,0.25,2c7d9hJsQd,
5dQsQc7d,KdKhAdKs,,50,50,,2d5cQhJs3h,2d5cQhJsTc
"""
WEIGHTED = {
    "weighted.csv": "hand;weight\nAsKsQdJd;7,5\nAhKhQdJd;100%\n",
    "bare.txt": "AsKsQdJd,0.75\nAhKhQdJd,1\n",  # with the upgrade step: the last weight is added
    "monker.rng": "AA(2A)\n0.25;35.9\n(AT)(AT)\n1.0;410.2\n",
}
HISTORIES = {
    "hands.txt": Path(__file__).with_name("hands.txt").read_text(),
    "no-id.phh": """\
variant = "PO"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 100]
finishing_stacks = [105.5, 94]
players = ["North", "Zoë"]
actions = ["d dh p1 ????????", "d dh p2 AcKcQdJd", "p2 cbr 6", "p1 cc", "d db 2c7d9h",
  "p1 cbr 10", "p2 f"]
""",
}
# Text that 84c3a8b gave a meaning, and that has two. Its pickles keep their hands.
AMBIGUOUS_TEXTS = [
    *("AAds", "JT9ss", "AKs", "AKQJs", "ATs+", "AKo", "AT+", "QQr", "QQxxr", "BTN", "AsAhxx"),
    *("X X X X", "AA$rb", "AA:25", "(79TK)", "AA:(1%-100%)", "1%,2%-3%", "AA@0.5"),
]
AMBIGUOUS_TEXTS_OF_FIVE = ["AsAhKd$ss", "AsAhKd$op", "AAKKds"]
AMBIGUOUS_FILES = {
    "some-weights.txt": "AsKsQdJd,0.75\nAhKhQdJd\n",
    "over-one.txt": "AsKsQdJd,0.75\nAhKhQdJd,1.0000001\n",
    "no-weights.csv": "hand,ev\nAsKsQdJd,12.5\nAhKhQdJd,-3\n",
    "titled.csv": "AA\nhand,weight\nAsKsQdJd,0.5\n",
    "text.txt": "AAds\nKK@0.5\n",
}
PARTS = "eval deals.csv deals.parquet --hilo -o parts/"
FORMATS = ["csv", "tsv", "jsonl", "parquet", "npy", "csv.gz", "jsonl.zst"]
SEATS = "--hole p1 --hole p2 --hilo --describe --equity --on-error keep"
PAID = "--hole p1 --hole p2 --hole p3 --bet b1 --bet b2 --bet b3 --chip 0.25"
HANDS, TURN = ["As2sKdKh", "Ad2d9c9h"], "3c4h8sKs"


def first_objects():
    return {
        "Range": of.Range("AsAhKsQ@25, 2c2d2hA, 7s6s5h4h@0.5"),
        "Range of five": of.Range("AsAhKsKhQ@50", hole_cards=5),
        "Equity": of.equity(HANDS, TURN),
        "Equity in hi-lo": of.equity(HANDS, TURN, hilo=True),
        "HandEquities": of.equity_by_hand(["AsAhKdQ", "9c9hTdJ"], TURN + "2d")[0],
        "Showdown": of.showdown(HANDS, TURN, hilo=True),
        "StartingHand": of.starting_hand("AsAhKsKh"),
        "FileSummary": of.evaluate_file("deals.csv", "out.csv"),
        "Category": of.category(1600),
        "CardError": of.CardError("As is there twice", (1, 2)),
        "RangeError": of.RangeError("no such rank", 3),
        "FileError": of.FileError("a.csv: no such file", "a.csv"),
        "TableError": of.TableError("a table is missing"),
    }


def second_objects():
    listed = ["AsAhKdQd", "9c9hTdJd", "2c2d5h6h"]
    return first_objects() | {
        "Range of weights": of.Range.from_weights([3, 4, 0.001], listed),
        "Range of two": of.Range("AsAhKsQ@25") | of.Range("2c2d2hA"),
        "Range of a file": of.Range.from_file("weighted.csv"),
        "Terminal": of.Terminal(TURN, listed, dead="2s", hilo=True),
        "Terminal of all hands": of.Terminal(TURN + "2d", rules="no-wheel"),
        "Breakdown": of.breakdown("AsAhKdQ", TURN),
        "Breakdown with a rival": of.breakdown("AsAhKdQ", TURN, versus="9c9hTdJ"),
        "Draws": of.draws("QsJs8d7c", "Ts9s4d"),
        "Draws of a batch": of.draws(["QsJs8d7c", "AsAh2c3c"], "Ts9s4d"),
        "MadeHand": of.made_hand("QsQh8d7c", "Ts9s4d"),
        "Showdown on two boards": of.showdown(HANDS, TURN + "Qc", more_boards=[TURN + "5c"]),
        "RangeWarning": of.RangeWarning("read as rank variables"),
    }


def third_objects():
    ambiguous, weighted = of.Range("AAds"), of.Range("AsAhKd@0.5")
    players, river = [weighted, "9c9hTdJs"], TURN + "2d"
    return second_objects() | {
        **{f"Range {text}": of.Range(text) for text in AMBIGUOUS_TEXTS},
        **{f"Range {text}": of.Range(text, hole_cards=5) for text in AMBIGUOUS_TEXTS_OF_FIVE},
        **{f"Range {name}": of.Range.from_file(name) for name in [*AMBIGUOUS_FILES, "monker.rng"]},
        "Range in the high order": of.Range("1%"),
        "Range in the hi-lo order": of.Range("1%", hilo=True),
        "Range on a board": of.Range("AA:(nfd,tp)", board=TURN),
        "Range of ambiguous ones": ambiguous - of.Range("AKs"),
        "Equity of ambiguous ranges": of.equity([ambiguous, "9c9hTdJs"], river),
        "Equity of a file": of.equity([of.Range.from_file("text.txt"), "9c9hTdJs"], river),
        "Equity sampled": of.equity(HANDS, method="sample", trials=100, seed=1, names=["A", "B"]),
        "HandEquities of an ambiguous range": of.equity_by_hand(players, river)[0],
        "Breakdown of ambiguous ranges": of.breakdown(weighted, TURN, versus=of.Range("QQJTs")),
        "FlopEquities": of.equity_by_flop(players, flops=["Qs7d2h", "9d8d3c"]),
        "StrengthTable": of.strength_table(TURN, HANDS, bins=3),
        "Terminal of an ambiguous range": of.Terminal(river, ambiguous),
        "Indexer": of.Indexer(),
        "Indexer of five cards": of.Indexer((3, 1), hole_cards=5),
        "Histories": of.read_histories(list(HISTORIES)),
        "Report": of.read_histories("hands.txt").report(),
        "InputWarning": of.InputWarning("read as one hand"),
    }


FIRST = Questions(
    inputs={"tables.csv": TABLES},
    writing={
        **{f"deals.{kind}": "deal 5 --seed 1" for kind in FORMATS},
        "flops.npy": "deal 5 --seed 1 --hole-cards 5 --board-cards 3",
        **{f"scored.{kind}": f"eval tables.csv {SEATS}" for kind in FORMATS},
        **{f"from-{kind}.csv": f"eval deals.{kind} --hilo" for kind in FORMATS},
        "from-flops.csv": "eval flops.npy --rules no-wheel",
    },
    printing={
        "hand As2sKdKh Ad2d9c9h --board 3c4h8sKsQc --hilo": [],
        "equity AsAh2s3h KdKcQdJc --board 4s5sKh7d --hilo --outs": [],
        "range AsAhKs --list": ["examples"],
        "eval tables.csv --hole p1 --on-error keep -o out.csv": ["seconds", "notes"],
        "bench --deals 1000": ["name", "deals", "nanoseconds"],
        "verify": ["tables"],
    },
    seeded=[
        {"seed": 0},
        {"seed": 1, "hole_cards": 5, "board_cards": 3},
        {"seed": 2**70, "hole_cards": 6, "board_cards": 0},
        {"seed": 7, "players": 6, "board_cards": 4},
    ],
    objects=first_objects,
)

SECOND = Questions(
    inputs={"bets.csv": BETS, **WEIGHTED},
    writing={
        **{f"deals.{kind}": "deal 5 --seed 1" for kind in ("csv", "parquet")},
        **{f"paid.{kind}": f"eval bets.csv {PAID} --board-2 second" for kind in FORMATS[:5]},
        "expected.csv": f"eval bets.csv {PAID} --equity",
        "spreadsheet.csv": f"eval bets.csv {PAID} --for-spreadsheet",
        "from-paid.csv": "eval paid.parquet --hole p1",
    },
    printing={
        "hand KsTs3c3d KhTh6c6d - --board 2c7d9hJsQd --bets 12.50,12.50,0.25 --chip 0.25": [],
        "hand QsJs8d7c --board Ts9s4d --name Ann": [],
        "equity AsAhKsKh JdTd9c8c --board Qs7d2h --board-2 9d8d3c --bets 100,100": [],
        "range AsAhKdQ --board 3c4h8sKs --versus 9c9hTdJ": ["examples"],
        **{f"range @{name} --list": ["examples"] for name in WEIGHTED},
    },
    seeded=[
        {"seed": 3, "board": "Ts9s4d", "dead": "2c"},
        {"seed": 4, "ranges": ["AA", "15%", "*"]},
        {"seed": 5, "ranges": ["AsAhKsKh", "set+, wrap@40"], "board": "Ts9s4d"},
    ],
    objects=second_objects,
)

THIRD = Questions(
    inputs={
        "pots.csv": "p1,p2,board,b1,b2,ante\nKsTs3c3d,QsQh4c4d,2c7d9hJsQd,$12,$15,$2\n",
        "flops.txt": "Qs7d2h\n9h8d3c\n",
        **WEIGHTED,
        **AMBIGUOUS_FILES,
        **HISTORIES,
    },
    writing={
        **{f"deals.{kind}": "deal 5 --seed 1" for kind in ("csv", "parquet")},
        "dead-money.csv": "eval pots.csv --hole p1 --hole p2 --bet b1 --bet b2 --pot ante",
        **{f"from-seats-{kind}.csv": f"eval seats.{kind} --on-error keep" for kind in FORMATS[:4]},
    },
    tables={
        **{f"seats.{kind}": "history hands.txt no-id.phh" for kind in FORMATS[:4]},
        "seats-for-spreadsheet.csv": "history hands.txt --for-spreadsheet",
        **{f"flops.{kind}": "flops AsAhKsKh JdTd9c8c --flops flops.txt" for kind in FORMATS[:5]},
    },
    printing={
        "history hands.txt --all-ins": [],
        "flops AsAhKsKh JdTd9c8c --flops flops.txt": [],
        "range AsAhKdQ --board 3c4h8sKs --versus 9c9hTdJ": ["examples"],
    },
    seeded=[
        {"seed": 6, "ranges": ["10%", "AsAh"], "hilo": True},
        {"seed": 8, "ranges": ["AA$ds", "KK@50,QQ"], "hole_cards": 5, "dead": "2c"},
    ],
    objects=third_objects,
)

RELEASES = {"07c378b": FIRST, "4920775": SECOND, "84c3a8b": THIRD}
LATEST = "84c3a8b"
