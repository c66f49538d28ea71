"""What a new process loads before its first answer."""

import pytest

import omaha_fast as of
from omaha_fast._compile.kernels import Kernel
from omaha_fast._ranges.notation import grammar

BATCH = "print(of.evaluate(*of.deal(30_000, seed=1))[:3].tolist())"
SCORES = "[1605, 2589, 3183]"


def test_cached_kernels_need_neither_the_compiler_nor_its_runtime(python):
    """This covers every kernel that is on disk, which after `warm-up` is all of them."""
    python(f"import omaha_fast as of; {BATCH}")
    code = f"""
import sys
import omaha_fast as of
{BATCH}
assert "numba.np.arrayobj" not in sys.modules

from llvmlite.binding import address_of_symbol
from numba.core.runtime import rtsys
from omaha_fast._compile.warming import _every_kernel

called = set()
for kernel in _every_kernel().values():
    if not kernel.could_be_cached():
        kernel.compile()
        (loaded,) = kernel._run.overloads.values()
        functions = loaded.library._get_module_for_linking().functions
        called |= {{function.name for function in functions if function.is_declaration}}
assert "numba_adapt_ndarray" in called
print([name for name in called if not name.startswith("llvm.") and not address_of_symbol(name)])
print(rtsys._init, "numba.np.linalg" in sys.modules)"""
    assert python(code).splitlines() == [SCORES, "[]", "False False"]


def test_kernels_and_users_code_compile_after_cached_code_has_run(python):
    python(f"import omaha_fast as of; {BATCH}")
    code = f"""
import omaha_fast as of
{BATCH}
from omaha_fast._compile.kernels import kernel
from omaha_fast._cards.indexes import next_subset
@kernel
def following(cards: int) -> int:
    return next_subset(cards, 0b1111)
print(following(0b0011))

import numba, numpy as np
print(numba.njit(lambda count: np.arange(count).sum())(5))
{BATCH}"""
    assert python(code).splitlines() == [SCORES, "5", "10", SCORES]


EQUITIES = """
from omaha_fast._equity.result import chances_by_field
for seed, (players, size, shown) in enumerate([(2, 4, 4), (3, 5, 4), (7, 6, 5), (9, 4, 4)] * 2):
    cards = np.random.default_rng(seed).permutation(np.arange(-4, 48 if players > 3 else 20) % 52)
    hands, board = cards[: players * size].reshape(players, size), cards[-shown:]
    result = of.equity(hands, board, hilo=seed > 3, rules="no-wheel" if seed % 3 else "standard")
    print(result.deals, [chances.tolist() for chances in chances_by_field(result).values()])
for board, options in [("Qs7s2h", {"dead": "9s"}), ("Qs7s2h3c", {"more_boards": ["4d5d6dTcJc"]})]:
    print(of.equity(["AsAhKsKh", "JdTd9c8c"], board, **options).equity.tolist())
"""
COMMAND = """
from omaha_fast._cli import main
main("equity As2sKsKh Ad4d9c8c --board Qs7d2h3c --hilo --json".split(), standalone_mode=False)
"""
HANDS = """
for hand in ["AsAhKsKh", "Jd Td 9c 8c 2c", [51, 3, 7, 10, 46, 45]]:
    print(of.starting_hand(hand), of.starting_hand(hand, hilo=True))
    for text in ["AA$ds,KK@50,JT@20", "RRxx!A2", "5%-30%", "AsAhKsKh@30,2c2d2h2s"]:
        print(of.in_range(text, hand))
    print(of.in_range("40%:(pair+@50,wrap),lowdraw@10", hand, "Qc9d6h"))
print(of.in_range("25%6h", "9s8s7h6h"))
"""


@pytest.mark.parametrize("code", [EQUITIES, COMMAND, HANDS], ids=["equity", "command", "hands"])
def test_small_answers_need_no_numba_and_equal_the_compiled_ones(python, capsys, monkeypatch, code):
    code = f"import numpy as np, omaha_fast as of\n{code}"
    plain = python(f"{code}\nimport sys; print('numba' in sys.modules)", PYTHONWARNINGS="error")
    of.deal(1)  # which loads numba
    for kernel in Kernel.every:
        monkeypatch.setattr(kernel, "_plain_cost", None)
    exec(code, {})
    assert plain == capsys.readouterr().out + "False"


@pytest.mark.parametrize(
    "call",
    [
        "of.equity(['AsAhKsKh', 'JdTd9c8c'], 'Qs7s2h3c').equity.tolist()",
        "of.in_range('RROO', 'AsAhKsKh2c3c')",
    ],
    ids=["equity", "in_range"],
)
def test_many_small_answers_move_over_to_compiled_code(python, call):
    code = f"""
import sys, omaha_fast as of
from omaha_fast._compile.kernels import Kernel
Kernel.plain_microseconds_left = 20_000
first = {call}
print("numba" in sys.modules, all({call} == first for _ in range(50)), "numba" in sys.modules)"""
    assert python(code) == "False True True"


def test_the_kept_parser_heals_and_follows_its_grammar(monkeypatch, tmp_path):
    def parsed(text="(aa$ds,15%)!kk@50"):
        return grammar.range_parser.__wrapped__().parse(text)

    monkeypatch.setattr(grammar, "FOLDER", tmp_path / "kept")
    expected = parsed()  # with nowhere to keep it
    grammar.FOLDER.mkdir()
    assert parsed() == expected
    (kept,) = grammar.FOLDER.iterdir()
    whole = kept.read_bytes()
    for damaged in [whole[:500], whole[:500] + bytes(9) + whole[509:]]:
        kept.write_bytes(damaged)
        assert parsed() == expected and kept.read_bytes() != damaged
    with monkeypatch.context() as patch:
        patch.setattr(grammar.lark.Lark, "__init__", None)  # so that it must be loaded
        assert parsed() == expected

    (other := tmp_path / "other.lark").write_text('union: "new"')
    monkeypatch.setattr(grammar, "GRAMMAR", other)
    assert parsed("new").children == []
