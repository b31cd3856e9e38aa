"""Reductions and prefix sums along axes, with NumPy's arguments."""

import math
from typing import Any

from . import _core
from ._libraries import Impl

Axes = int | tuple[int, ...] | None


def sum(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None,
        keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """The exact sum over ``axis``, rounded once.

    ``axis`` is a number, a tuple, or None for all. ``dtype`` or ``out`` may ask for a wider type.
    16-bit floats give float32, and integers int64 or uint64, where a sum that does not fit is a
    ValueError.
    """
    return _core.sum(a, axis, dtype, out, keepdims, 0, impl)


def mean(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None,
         keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """The exact mean, rounded once; NaN of nothing. Integers give float64. See `sum`."""
    return _core.mean(a, axis, dtype, out, keepdims, 0, impl)


def var(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, ddof: int = 0,
        keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """The exact sum of squared deviations over n - ddof, rounded once; NaN if n <= ddof."""
    return _core.var(a, axis, dtype, out, keepdims, ddof, impl)


def std(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, ddof: int = 0,
        keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """The square root of the exact variance, rounded once. See `var`."""
    return _core.std(a, axis, dtype, out, keepdims, ddof, impl)


def min(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *,
        impl: Impl | None = None) -> Any:
    """The least element, or NaN if there is one. -0 is below +0."""
    return _core.min(a, axis, None, out, keepdims, 0, impl)


def max(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *,
        impl: Impl | None = None) -> Any:
    """The greatest element, or NaN if there is one. +0 is above -0."""
    return _core.max(a, axis, None, out, keepdims, 0, impl)


def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False,
           impl: Impl | None = None) -> Any:
    """The index of the first NaN, else of the first least element; in C order without an axis."""
    return _core.argmin(a, axis, None, out, keepdims, 0, impl)


def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False,
           impl: Impl | None = None) -> Any:
    """The index of the first NaN, else of the first greatest one; in C order without an axis."""
    return _core.argmax(a, axis, None, out, keepdims, 0, impl)


def nansum(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None,
           keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """`sum` without the NaNs; 0 if nothing is left."""
    return _core.nansum(a, axis, dtype, out, keepdims, 0, impl)


def nanmean(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None,
            keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """`mean` without the NaNs; NaN if nothing is left."""
    return _core.nanmean(a, axis, dtype, out, keepdims, 0, impl)


def nanvar(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, ddof: int = 0,
           keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """`var` without the NaNs; NaN if at most ``ddof`` elements are left."""
    return _core.nanvar(a, axis, dtype, out, keepdims, ddof, impl)


def nanstd(a: Any, axis: Axes = None, dtype: Any = None, out: Any = None, ddof: int = 0,
           keepdims: bool = False, *, impl: Impl | None = None) -> Any:
    """`std` without the NaNs; NaN if at most ``ddof`` elements are left."""
    return _core.nanstd(a, axis, dtype, out, keepdims, ddof, impl)


def nanmin(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *,
           impl: Impl | None = None) -> Any:
    """`min` without the NaNs; NaN if nothing is left."""
    return _core.nanmin(a, axis, None, out, keepdims, 0, impl)


def nanmax(a: Any, axis: Axes = None, out: Any = None, keepdims: bool = False, *,
           impl: Impl | None = None) -> Any:
    """`max` without the NaNs; NaN if nothing is left."""
    return _core.nanmax(a, axis, None, out, keepdims, 0, impl)


def nanargmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False,
              impl: Impl | None = None) -> Any:
    """`argmin` without the NaNs. If nothing is left: a ValueError, or on a GPU -1."""
    return _core.nanargmin(a, axis, None, out, keepdims, 0, impl)


def nanargmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False,
              impl: Impl | None = None) -> Any:
    """`argmax` without the NaNs. If nothing is left: a ValueError, or on a GPU -1."""
    return _core.nanargmax(a, axis, None, out, keepdims, 0, impl)


def norm(x: Any, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False, *,
         impl: Impl | None = None) -> Any:
    """The root of the exact sum of squares, rounded once, with no overflow on the way.

    As in ``numpy.linalg.norm``, ``ord`` may also be 2 for vectors and "fro" for matrices; and for
    real vectors 1 or ``inf``.
    """
    reduction = _core.norm
    if ord is not None:
        count = (_core.ndim("norm", "x", x) if axis is None
                 else len(axis) if isinstance(axis, (tuple, list)) else 1)
        if count == 1 and ord in (1, math.inf):
            reduction = _core.norm_1 if ord == 1 else _core.norm_inf
        elif (count, ord) not in ((1, 2), (2, "fro")):
            raise ValueError(f"twinvec.norm: ord is {ord!r} over {count} axes; use None, "
                             "1, 2 or inf over one, or 'fro' over two")
    return reduction(x, axis, None, None, keepdims, 0, impl)


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None, *,
           impl: Impl | None = None) -> Any:
    """The prefix sums along ``axis``, or of all elements in C order, each exact and rounded once.

    So those of non-negative numbers never fall. ``out`` may be ``a``. The types are `sum`'s.
    """
    return _core.cumsum(a, axis, dtype, out, impl)
