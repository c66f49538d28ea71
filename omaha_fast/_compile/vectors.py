"""Target-independent vectors.

A `@vectorised` or `@lanewise` function runs once, at compile time. Its loops unroll, and each
operation on `Lanes` emits one vector instruction, which LLVM lowers to whatever the processor has.
"""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from .helpers import Primitive

LANES = 32
HALF = LANES // 2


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


def _emitted(how: str, function: Callable[..., Any], *settings: Any) -> Callable[..., int]:
    made = Primitive(function)
    made.definition = lambda llvm: getattr(llvm, how)(function, *settings)
    return made


def _type(name: str, *arguments: Any) -> Any:
    return getattr(import_module("llvmlite.ir"), name)(*arguments)


def _integer(bits: int) -> Any:
    return _type("IntType", bits)


def _vector(element: Any, count: int | None) -> Any:
    return _type("VectorType", element, count) if count else element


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

    def like(self, other: "Lanes | int") -> "Lanes":
        """`other` in as many lanes as these; a number also gets their width."""
        if not isinstance(other, Lanes):
            constant = [int(other)] * self.count if self.count else int(other)
            return Lanes(self.build, self.value.type(constant))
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

    def resized(self, bits: int) -> "Lanes":
        resize = self.build.zext if bits > self.element.width else self.build.trunc
        return Lanes(self.build, resize(self.value, _vector(_integer(bits), self.count)))

    def as_floats(self) -> "Lanes":
        """Read as signed, and made float64, which can only be stored or added to memory."""
        return Lanes(
            self.build, self.build.sitofp(self.value, _vector(_type("DoubleType"), self.count))
        )

    def popcount(self) -> "Lanes":
        return self._intrinsic("ctpop", self.value.type)

    def reduced(self, operation: str) -> "Lanes":
        """One number from all the lanes, by LLVM's "add" or "umin"."""
        return self._intrinsic(f"vector.reduce.{operation}", self.element)

    def _intrinsic(self, name: str, result: Any) -> "Lanes":
        kind = _type("FunctionType", result, [self.value.type])
        name = f"llvm.{name}.v{self.count}i{self.element.width}"
        function = self.build.module.declare_intrinsic(name, fnty=kind)
        return Lanes(self.build, self.build.call(function, [self.value]))

    def bits(self) -> Any:
        """Truths as one integer, the first lane in its lowest bit."""
        return self.build.bitcast(self.value, _integer(self.count or 1))

    def picked(self, places: Sequence[int], following: "Lanes | None" = None) -> "Lanes":
        """The lanes at these places, counting on into `following`."""
        order = _vector(_integer(32), len(places))(list(places))
        second = (following or self).value
        return Lanes(self.build, self.build.shuffle_vector(self.value, second, order))

    def beside(self, *others: "Lanes") -> "Lanes":
        """This single number and others, as the lanes of one vector."""
        vector = _vector(self.element, 1 + len(others))(None)
        for place, number in enumerate((self, *others)):
            vector = self.build.insert_element(vector, number.value, _integer(32)(place))
        return Lanes(self.build, vector)


def _riffle(vectors: list[Lanes], first: int, second: int) -> Lanes:
    """Interleave two eight-byte pieces, of which a half holds two, in both halves at once."""
    starts = (8 * (first % 2), LANES + 8 * (second % 2))
    places = [half + start + byte for half in (0, HALF) for byte in range(8) for start in starts]
    return vectors[first // 2].picked(places, vectors[second // 2])


class Memory:
    """The memory from the first element of an array on. Nothing checks its bounds."""

    def __init__(self, build: Any, pointer: Any) -> None:
        self.build, self.pointer, self.element = build, pointer, pointer.type.pointee

    def _as(self, kind: Any) -> Any:
        return self.build.bitcast(self.pointer, kind.as_pointer())

    def after(self, elements: Lanes | int) -> "Memory":
        offset = (
            elements.resized(64).value if isinstance(elements, Lanes) else _integer(64)(elements)
        )
        return Memory(self.build, self.build.gep(self.pointer, [offset]))

    def load(self, count: int | None = LANES, bits: int | None = None) -> Lanes:
        """`count` elements, or one as a number for None; `bits` reads them at another width."""
        element = _integer(bits) if bits else self.element
        kind = _vector(element, count)
        return Lanes(self.build, self.build.load(self._as(kind), align=1))

    def load_where(self, truths: Lanes) -> Lanes:
        """0 in the other lanes, whose memory need not exist."""
        kind = _vector(self.element, truths.count)
        arguments = [self._as(kind), _integer(32)(1), truths.value, kind(None)]
        signature = _type("FunctionType", kind, [argument.type for argument in arguments])
        name = f"llvm.masked.load.v{truths.count}i{self.element.width}.p0"
        function = self.build.module.declare_intrinsic(name, fnty=signature)
        return Lanes(self.build, self.build.call(function, arguments))

    def __getitem__(self, index: Lanes | int) -> Lanes:
        return self.after(index).load(None)

    def columns(self, width: int) -> list[Lanes]:
        """The columns of LANES rows of `width` bytes."""
        # Moving bytes between the halves of a vector is slow, so each half takes HALF whole rows.
        vectors = [
            self.after(HALF * part)
            .load(HALF)
            .picked(range(LANES), self.after(HALF * (width + part)).load(HALF))
            for part in range(width)
        ]
        # A perfect riffle doubles a byte's position, modulo their number less one, and four of
        # them turn HALF rows into columns.
        for _ in range(4):
            vectors = [_riffle(vectors, piece, piece + width) for piece in range(width)]
        return vectors

    def repeated(self, width: int) -> list[Lanes]:
        """The columns of one row of `width` bytes, repeated LANES times."""
        return [self.after(column).load(1).picked([0] * LANES) for column in range(width)]

    def store(self, lanes: Lanes) -> None:
        self.build.store(lanes.value, self._as(lanes.value.type), align=1)

    def add_floats(self, lanes: Lanes) -> None:
        self.store(Lanes(self.build, self.build.fadd(self.load(lanes.count).value, lanes.value)))

    def store_bits(self, truths: Lanes) -> None:
        self.store(Lanes(self.build, truths.bits()))
