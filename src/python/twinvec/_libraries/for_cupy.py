"""CuPy's arrays and sparse matrices."""

from typing import Any

import cupy

from .base import Compressed, Library, Shape, empty_in_order, scipy_compressed


class CuPy(Library):
    def expose(self, x: Any, is_written: bool) -> object:
        if not isinstance(x, cupy.ndarray):
            raise TypeError(f"is a {type(x).__name__}, where it needs a dense array")
        if any(stride % x.itemsize for stride in x.strides):  # DLPack would round them.
            raise ValueError("has strides that are not whole elements; pass its .copy()")
        try:
            return x.__dlpack__(stream=-1)  # The work goes on its own stream.
        except BufferError as error:
            raise TypeError(f"cannot be read: {error}") from None

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        with like.device:
            result = empty_in_order(cupy, shape, dtype, order)
        return result, result.__dlpack__(stream=-1)

    def stream(self, device: int) -> int:
        stream: int = cupy.cuda.get_current_stream(device).ptr
        return stream

    def compressed(self, x: Any) -> Compressed | None:
        return scipy_compressed(x)


LIBRARY = CuPy()
