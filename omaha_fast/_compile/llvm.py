"""The LLVM instructions of the operations in primitives.py and vectors.py, as numba intrinsics."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from .primitives import NARROW_LANES, WIDE_LANES
from .vectors import LANES, Lanes, Memory, byte_shuffle

I16, I32, I64 = map(ir.IntType, (16, 32, 64))
NARROW = ir.VectorType(I16, NARROW_LANES)
SUMS = ir.VectorType(I32, LANES)


def memory_of(context: Any, build: Any, kind: Any, array: Any) -> Memory:
    data = context.make_array(kind)(context, build, array).data
    return Memory(build, data, context.get_data_type(kind.dtype))


def vector_bytes(typing: Any) -> Any:
    return types.int64(), lambda *_: I64(byte_shuffle()[0])


def lowest(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, build, __, args: build.cttz(
        args[0], cgutils.true_bit
    )


def highest(typing: Any, bits: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return build.sub(I64(63), build.ctlz(args[0], cgutils.true_bit))

    return types.int64(types.int64), emit


def popcount(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, build, __, args: build.ctpop(args[0])


def scaled(typing: Any, fraction: Any, limit: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = build.mul(build.zext(args[0], wide), build.zext(args[1], wide))
        return build.trunc(build.lshr(product, wide(64)), I64)

    return types.int64(types.uint64, types.int64), emit


def smaller(typing: Any, first: Any, second: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        gap = build.sub(args[0], args[1])
        # An empty assembly statement keeps LLVM from recognising the idiom.
        hide = ir.FunctionType(I32, [I32])
        negative = build.asm(hide, "", "=r,0", [build.ashr(gap, I32(31))], side_effect=False)
        negative.attributes.add("readnone")
        negative.attributes.add("nounwind")
        return build.add(args[1], build.and_(gap, negative))

    return types.uint32(types.uint32, types.uint32), emit


def least(typing: Any, scores: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        vector = NARROW([0xFFFF] * NARROW_LANES)
        for place, score in enumerate(cgutils.unpack_tuple(build, args[0])):
            vector = build.insert_element(vector, score, I32(place))
        kind, name = ir.FunctionType(I16, [NARROW]), f"llvm.vector.reduce.umin.v{NARROW_LANES}i16"
        return build.call(cgutils.get_or_insert_function(build.module, kind, name), [vector])

    return types.uint16(scores), emit


def least_places(typing: Any, scores: Any, limit: Any, among: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(scores)(context, build, args[0])
        truths = ir.VectorType(ir.IntType(1), WIDE_LANES)
        within = build.sub(build.shl(I64(1), build.extract_value(array.shape, 0)), I64(1))
        present, wanted = (
            Lanes(build, build.bitcast(build.trunc(bits, ir.IntType(WIDE_LANES)), truths))
            for bits in (within, build.and_(within, args[2]))
        )
        loaded = memory_of(context, build, scores, args[0]).load_where(present)
        found = loaded.resized(16).where(wanted, 0xFFFF)
        best = found.reduced("umin").lesser(Lanes(build, args[1]).resized(16) - 1)
        return build.zext(found.equals(best).bits(), I64)

    return types.int64(scores, types.int64, types.int64), emit


def prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        memory_of(context, build, array, args[0]).after(Lanes(build, args[1])).prefetch()

    return types.void(array, types.int64), emit


def stack_array(typing: Any, length: Any, scalar: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral):
        return None
    kind = types.Array(scalar.instance_type, 1, "C")

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        item = context.get_data_type(kind.dtype)
        data = cgutils.alloca_once(build, item, size=length.literal_value)
        data.align = 64
        size = I64(context.get_abi_sizeof(item))
        made = context.make_array(kind)(context, build)
        populate_array(made, data, [I64(length.literal_value)], [size], size, meminfo=None)
        return made._getvalue()

    return kind(length, scalar), emit


def once(function: Callable[..., Lanes | None], settings: Any) -> Callable[..., Any]:
    fields = len(settings._fields) if settings else 0

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        kinds, values = signature.args[0], cgutils.unpack_tuple(build, args[0])
        constants = [settings(*(kind.literal_value for kind in kinds[:fields]))] if fields else []
        truths = function(*constants, *_arguments(context, build, kinds[fields:], values[fields:]))
        return I64(0) if truths is None else build.zext(truths.bits(), I64)

    return _taking_anything(emit, fields)


def in_a_loop(function: Callable[..., Lanes | None]) -> Callable[..., Any]:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        values = cgutils.unpack_tuple(build, args[0])
        length, *arguments = _arguments(context, build, signature.args[0], values)
        total = Memory(build, cgutils.alloca_once_value(build, SUMS(None)), I32)
        with cgutils.for_range_slice(build, I64(0), length.value, I64(LANES)) as (at, _):
            step = Lanes(build, at)
            found = function(*(a.after(step) if isinstance(a, Memory) else a for a in arguments))
            if found is not None:
                total.store(total.load() + found.resized(32))
        return total.load().reduced("add").resized(64).value

    return _taking_anything(emit, 0)


def _taking_anything(emit: Callable[..., Any], constants: int) -> Callable[..., Any]:
    def define(typing: Any, *kinds: Any) -> Any:
        if not all(isinstance(kind, types.Literal) for kind in kinds[:constants]):
            return None
        kinds = (*kinds[:constants], *map(types.unliteral, kinds[constants:]))
        return types.int64(types.StarArgTuple.from_types(kinds)), emit

    return define


def _arguments(context: Any, build: Any, kinds: Any, values: Any) -> list[Any]:
    return [
        memory_of(context, build, kind, value)
        if isinstance(kind, types.Array)
        else Lanes(build, context.cast(build, value, kind, types.int64))
        for kind, value in zip(kinds, values, strict=True)
    ]
