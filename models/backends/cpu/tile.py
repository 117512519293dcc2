"""The innermost loop of the matrix product, in LLVM's portable vectors.

Weights are stored in panels: for each input in turn, its weights for two vectors of outputs. Every
output is one float32 sum over the inputs in order, so no row's bits depend on the other rows.
In 8 bits a panel is too short for the prefetch to get ahead, so a block's two are interleaved.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from models.backends.cpu.compiler import CONVERTS_FLOAT16, LANES, intrinsic

BFLOAT16, FLOAT16, INT8 = range(3)
WEIGHT_BYTES = (2, 2, 1)
PANEL = 2 * LANES
BLOCK = 2 * PANEL  # outputs in one call
# As many sums as fit in the registers. Few rows take both panels at once, to keep the adders busy.
MOST_ROWS, _MOST_ROWS_ON_BOTH_PANELS = (13, 6) if LANES == 16 else (6, 2)
_PREFETCH_BYTES = 4096

_I8, _I32, _I64, _F32 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType()
_INTEGERS, _FLOATS = ir.VectorType(_I32, LANES), ir.VectorType(_F32, LANES)


class _Operands(NamedTuple):
    """Addresses and strides, in bytes."""

    x: Any
    x_stride: Any
    weights: Any
    inputs: Any  # how many
    scales: Any
    biases: Any
    out: Any
    out_stride: Any


@intrinsic
def tile(_: Any, kind: Any, rows: Any, operands: Any) -> Any:
    """out = x @ weights * scales + biases, for one block and up to MOST_ROWS rows."""

    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        given = _Operands(*cgutils.unpack_tuple(builder, arguments[2]))
        end = builder.append_basic_block()
        variant = builder.add(builder.mul(arguments[0], _I64(100)), arguments[1])
        switch = builder.switch(variant, end)
        for stored_as in (BFLOAT16, INT8, *[FLOAT16] * CONVERTS_FLOAT16):
            for count in range(1, MOST_ROWS + 1):
                switch.add_case(_I64(100 * stored_as + count), case := builder.append_basic_block())
                builder.position_at_end(case)
                _Emitter(builder, given, stored_as, count).block()
                builder.branch(end)
        builder.position_at_end(end)

    return types.void(types.int64, types.int64, types.UniTuple(types.int64, 8)), build


class _Emitter(NamedTuple):
    builder: Any
    given: _Operands
    kind: int
    rows: int

    def block(self) -> None:
        if self.rows <= _MOST_ROWS_ON_BOTH_PANELS:
            return self._panels([_I64(0), _I64(1)])
        with cgutils.for_range(self.builder, self._opaque(2)) as loop:
            self._panels([loop.index])

    def _panels(self, panels: list[Any]) -> None:
        builder, given = self.builder, self.given
        if self.kind == INT8:
            step, apart = _I64(BLOCK), _I64(PANEL)
        else:
            step = _I64(2 * PANEL)
            apart = builder.mul(given.inputs, step)
        starts = [self._at(given.weights, apart, p) for p in panels]
        rows = [self._at(given.x, given.x_stride, _I64(row)) for row in range(self.rows)]
        sums = [[self._zero() for _ in range(2 * len(panels))] for _ in rows]
        with cgutils.for_range(builder, given.inputs) as loop:
            places = [self._at(at, step, loop.index) for at in starts]
            for at in places[: 1 if self.kind == INT8 else None]:
                self._prefetch(at)
            columns = [vector for at in places for vector in self._weights(at)]
            for row, totals in zip(rows, sums, strict=True):
                x = self._spread(self._read(self._at(row, _I64(4), loop.index), _F32))
                for total, column in zip(totals, columns, strict=True):
                    builder.store(self._multiply_add(x, column, builder.load(total)), total)
        offsets = [
            self._at(_I64(4 * LANES * half), _I64(4 * PANEL), p) for p in panels for half in (0, 1)
        ]
        for offset, by_row in zip(offsets, zip(*sums, strict=True), strict=True):
            scale = self._read(builder.add(given.scales, offset), _FLOATS)
            bias = self._read(builder.add(given.biases, offset), _FLOATS)
            for index, total in enumerate(by_row):
                at = self._at(builder.add(given.out, offset), given.out_stride, _I64(index))
                result = self._multiply_add(builder.load(total), scale, bias)
                builder.store(result, builder.inttoptr(at, _FLOATS.as_pointer()), align=4)

    def _prefetch(self, at: Any) -> None:
        ahead = self.builder.inttoptr(self.builder.add(at, _I64(_PREFETCH_BYTES)), _I8.as_pointer())
        self._call("llvm.prefetch.p0", ir.VoidType(), ahead, _I32(0), _I32(3), _I32(1))

    def _weights(self, at: Any) -> list[Any]:
        """One input's two vectors, as float32."""
        builder = self.builder
        if self.kind == BFLOAT16:  # the top half of a float32, so two share each 32 bits
            both = self._read(at, _INTEGERS)
            low = builder.shl(both, _INTEGERS([16] * LANES))
            high = builder.and_(both, _INTEGERS([-(1 << 16)] * LANES))
            return [builder.bitcast(half, _FLOATS) for half in (low, high)]
        element, widen = (
            (_I8, builder.sitofp) if self.kind == INT8 else (ir.HalfType(), builder.fpext)
        )
        halves = (at, builder.add(at, _I64(LANES * WEIGHT_BYTES[self.kind])))
        return [widen(self._read(half, ir.VectorType(element, LANES)), _FLOATS) for half in halves]

    def _opaque(self, number: int) -> Any:
        """Keeps LLVM from unrolling a loop, which would double the time to compile."""
        is_empty = self.builder.icmp_signed("==", self.given.inputs, _I64(0))
        return self.builder.select(is_empty, _I64(0), _I64(number))

    def _zero(self) -> Any:
        return cgutils.alloca_once_value(self.builder, _FLOATS(None))

    def _at(self, start: Any, stride: Any, index: Any) -> Any:
        return self.builder.add(start, self.builder.mul(stride, index))

    def _read(self, address: Any, kind: Any) -> Any:
        return self.builder.load(self.builder.inttoptr(address, kind.as_pointer()), align=1)

    def _spread(self, value: Any) -> Any:
        first = self.builder.insert_element(_FLOATS(None), value, _I32(0))
        return self.builder.shuffle_vector(first, first, _INTEGERS(None))

    def _multiply_add(self, *vectors: Any) -> Any:
        return self._call(f"llvm.fmuladd.v{LANES}f32", _FLOATS, *vectors)

    def _call(self, name: str, returns: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(returns, [each.type for each in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)
