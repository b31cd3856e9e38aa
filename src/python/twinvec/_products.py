"""Sums of products, each exact and rounded once."""

from typing import Any

from . import _core
from ._libraries import BY_TYPE, Impl


def dot(a: Any, b: Any, out: Any = None, *, impl: Impl | None = None) -> Any:
    """As ``numpy.dot``: sums over the last axis of ``a`` and the last but one, or only, of ``b``.

    Integers give int64 or uint64. A product of two matrices is exact too, but has the speed of that
    many matrix-vector products.
    """
    return _core.dot(a, b, out, impl)


def vecdot(x1: Any, x2: Any, out: Any = None, *, axis: int = -1, impl: Impl | None = None) -> Any:
    """The sum of ``conj(x1) * x2`` along ``axis``. The other axes are broadcast."""
    return _core.vecdot(x1, x2, out, axis, impl)


def matvec(x1: Any, x2: Any, out: Any = None, *, impl: Impl | None = None) -> Any:
    """The product of matrices ``x1`` (..., m, n) and vectors ``x2`` (..., n).

    ``x1`` may also be one real CSR or CSC matrix of SciPy, CuPy or PyTorch.
    """
    sparse = BY_TYPE[type(x1)].compressed(x1)
    if sparse is None:
        return _core.matvec(x1, x2, out, impl)
    return _core.sparse_matvec(sparse, x2, out, impl)
