"""What differs between the array libraries. A module here is imported with its first array."""

import contextlib
import functools
import importlib
import sys
from typing import Any, Literal

from .base import Compressed, Library
from .builtin import Builtin

__all__ = ["BUILTIN", "BY_TYPE", "Compressed", "Impl", "dtype_name"]

Impl = Literal["raw", "thrust", "cpu"]

BUILTIN = Builtin()
_ADAPTERS = {"numpy": "numpy", "scipy": "numpy", "torch": "torch", "cupy": "cupy", "cupyx": "cupy",
             "jax": "jax", "jaxlib": "jax"}


@functools.cache
def _load(name: str) -> Library:
    library: Library = importlib.import_module(f".for_{name}", __name__).LIBRARY
    return library


class _ByType(dict[type, Library]):
    def __missing__(self, kind: type) -> Library:
        packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
        name = next((_ADAPTERS[package] for package in packages if package in _ADAPTERS), None)
        if name is None and hasattr(kind, "__array__"):
            name = "numpy"
        self[kind] = BUILTIN if name is None or issubclass(kind, tuple) else _load(name)
        return self[kind]


BY_TYPE = _ByType()


def dtype_name(dtype: Any) -> str:
    """NumPy's name for a dtype of any of the libraries, a Python type, or a name."""
    if "numpy" in sys.modules:
        with contextlib.suppress(TypeError, ValueError):
            return str(sys.modules["numpy"].dtype(dtype).name)
    name = ascii(getattr(dtype, "__name__", dtype)).strip("'").removeprefix("torch.")
    return {"float": "float64", "int": "int64", "complex": "complex128"}.get(name, name)
