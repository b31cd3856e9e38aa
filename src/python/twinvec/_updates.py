"""Element-wise operations, and sums into bins."""

import operator
import sys
from typing import Any

from . import _core
from ._libraries import Impl


def add(x1: Any, x2: Any, out: Any = None, *, impl: Impl | None = None) -> Any:
    """``x1 + x2``, broadcast and promoted as in NumPy. 16-bit floats give float32, or ``out``'s."""
    return _core.add(x1, x2, out, impl)


def scale(a: Any, x: Any, out: Any = None, *, impl: Impl | None = None) -> Any:
    """Sets ``x``, or ``out`` if it is given, to ``a * x``, and returns that array.

    ``a`` is a number, or an array of one element. A JAX array stays as it is, and gives a new one.
    """
    return _core.scale(a, x, out, impl)


def axpy(a: Any, x: Any, y: Any, out: Any = None, *, impl: Impl | None = None) -> Any:
    """Sets ``y``, or ``out`` if it is given, to ``a * x + y`` rounded once, and returns that array.

    ``x`` is broadcast to ``y``. See `scale` for ``a`` and for JAX.
    """
    return _core.axpy(a, x, y, out, impl)


def scatter_add(table: Any, index: Any, rows: Any, *, impl: Impl | None = None) -> Any:
    """Adds each ``rows[i]`` to ``table[index[i]]``, rounding each sum once, and returns ``table``.

    It is ``numpy.add.at``, or PyTorch's ``index_add_`` along axis 0. ``rows`` is broadcast to
    ``index.shape + table.shape[1:]``. An index below 0 or past the end is an IndexError, on a GPU
    from a later call, and leaves ``table`` as it was. A JAX table stays as it is, and gives a new
    one.
    """
    return _core.scatter_add(table, index, rows, impl)


def bincount(x: Any, weights: Any = None, minlength: int = 0, *, length: int | None = None,
             impl: Impl | None = None) -> Any:
    """How often each integer from 0 up is in ``x``, or the exact sum of its weights, rounded once.

    Weights give float64, or float32 if they have 16 bits. The number of bins depends on the data,
    so the call waits for a GPU, unless ``length`` gives it.
    """
    return _core.bincount(x, 1 if weights is None else weights, weights is None,
                          _count("minlength", minlength),
                          -1 if length is None else _count("length", length), impl)


def _count(name: str, given: int) -> int:
    try:
        count = operator.index(given)
    except TypeError:
        raise TypeError(f"twinvec.bincount: {name} needs an integer, not {given!r}") from None
    if not 0 <= count <= sys.maxsize:
        raise ValueError(f"twinvec.bincount: {name} is {count}, which is no number of bins")
    return count
