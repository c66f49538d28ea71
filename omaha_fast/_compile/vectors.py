"""Target-independent vectors.

A `@vectorised` function runs once, at compile time. Its loops unroll, and each operation on
`Lanes` emits one vector instruction, which LLVM lowers to whatever the processor has.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .llvm import I16, I32, I64, NARROW, NARROW_LANES, data_of, primitive

LANES = 32
HALF = LANES // 2


def _binary(emit: Callable[..., Any]) -> Callable[["Lanes", "Lanes | int"], "Lanes"]:
    def operation(left: "Lanes", right: "Lanes | int") -> "Lanes":
        return Lanes(left.build, emit(left.build, left.value, left.like(right).value))

    return operation


def _compare(symbol: str) -> Callable[["Lanes", "Lanes | int"], "Lanes"]:
    return _binary(lambda build, left, right: build.icmp_unsigned(symbol, left, right))


class Lanes:
    """One unsigned integer, or one truth value, for each of LANES deals."""

    def __init__(self, build: Any, value: Any) -> None:
        self.build, self.value = build, value

    __add__ = _binary(ir.IRBuilder.add)
    __mul__ = _binary(ir.IRBuilder.mul)
    __lshift__ = _binary(ir.IRBuilder.shl)
    __rshift__ = _binary(ir.IRBuilder.lshr)
    __and__ = _binary(ir.IRBuilder.and_)
    __or__ = _binary(ir.IRBuilder.or_)
    __lt__ = _compare("<")
    __ge__ = _compare(">=")
    equals = _compare("==")

    def like(self, other: "Lanes | int") -> "Lanes":
        """`other` as lanes of this width."""
        if isinstance(other, Lanes):
            return other
        return Lanes(self.build, ir.Constant(self.value.type, [other] * LANES))

    def where(self, condition: "Lanes", otherwise: "Lanes | int") -> "Lanes":
        chosen = self.build.select(condition.value, self.value, self.like(otherwise).value)
        return Lanes(self.build, chosen)

    def lesser(self, other: "Lanes") -> "Lanes":
        return self.where(self < other, other)

    def resized(self, bits: int) -> "Lanes":
        resize = self.build.zext if bits > self.value.type.element.width else self.build.trunc
        return Lanes(self.build, resize(self.value, ir.VectorType(ir.IntType(bits), LANES)))

    def bits(self) -> Any:
        """Truths as one integer, the first lane in its lowest bit."""
        return self.build.bitcast(self.value, ir.IntType(LANES))

    def picked(self, places: Sequence[int], following: "Lanes | None" = None) -> "Lanes":
        """The lanes at these places, counting on into `following`."""
        order = ir.Constant(ir.VectorType(I32, len(places)), list(places))
        second = (following or self).value
        return Lanes(self.build, self.build.shuffle_vector(self.value, second, order))


def _riffle(vectors: list[Lanes], first: int, second: int) -> Lanes:
    """Interleave two eight-byte pieces, of which a half holds two, in both halves at once."""
    starts = (first % 2 * 8, LANES + second % 2 * 8)
    places = [half + start + byte for half in (0, HALF) for byte in range(8) for start in starts]
    return vectors[first // 2].picked(places, vectors[second // 2])


class Memory:
    """The memory from the first element of an array on. Nothing checks its bounds."""

    def __init__(self, build: Any, pointer: Any) -> None:
        self.build, self.pointer = build, pointer

    def _at(self, offset: int, kind: Any) -> Any:
        return self.build.bitcast(self.build.gep(self.pointer, [I64(offset)]), kind.as_pointer())

    def after(self, elements: Any) -> "Memory":
        """The memory from an offset on that is known only at run time."""
        return Memory(self.build, self.build.gep(self.pointer, [elements]))

    def number(self, offset: int, kind: Any) -> Any:
        """The unsigned integer of this kind at `offset`, in 64 bits."""
        return self.build.zext(self.build.load(self._at(offset, kind), align=1), I64)

    def _bytes(self, offset: int, length: int) -> Lanes:
        kind = ir.VectorType(ir.IntType(8), length)
        return Lanes(self.build, self.build.load(self._at(offset, kind), align=1))

    def columns(self, width: int) -> list[Lanes]:
        """The columns of LANES rows of `width` bytes."""
        # Moving bytes between the halves of a vector is slow, so each half takes HALF whole rows.
        vectors = [
            self._bytes(HALF * part, HALF).picked(
                range(LANES), self._bytes(HALF * (width + part), HALF)
            )
            for part in range(width)
        ]
        # A perfect riffle doubles a byte's position, modulo their number less one, and four of
        # them turn HALF rows into columns.
        for _ in range(4):
            vectors = [_riffle(vectors, piece, piece + width) for piece in range(width)]
        return vectors

    def repeated(self, width: int) -> list[Lanes]:
        """The columns of one row of `width` bytes, repeated LANES times."""
        return [self._bytes(column, 1).picked([0] * LANES) for column in range(width)]

    def store(self, lanes: Lanes, offset: int = 0) -> None:
        self.build.store(lanes.value, self._at(offset, lanes.value.type), align=1)

    def store_bits(self, truths: Lanes) -> None:
        bits = truths.bits()
        self.build.store(bits, self._at(0, bits.type), align=1)


def vectorised(settings: Any) -> Callable[[Callable[..., Lanes | None]], Callable[..., int]]:
    """Let kernels call a `function(settings, *memories)`; truths that it returns become bits.

    A kernel passes the fields of the named tuple `settings` as constants, then arrays.
    """
    fields = len(settings._fields)

    def decorate(function: Callable[..., Lanes | None]) -> Callable[..., int]:
        def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
            kinds, values = signature.args[0], cgutils.unpack_tuple(build, args[0])
            constants = settings(*(kind.literal_value for kind in kinds[:fields]))
            arrays = zip(kinds[fields:], values[fields:], strict=True)
            memories = [Memory(build, data_of(context, build, *array)) for array in arrays]
            truths = function(constants, *memories)
            return I64(0) if truths is None else build.zext(truths.bits(), I64)

        def define(typing: Any, *kinds: Any) -> Any:
            if not all(isinstance(kind, types.Literal) for kind in kinds[:fields]):
                return None
            return types.int64(types.StarArgTuple.from_types(kinds)), emit

        return primitive(define)

    return decorate


@primitive
def least_cells(
    typing: Any, table: Any, rows: Any, columns: Any, stride: Any, cells: Any, out: Any
) -> Any:
    """For each `deal` below NARROW_LANES, set `out[deal]` to the least, over the constant number of
    `cells`, of `table[rows[deal], columns[cell * stride + deal]]`."""
    if not isinstance(cells, types.IntegerLiteral):
        return None

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        values, numbers, places, results = (
            Memory(build, data_of(context, build, signature.args[at], args[at]))
            for at in (0, 1, 2, 5)
        )
        found = [NARROW(None)] * cells.literal_value
        # Loads are the limit, so one brings the columns of four deals. More would run out of
        # registers for their rows.
        for first in range(0, NARROW_LANES, 4):
            starts = [
                build.mul(numbers.number(first + deal, I16), I64(table.shape[1]))
                for deal in range(4)
            ]
            table_rows = list(map(values.after, starts))
            for cell in range(len(found)):
                word = places.after(build.mul(args[3], I64(cell))).number(first, I32)
                for deal, row in enumerate(table_rows):
                    column = build.and_(build.lshr(word, I64(8 * deal)), I64(0xFF))
                    score = build.load(row.after(column).pointer)
                    found[cell] = build.insert_element(found[cell], score, I32(first + deal))
        results.store(reduce(Lanes.lesser, (Lanes(build, vector) for vector in found)))

    return types.void(table, rows, columns, types.int64, cells, out), emit
