"""Numbers, lists, and buffers of no array library. Their results are numbers and lists."""

import array
import math
import numbers
import struct
from typing import Any, NamedTuple

from .base import RESULT_FORMATS, Exposed, Library, Shape

_SEQUENCES = (list, tuple, range)
_DLPACK_HOST_DEVICES = (1, 3)


class _Block(NamedTuple):
    parts: Any
    shape: Shape
    is_complex: bool


def _flatten(x: Any) -> tuple[list[Any], Shape]:
    items, shape = [x], []
    while items and isinstance(items[0], _SEQUENCES):
        shape.append(len(items[0]))
        if len(shape) > 64:
            raise ValueError("is nested more than 64 deep")
        if any(not isinstance(row, _SEQUENCES) or len(row) != shape[-1] for row in items):
            raise ValueError("has rows of different lengths")
        items = [item for row in items for item in row]
    return items, tuple(shape)


def _pack(x: Any) -> Exposed:
    items, shape = _flatten(x)
    kinds = set(map(type, items))
    for kind in kinds:
        if issubclass(kind, _SEQUENCES):
            raise ValueError("has rows of different lengths")
        if not issubclass(kind, numbers.Complex):
            raise TypeError(f"holds a {kind.__module__}.{kind.__name__}, where it needs numbers; "
                            "make one array of it")
    if kinds == {bool}:
        return Exposed(bytes(items), dtype="bool", shape=shape)
    try:
        if kinds and all(issubclass(kind, numbers.Integral) for kind in kinds):
            return Exposed(array.array("q", items), shape=shape)
        is_real = all(issubclass(kind, numbers.Real) for kind in kinds)
        parts = items if is_real else [part for z in items for part in (z.real, z.imag)]
        packed = array.array("d", parts)
    except OverflowError:
        raise ValueError("has an integer beyond int64") from None
    if not kinds <= {float, complex}:
        for given, kept in zip(parts, packed):
            exact = int(given) if isinstance(given, numbers.Integral) else given
            if exact != kept and not math.isnan(kept):
                raise ValueError(f"holds {given!r}, which float64 would round")
    return Exposed(packed, dtype="float64" if is_real else "complex128", shape=shape)


def _nest(items: list[Any], shape: Shape) -> Any:
    if len(shape) < 2:
        return items if shape else items[0]
    size = math.prod(shape[1:])
    return [_nest(items[k * size:(k + 1) * size], shape[1:]) for k in range(shape[0])]


class Builtin(Library):
    finishes = True

    def expose(self, x: Any, is_written: bool) -> object:
        is_plain = isinstance(x, (*_SEQUENCES, numbers.Number))
        if is_written and (is_plain or hasattr(x, "__dlpack__")):
            raise TypeError(f"is a {type(x).__name__}, which cannot be written; use an array")
        if is_plain:
            return _pack(x)
        if not hasattr(x, "__dlpack__"):
            return x
        if x.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES:
            raise TypeError("is on a device, but of no library that twinvec knows; "
                            "pass it through from_dlpack of PyTorch, CuPy or JAX")
        try:
            return x.__dlpack__(max_version=(1, 0))  # Which a read-only array needs.
        except TypeError:
            return x.__dlpack__()

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        is_complex = dtype.startswith("complex")
        code: Any = RESULT_FORMATS[dtype]
        try:
            memory = bytearray(math.prod(shape) * struct.calcsize(code) * (2 if is_complex else 1))
        except (MemoryError, OverflowError):
            raise MemoryError(f"of shape {shape} does not fit in memory") from None
        parts = memoryview(memory).cast(code)
        return _Block(parts, shape, is_complex), Exposed(memory, dtype=dtype, shape=shape)

    def finish(self, result: Any, *inputs: object) -> Any:
        items = result.parts.tolist()
        if result.is_complex:
            items = list(map(complex, items[::2], items[1::2]))
        return _nest(items, result.shape)
