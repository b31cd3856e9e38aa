"""Sums, statistics, scans, scatters and products that are the exact answer rounded once.

They give the same bits for NumPy, PyTorch, CuPy and JAX arrays, on the host and on a GPU, in any
order and layout. A result is of its input's kind and on its device. Each function takes
``impl="raw"``, ``"thrust"`` or ``"cpu"``; by default host data runs on ``cpu``, and device data is
queued on ``raw``, on its library's current stream.
"""

from . import _core
from ._core import AxisError
from ._exact_sum import ExactSum
from ._libraries import Impl
from ._products import dot, matvec, vecdot
from ._reductions import (argmax, argmin, cumsum, max, mean, min, nanargmax, nanargmin, nanmax,
                          nanmean, nanmin, nanstd, nansum, nanvar, norm, std, sum, var)
from ._updates import add, axpy, bincount, scale, scatter_add

__all__ = [
    "AxisError", "ExactSum", "Impl", "add", "argmax", "argmin", "available", "axpy", "bincount",
    "cumsum", "dot", "matvec", "max", "mean", "min", "nanargmax", "nanargmin", "nanmax", "nanmean",
    "nanmin", "nanstd", "nansum", "nanvar", "norm", "scale", "scatter_add", "std", "sum",
    "synchronize", "var", "vecdot",
]
__version__: str = _core.version


def available(impl: Impl) -> bool:
    """Whether the back end can run in this build and on this machine."""
    return _core.available(impl)


def synchronize() -> None:
    """Waits for each GPU that twinvec has used, and raises what queued work has met.

    That is an IndexError for a bad index, or a ValueError for an integer result that does not fit.
    """
    _core.synchronize()
