"""The two operations that LLVM does not find the right instruction for by itself.

Each names one for the CPU at hand and has a portable form for any other. All forms give the same integers.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from .simd import I8, I16, I32, INTS, LANE_BYTES, LANES, call, intrinsic, pick

TABLE = 16  # bytes


def _has(context: Any, feature: str) -> bool:
    machine, _, features = context.codegen().magic_tuple()
    if machine.startswith(("aarch64", "arm64")):  # not every system lists what its Arm CPUs all have
        features += ",+neon,+dotprod" if "apple" in machine else ",+neon"
    return f"+{feature}" in features.split(",")


def _as_bytes(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(lanes, ir.VectorType(I8, LANE_BYTES))


def _by_registers(builder: Any, size: int, emit: Callable[..., Any], *operands: Any) -> Any:
    """Apply `emit` to each run of `size` bytes, and join the results."""
    runs = [range(start, start + size) for start in range(0, LANE_BYTES, size)]
    results = [emit(*(pick(builder, _as_bytes(builder, each), run) for each in operands)) for run in runs]
    while len(results) > 1:
        both = range(2 * results[0].type.count)
        results = [pick(builder, left, both, right) for left, right in zip(results[::2], results[1::2], strict=True)]
    return builder.bitcast(results[0], INTS.vector)


@intrinsic
def add_byte_products(_: Any, totals: Any, small: Any, signed: Any) -> Any:
    """Add to each lane the dot product of its four bytes from 0 to 127 with its four signed bytes.

    With all eight bits, AVX2's sums of pairs would overflow.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def avx2(left: Any, right: Any) -> Any:
            pairs = call(builder, "llvm.x86.avx2.pmadd.ub.sw", ir.VectorType(I16, 16), left, right)
            return call(builder, "llvm.x86.avx2.pmadd.wd", ir.VectorType(I32, 8), pairs, pairs.type([1] * 16))

        def neon(left: Any, right: Any) -> Any:
            sums = ir.VectorType(I32, 4)
            return call(builder, "llvm.aarch64.neon.sdot.v4i32.v16i8", sums, sums(None), left, right)

        def portable(left: Any, right: Any) -> Any:
            wide = ir.VectorType(I32, LANE_BYTES)
            sums = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
            for width in (4 * LANES, 2 * LANES):
                sums = builder.add(*(pick(builder, sums, range(first, width, 2)) for first in (0, 1)))
            return sums

        if _has(context, "avx512vnni"):
            return call(builder, "llvm.x86.avx512.vpdpbusd.512", INTS.vector, *args)
        size, form = (32, avx2) if _has(context, "avx2") else (16, neon) if _has(context, "dotprod") else (64, portable)
        return builder.add(args[0], _by_registers(builder, size, form, *args[1:]))

    return INTS(INTS, INTS, INTS), emit


@intrinsic
def look_up_bytes(_: Any, tables: Any, places: Any) -> Any:
    """Replace each byte of `places`, from 0 to 15, with that byte of the table in its own quarter of `tables`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def portable(table: Any, wanted: Any) -> Any:
            found = table
            for i in map(I32, range(TABLE)):
                found = builder.insert_element(
                    found, builder.extract_element(table, builder.extract_element(wanted, i)), i
                )
            return found

        for feature, size, name in (
            ("avx2", 2 * TABLE, "llvm.x86.avx2.pshuf.b"),  # LLVM joins two into one where there is AVX-512
            ("ssse3", TABLE, "llvm.x86.ssse3.pshuf.b.128"),
            ("neon", TABLE, "llvm.aarch64.neon.tbl1.v16i8"),
        ):
            if _has(context, feature):
                return _by_registers(builder, size, lambda a, b, name=name: call(builder, name, a.type, a, b), *args)
        return _by_registers(builder, TABLE, portable, *args)

    return INTS(INTS, INTS), emit
