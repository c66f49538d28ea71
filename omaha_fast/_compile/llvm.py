"""The operations that Python has no way to say: bit counts, stack arrays and prefetching."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

NARROW_LANES = 8  # uint16 in the narrowest vector that processors have
I16, I32, I64 = map(ir.IntType, (16, 32, 64))
NARROW = ir.VectorType(I16, NARROW_LANES)


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(prefer_literal=True)(define)


def data_of(context: Any, build: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, build, array).data


@primitive
def lowest(typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit, of which there must be one."""
    return types.int64(types.int64), lambda _, build, __, args: build.cttz(
        args[0], cgutils.true_bit
    )


@primitive
def highest(typing: Any, bits: Any) -> Any:
    """The position of the highest set bit, of which there must be one."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return build.sub(I64(63), build.ctlz(args[0], cgutils.true_bit))

    return types.int64(types.int64), emit


@primitive
def popcount(typing: Any, bits: Any) -> Any:
    """The number of set bits."""
    return types.int64(types.int64), lambda _, build, __, args: build.ctpop(args[0])


@primitive
def scaled(typing: Any, fraction: Any, limit: Any) -> Any:
    """`fraction * limit // 2**64`, the upper half of the full product."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = build.mul(build.zext(args[0], wide), build.zext(args[1], wide))
        return build.trunc(build.lshr(product, wide(64)), I64)

    return types.int64(types.uint64, types.int64), emit


@primitive
def smaller(typing: Any, first: Any, second: Any) -> Any:
    """`min` that stays free of branches: LLVM turns a plain one, in a loop, into a coin toss."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        gap = build.sub(args[0], args[1])
        # An empty assembly statement keeps LLVM from recognising the idiom.
        hide = ir.FunctionType(I32, [I32])
        negative = build.asm(hide, "", "=r,0", [build.ashr(gap, I32(31))], side_effect=False)
        negative.attributes.add("readnone")
        negative.attributes.add("nounwind")
        return build.add(args[1], build.and_(gap, negative))

    return types.uint32(types.uint32, types.uint32), emit


@primitive
def least(typing: Any, scores: Any) -> Any:
    """The least of up to NARROW_LANES uint16, in a vector: quicker than a chain of `smaller`."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        vector = NARROW([0xFFFF] * NARROW_LANES)
        for place, score in enumerate(cgutils.unpack_tuple(build, args[0])):
            vector = build.insert_element(vector, score, I32(place))
        kind, name = ir.FunctionType(I16, [NARROW]), f"llvm.vector.reduce.umin.v{NARROW_LANES}i16"
        return build.call(cgutils.get_or_insert_function(build.module, kind, name), [vector])

    return types.uint16(scores), emit


@primitive
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading the cache line of an array's element `index`, which may be out of bounds."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        data = data_of(context, build, array, args[0])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, I32, I32, I32])
        function = cgutils.get_or_insert_function(build.module, kind, "llvm.prefetch.p0")
        address = build.bitcast(build.gep(data, [args[1]]), cgutils.voidptr_t)
        build.call(function, [address, I32(0), I32(3), I32(1)])  # read, keep close, data

    return types.void(array, types.int64), emit


@primitive
def stack_array(typing: Any, length: Any, scalar: Any) -> Any:
    """An uninitialised array of constant length that lives until its maker returns."""
    if not isinstance(length, types.IntegerLiteral):
        return None
    kind = types.Array(scalar.instance_type, 1, "C")

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        item = context.get_data_type(kind.dtype)
        data = cgutils.alloca_once(build, item, size=length.literal_value)
        data.align = 32
        size = I64(context.get_abi_sizeof(item))
        made = context.make_array(kind)(context, build)
        populate_array(made, data, [I64(length.literal_value)], [size], size, meminfo=None)
        return made._getvalue()

    return kind(length, scalar), emit
