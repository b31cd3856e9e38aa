"""What the compiled module asks of an array library."""

import abc
from typing import Any, NamedTuple

Shape = tuple[int, ...]

# The struct module's letter for each type of result, or for its parts.
RESULT_FORMATS = {"bool": "?", "int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i",
                  "uint32": "I", "int64": "q", "uint64": "Q", "float32": "f", "float64": "d",
                  "complex64": "f", "complex128": "d"}


class Exposed(NamedTuple):
    """A DLPack capsule or a buffer, with what that cannot say itself."""

    source: object
    negated: bool = False
    conjugated: bool = False
    dtype: str | None = None
    shape: Shape | None = None  # Of packed elements in C order.


class Compressed(NamedTuple):
    """A CSR matrix, or a CSC one."""

    rows: int
    columns: int
    offsets: object
    indices: object
    values: object
    by_columns: bool


class Library(abc.ABC):
    """The caller puts the argument's name before the message of what `expose` or `empty` raises."""

    is_immutable = False
    # Shortcuts, which halve the time of a short sum. Whether `finish` has anything to do:
    finishes = False
    # A type whose buffer needs no `expose`:
    buffer_type: type | None = None
    # By dtype, the type that is called with a Python number to give a result with no axes:
    scalar_types: dict[str, type] | None = None

    @abc.abstractmethod
    def expose(self, x: Any, is_written: bool) -> object:
        """What describes x's own memory, ready on `stream`.

        That is a DLPack capsule, a buffer, the type's __dlpack_c_exchange_api__ or an `Exposed`.
        """

    @abc.abstractmethod
    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        """A new array where `like` is; and what `expose` gives for it, or in C order its address.

        `device` is -1 for the host. `order` has the axes from the outermost in memory, as a wish.
        """

    def stream(self, device: int) -> int:
        """The cudaStream_t for work on a device whose array has been exposed."""
        return 0

    def finish(self, result: Any, *inputs: object) -> Any:
        """What to return for an array from `empty`, now that its work is queued."""
        return result

    def indexes_with_int32(self) -> bool:
        """Whether an index should be an int32 where it fits."""
        return False

    def note_write(self, x: Any) -> None:
        """Is told of each array that was written in place."""

    def compressed(self, x: Any) -> Compressed | None:
        """None if x is dense."""
        return None


def empty_in_order(module: Any, shape: Shape, dtype: object, order: Shape | None) -> Any:
    """For NumPy, and for CuPy, which copies its interface."""
    if order is None:
        return module.empty(shape, dtype)
    inverse = sorted(range(len(order)), key=order.__getitem__)
    return module.empty([shape[axis] for axis in order], dtype).transpose(inverse)


def scipy_compressed(x: Any) -> Compressed | None:
    """For SciPy, and for CuPy, which copies its interface."""
    if not hasattr(x, "tocsr"):
        return None
    if x.format not in ("csr", "csc") or x.ndim != 2:
        raise TypeError(f"twinvec.matvec: x1 is sparse, in {x.format} format with {x.ndim} axes; "
                        "use a matrix from .tocsr()")
    return Compressed(x.shape[0], x.shape[1], x.indptr, x.indices, x.data, x.format == "csc")
