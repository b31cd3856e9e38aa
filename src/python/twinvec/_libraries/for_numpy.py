"""NumPy's arrays and scalars, what converts to them, and SciPy's sparse matrices."""

from typing import Any

import numpy

from .base import (RESULT_FORMATS, Compressed, Exposed, Library, Shape, empty_in_order,
                   scipy_compressed)


class NumPy(Library):
    buffer_type = numpy.ndarray
    scalar_types = {name: numpy.dtype(name).type for name in RESULT_FORMATS}

    def expose(self, x: Any, is_written: bool) -> object:
        if type(x) is not numpy.ndarray:
            if hasattr(x, "tocsr"):
                raise TypeError("is sparse, which only matvec's x1 may be")
            if is_written and not isinstance(x, numpy.ndarray):
                raise TypeError(f"is a {type(x).__name__}, which cannot be written; use an array")
            x = numpy.asanyarray(x)
            if isinstance(x, numpy.ma.MaskedArray):
                raise TypeError("is a masked array, whose mask would be lost; "
                                "pass its .filled(numpy.nan) to a nan function")
            if x.dtype.kind == "O":
                raise TypeError("gives an array of objects; convert it to one type of number")
            x = numpy.asarray(x)
        if x.dtype.kind == "V" and x.dtype.name == "bfloat16":  # A buffer has no format for it.
            return Exposed(x.view(numpy.uint16), dtype="bfloat16")
        return x

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        try:
            result = empty_in_order(numpy, shape, dtype, order)
        except (MemoryError, ValueError) as error:
            raise MemoryError(f"does not fit: {error}") from None
        return result, result

    def compressed(self, x: Any) -> Compressed | None:
        return scipy_compressed(x)


LIBRARY = NumPy()
