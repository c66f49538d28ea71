"""Small files that several tests share."""

import csv
import io
from pathlib import Path

import omaha_fast as of

DEALS = [("AsKsQd2c", "5s6sTdJdQc"), ("As2sKdKh", "3c4d5hJs"), ("9h9d3c4c", "9s9c2d")]
SCORES = [str(of.evaluate(*deal)) for deal in DEALS]
CLEAN = "note,hole,board\n" + "".join(
    f"é{n},{hole},{board}\n" for n, (hole, board) in enumerate(DEALS)
)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


SEATS = "p1,p2,p3,board\nAs2sKdKh,,Ad2d9c9h,3c4h8sKsQc\n,9h9d3c4c5c,,9s9c2d\n"
SEAT_FLAGS = ["--hole", "p1", "--hole", "p2", "--hole", "p3"]


def write_clean(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(CLEAN.encode())
