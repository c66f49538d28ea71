"""Vectors for any processor.

A `@vectorised` or `@lanewise` function runs once, at compile time. Its loops unroll, and each
operation on `Lanes` emits one vector instruction, which LLVM lowers to whatever the processor has.
"""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from .helpers import Primitive

LANES = 32
CACHE_LINE = 64  # bytes
PIECE = 16  # bytes; a wider vector is several pieces, and moving bytes between them is slow

# The instruction that looks bytes up in a table of 16, by a processor's feature, widest first.
BYTE_SHUFFLES = {
    "avx512bw": (64, "llvm.x86.avx512.pshuf.b.512"),
    "avx2": (32, "llvm.x86.avx2.pshuf.b"),
    "ssse3": (16, "llvm.x86.ssse3.pshuf.b.128"),
    "aarch64": (16, "llvm.aarch64.neon.tbl1.v16i8"),
}


def vectorised(settings: Any = None) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Let kernels call a function of `Memory` and `Lanes`; truths that it returns become bits.

    A kernel passes the fields of the named tuple `settings` as constants, then arrays and numbers.
    """
    return lambda function: _emitted("once", function, settings)


def lanewise(function: Callable[..., Any]) -> Callable[..., int]:
    """Let kernels call `function(length, *arguments)`, for one step each LANES of the length.

    The arrays advance together, and the last step runs past the length. What the steps return is
    added up, in 32 bits.
    """
    return _emitted("in_a_loop", function)


@cache
def byte_shuffle() -> tuple[int, str | None]:
    """The bytes in a vector of the processor, and its shuffle, if any."""
    shuffles = (found for name, found in BYTE_SHUFFLES.items() if name in features())
    return next(shuffles, (PIECE, None))


@cache
def features() -> frozenset[str]:
    """Those of the processor that numba compiles for, by LLVM's names."""
    from numba.core.registry import cpu_target

    triple, _, listed = cpu_target.target_context.codegen().magic_tuple()
    if triple.startswith(("aarch64", "arm64")):
        return frozenset({"aarch64"})
    return frozenset(feature[1:] for feature in listed.split(",") if feature.startswith("+"))


def _emitted(how: str, function: Callable[..., Any], *settings: Any) -> Callable[..., int]:
    made = Primitive(function)
    made.definition = lambda llvm: getattr(llvm, how)(function, *settings)
    return made


@cache
def _type(name: str, *arguments: Any) -> Any:
    return getattr(import_module("llvmlite.ir"), name)(*arguments)


def _integer(bits: int) -> Any:
    return _type("IntType", bits)


def _vector(element: Any, count: int | None) -> Any:
    return _type("VectorType", element, count) if count else element


@cache  # llvmlite is slow to make the same constant over and over
def _constant(kind: Any, values: int | tuple[int, ...]) -> Any:
    if isinstance(values, int) and not hasattr(kind, "count"):
        return kind(values)
    return kind([values] * kind.count if isinstance(values, int) else list(values))


def _call(build: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = _type("FunctionType", result, tuple(argument.type for argument in arguments))
    return build.call(build.module.declare_intrinsic(name, fnty=kind), arguments)


def _binary(instruction: str, *leading: str) -> Callable[["Lanes", "Lanes | int"], "Lanes"]:
    def operation(left: "Lanes", right: "Lanes | int") -> "Lanes":
        emit = getattr(left.build, instruction)
        return Lanes(left.build, emit(*leading, left.value, left.like(right).value))

    return operation


class Lanes:
    """Unsigned integers or truths, one for each of several deals; or a single run-time number."""

    def __init__(self, build: Any, value: Any) -> None:
        self.build, self.value = build, value
        self.count: int | None = getattr(value.type, "count", None)
        self.element = value.type.element if self.count else value.type

    __add__ = _binary("add")
    __sub__ = _binary("sub")
    __mul__ = _binary("mul")
    __lshift__ = _binary("shl")
    __rshift__ = _binary("lshr")
    __and__ = _binary("and_")
    __or__ = _binary("or_")
    __xor__ = _binary("xor")
    __lt__ = _binary("icmp_unsigned", "<")
    __ge__ = _binary("icmp_unsigned", ">=")
    equals = _binary("icmp_unsigned", "==")
    # For numbers whose top bit is clear. Before AVX-512, x86 has only signed comparisons.
    below = _binary("icmp_signed", "<")
    above = _binary("icmp_signed", ">")

    def __invert__(self) -> "Lanes":
        return self ^ self.like(-1)

    def like(self, other: "Lanes | int") -> "Lanes":
        """`other` in as many lanes as these; a number also gets their width."""
        if not isinstance(other, Lanes):
            return Lanes(self.build, _constant(self.value.type, int(other)))
        if other.count or not self.count:
            return other
        number = other.resized(self.element.width).value
        first = self.build.insert_element(self.like(0).value, number, _integer(32)(0))
        return Lanes(self.build, first).picked([0] * self.count)

    def where(self, condition: "Lanes", otherwise: "Lanes | int") -> "Lanes":
        chosen = self.build.select(condition.value, self.value, self.like(otherwise).value)
        return Lanes(self.build, chosen)

    def lesser(self, other: "Lanes") -> "Lanes":
        return self.where(self < other, other)

    def greater(self, other: "Lanes") -> "Lanes":
        return other.where(self < other, self)

    def looked_up(self, table: Sequence[int]) -> "Lanes":
        """For bytes, their entries in a table of up to 16 bytes.

        An index past the table's end gives 0 or any of its entries, depending on the processor.
        """
        width, shuffle = byte_shuffle()
        if shuffle and self.count == width:
            piece = (*table, *[0] * (PIECE - len(table)))
            entries = _constant(self.value.type, piece * (width // PIECE))
            return Lanes(self.build, _call(self.build, shuffle, entries.type, entries, self.value))
        found = self.like(0)
        for index, entry in enumerate(table):
            if entry:
                found |= self.like(entry).where(self.equals(index), 0)
        return found

    def resized(self, bits: int) -> "Lanes":
        resize = self.build.zext if bits > self.element.width else self.build.trunc
        return Lanes(self.build, resize(self.value, _vector(_integer(bits), self.count)))

    def with_high_byte(self, high: "Lanes") -> "Lanes":
        """For bytes, the 16-bit numbers of which they are the low half."""
        half = self.value.type.count // 2
        front, back = (
            Lanes(self.build, self.build.bitcast(riffled.value, _vector(_integer(16), half)))
            for riffled in (_riffle([self, high], 0, 2), _riffle([self, high], 1, 3))
        )
        # Each has eight numbers from every piece.
        starts = [piece + side for piece in range(0, half, 8) for side in (0, half)]
        return front.picked([start + number for start in starts for number in range(8)], back)

    def as_floats(self) -> "Lanes":
        """Read as signed, and made float64, which can only be stored or added to memory."""
        return Lanes(
            self.build, self.build.sitofp(self.value, _vector(_type("DoubleType"), self.count))
        )

    def popcount(self) -> "Lanes":
        return self._intrinsic("ctpop", self.value.type)

    def leading_zeros(self) -> "Lanes":
        zero_is_undefined = _integer(1)(0)
        return self._intrinsic("ctlz", self.value.type, zero_is_undefined)

    def reduced(self, operation: str) -> "Lanes":
        """One number from all the lanes, by LLVM's "add" or "umin"."""
        return self._intrinsic(f"vector.reduce.{operation}", self.element)

    def _intrinsic(self, name: str, result: Any, *settings: Any) -> "Lanes":
        name = f"llvm.{name}.v{self.count}i{self.element.width}"
        return Lanes(self.build, _call(self.build, name, result, self.value, *settings))

    def bits(self) -> Any:
        """Truths as one integer, the first lane in its lowest bit."""
        return self.build.bitcast(self.value, _integer(self.count or 1))

    def picked(self, places: Sequence[int], following: "Lanes | None" = None) -> "Lanes":
        """The lanes at these places, counting on into `following`."""
        order = _constant(_vector(_integer(32), len(places)), tuple(places))
        second = (following or self).value
        return Lanes(self.build, self.build.shuffle_vector(self.value, second, order))

    def beside(self, *others: "Lanes") -> "Lanes":
        """This single number and others, as the lanes of one vector."""
        vector = _vector(self.element, 1 + len(others))(None)
        for place, number in enumerate((self, *others)):
            vector = self.build.insert_element(vector, number.value, _integer(32)(place))
        return Lanes(self.build, vector)


class Memory:
    """The memory from the first element of an array on. Nothing checks its bounds."""

    def __init__(self, build: Any, pointer: Any, element: Any) -> None:
        self.build, self.pointer, self.element = build, pointer, element

    def _to(self, kind: Any) -> Any:
        """The pointer, for an access of this type. Only older llvmlite's pointers name a type."""
        if self.pointer.type.is_opaque:
            return self.pointer
        return self.build.bitcast(self.pointer, _type("PointerType", kind))

    def after(self, elements: Lanes | int) -> "Memory":
        steps = (
            elements.resized(64).value if isinstance(elements, Lanes) else _integer(64)(elements)
        )
        moved = self.build.gep(self._to(self.element), [steps], source_etype=self.element)
        return Memory(self.build, moved, self.element)

    def load(self, count: int | None = LANES, bits: int | None = None) -> Lanes:
        """`count` elements, or one as a number for None; `bits` reads them at another width."""
        kind = _vector(_integer(bits) if bits else self.element, count)
        return Lanes(self.build, self.build.load(self._to(kind), align=1, typ=kind))

    def load_where(self, truths: Lanes) -> Lanes:
        """0 in the other lanes, whose memory need not exist."""
        kind, alignment = _vector(self.element, truths.count), _integer(32)(1)
        name = f"llvm.masked.load.v{truths.count}i{self.element.width}.p0"
        arguments = self._to(kind), alignment, truths.value, kind(None)
        return Lanes(self.build, _call(self.build, name, kind, *arguments))

    def __getitem__(self, index: Lanes | int) -> Lanes:
        return self.after(index).load(None)

    def columns(self, width: int, rows: int = LANES) -> list[Lanes]:
        """The columns of 16, 32 or 64 rows of `width` bytes."""
        if "avx512vbmi" in features():  # it moves bytes between pieces as quickly as within them
            whole = self.load(rows * width)
            return [whole.picked(range(column, rows * width, width)) for column in range(width)]
        # Each piece of the vectors takes 16 whole rows, so that no byte has to leave its piece.
        starts = range(0, rows * width, PIECE * width)
        vectors = [
            _joined([self.after(start + PIECE * part).load(PIECE) for start in starts])
            for part in range(width)
        ]
        # A perfect riffle doubles a byte's position, modulo their number less one, and four of
        # them turn 16 rows into columns.
        for _ in range(4):
            vectors = [_riffle(vectors, half, half + width) for half in range(width)]
        return vectors

    def repeated(self, width: int, rows: int = LANES) -> list[Lanes]:
        """The columns of one row of `width` bytes, repeated `rows` times."""
        return [self.after(column).load(1).picked([0] * rows) for column in range(width)]

    def prefetch(self) -> None:
        """Start loading this cache line, which need not exist."""
        settings = map(_integer(32), (0, 3, 1))  # to read, to keep close, and as data
        _call(self.build, "llvm.prefetch.p0", _type("VoidType"), self._to(_integer(8)), *settings)

    def prefetch_all(self, elements: int) -> None:
        """The same for every line of this many elements."""
        for line in range(0, elements, 8 * CACHE_LINE // self.element.width):
            self.after(line).prefetch()

    def store(self, lanes: Lanes) -> None:
        self.build.store(lanes.value, self._to(lanes.value.type), align=1)

    def store_columns(self, columns: list[Lanes]) -> None:
        """The reverse of `columns`, for eight of them, into memory with an element for each row."""
        for _ in range(3):  # seven riffles in all put each of 128 bytes back in its place
            columns = [_riffle(columns, half, half + 8) for half in range(8)]
        for start in range(0, columns[0].value.type.count, PIECE):
            for number, vector in enumerate(columns):
                self.after(start + 2 * number).store(vector.picked(range(start, start + PIECE)))

    def add_floats(self, lanes: Lanes) -> None:
        self.store(Lanes(self.build, self.build.fadd(self.load(lanes.count).value, lanes.value)))


def _joined(vectors: list[Lanes]) -> Lanes:
    """One, two or four vectors, end to end."""
    if len(vectors) == 1:
        return vectors[0]
    front, back = _joined(vectors[: len(vectors) // 2]), _joined(vectors[len(vectors) // 2 :])
    return front.picked(range(2 * front.value.type.count), back)


def _riffle(vectors: list[Lanes], first: int, second: int) -> Lanes:
    """Interleave two halves of pieces, numbered through the vectors, in every piece at once."""
    count = vectors[0].value.type.count
    starts = (8 * (first % 2), count + 8 * (second % 2))
    pieces = range(0, count, PIECE)
    places = [piece + start + byte for piece in pieces for byte in range(8) for start in starts]
    return vectors[first // 2].picked(places, vectors[second // 2])
