"""What each release was asked to write, print and pickle. A later release adds to an earlier."""

from collections.abc import Callable
from dataclasses import dataclass

import omaha_fast as of


@dataclass(frozen=True)
class Questions:
    commands: list[str]
    inputs: dict[str, str]  # files that the commands read
    writing: dict[str, str]  # a file, and the command that writes it
    printing: dict[str, list[str]]  # a command, and the keys whose values are not promised
    parts: str  # a command that writes a folder of parts
    seeded: list[dict]  # arguments of `deal`
    objects: Callable[[], dict]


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
    "bare.txt": "AsKsQdJd,0.75\nAhKhQdJd\n",
    "monker.rng": "AA(2A)\n0.25;35.9\n(AT)(AT)\n1.0;410.2\n",
}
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


FIRST = Questions(
    commands=["hand", "eval", "deal", "equity", "range", "bench", "verify"],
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
        "range AsAhKs --list": [],
        "eval tables.csv --hole p1 --on-error keep -o out.csv": ["seconds", "notes"],
        "bench --deals 1000": ["name", "deals", "nanoseconds"],
        "verify": ["tables"],
    },
    parts="eval deals.csv deals.parquet --hilo -o parts/",
    seeded=[
        {"seed": 0},
        {"seed": 1, "hole_cards": 5, "board_cards": 3},
        {"seed": 2**70, "hole_cards": 6, "board_cards": 0},
        {"seed": 7, "players": 6, "board_cards": 4},
    ],
    objects=first_objects,
)

SECOND = Questions(
    commands=[*FIRST.commands, "warm-up"],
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
        "range AsAhKdQ --board 3c4h8sKs --versus 9c9hTdJ": [],
        **{f"range @{name} --list": [] for name in WEIGHTED},
    },
    parts=FIRST.parts,
    seeded=[
        {"seed": 3, "board": "Ts9s4d", "dead": "2c"},
        {"seed": 4, "ranges": ["AA", "15%", "*"]},
        {"seed": 5, "ranges": ["AsAhKsKh", "set+, wrap@40"], "board": "Ts9s4d"},
    ],
    objects=second_objects,
)

RELEASES = {"07c378b": FIRST, "4920775": SECOND}
