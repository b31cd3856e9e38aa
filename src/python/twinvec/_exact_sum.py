"""A sum that is held without rounding."""

from __future__ import annotations

import array
import threading
from typing import Any

from . import _core
from ._libraries import Impl, dtype_name

# Of a pickle's state. Version 1 is the bytes of C++'s twinvec::exact_sum, little-endian.
_VERSION = 1
# Totals that may lie on a device, at about 1 KiB each, before `add` waits to collect them.
_MOST_QUEUED = 4096


class ExactSum:
    """A sum of real numbers or products, so data fed in any pieces and order gives the same bits.

    ``+`` and ``+=`` take arrays, numbers and other sums, ``float()`` rounds, and it can be pickled.
    Adding device arrays is queued, and reading the sum then waits.
    """

    __module__ = "twinvec"  # Where pickles look for it.
    __array_ufunc__ = None  # NumPy leaves `array + sum` to this class.

    def __init__(self, x: Any = None, y: Any = None, *, impl: Impl | None = None) -> None:
        """An empty sum, to which ``x`` is added if it is given. See `add`."""
        self._total = bytearray(_core.TOTAL_BYTES)
        self._queued: list[Any] = []
        self._lock = threading.Lock()
        if x is not None or y is not None:
            self.add(x, y, impl=impl)

    def add(self, x: Any, y: Any = None, *, impl: Impl | None = None) -> ExactSum:
        """Adds every element of ``x``, or every product of ``x`` and ``y``. Returns this sum."""
        if isinstance(x, ExactSum) and y is None:
            _core.add_total(self._total, bytes(x))
            return self
        words, is_queued = _core.total_of(x, y, impl)
        if not is_queued:
            self._add_words(words)
            return self
        with self._lock:
            self._queued.append(words)
        if len(self._queued) >= _MOST_QUEUED:
            self._collect()
        return self

    def round(self, dtype: Any = "float64") -> float:
        """The nearest float64 or float32, as a Python float."""
        name = dtype_name(dtype)
        if name not in ("float32", "float64"):
            raise TypeError(f"twinvec.ExactSum.round: dtype is {name}; use float32 or float64")
        return _core.round_total(bytes(self), name == "float32")

    @classmethod
    def from_bytes(cls, data: bytes) -> ExactSum:
        """The sum that ``bytes()`` gave, or that C++ stored as a ``twinvec::exact_sum``."""
        total = cls()
        _core.add_total(total._total, bytes(memoryview(data)))
        return total

    def __bytes__(self) -> bytes:
        self._collect()
        return bytes(self._total)

    def __float__(self) -> float:
        return self.round()

    def __iadd__(self, x: Any) -> ExactSum:
        return self.add(x)

    def __add__(self, x: Any) -> ExactSum:
        return ExactSum(self).add(x)

    __radd__ = __add__

    def __eq__(self, other: object) -> bool:
        """Whether both hold the same value, before any rounding."""
        if not isinstance(other, ExactSum):
            return NotImplemented
        mine, theirs = bytes(self), bytes(other)
        special = 0b111  # The flags for a NaN and the infinities, in the last word.
        if (mine[-8] | theirs[-8]) & special:
            return float(self) == float(other)
        return mine[:-8] == theirs[:-8]

    def __repr__(self) -> str:
        return f"<twinvec.ExactSum of about {float(self)!r}>"

    def __getstate__(self) -> tuple[int, bytes]:
        return _VERSION, bytes(self)

    def __setstate__(self, state: tuple[int, bytes]) -> None:
        version, data = state
        if version != _VERSION:
            raise ValueError(f"twinvec.ExactSum: state has version {version}; upgrade twinvec")
        ExactSum.__init__(self, self.from_bytes(data))

    def _add_words(self, words: Any) -> None:
        numbers = words if isinstance(words, list) else words.tolist()
        _core.add_total(self._total, array.array("q", numbers).tobytes())

    def _collect(self) -> None:
        with self._lock:
            if self._queued:
                _core.require_readable(self._queued[-1])
                _core.synchronize()  # They may be on any streams.
            while self._queued:
                self._add_words(self._queued.pop())
