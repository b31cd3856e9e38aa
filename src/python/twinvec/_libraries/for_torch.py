"""PyTorch's tensors."""

from typing import Any

import torch
from torch.autograd import forward_ad
# Tensor.__dlpack__ takes several times as long as a short sum, for checks that are made here.
from torch.utils.dlpack import to_dlpack

from .base import RESULT_FORMATS, Compressed, Exposed, Library, Shape

_DTYPES = {name: getattr(torch, name) for name in RESULT_FORMATS}
_REMEDY = "pass its .detach(), or call twinvec inside a torch.autograd.Function"


def _strides(shape: Shape, order: Shape | None) -> Shape:
    strides, size = [0] * len(shape), 1
    for axis in reversed(order or range(len(shape))):
        strides[axis] = size
        size *= shape[axis] or 1
    return tuple(strides)


class Torch(Library):
    def expose(self, x: Any, is_written: bool) -> object:
        if x.requires_grad and torch.is_grad_enabled():
            raise TypeError("requires a gradient, which twinvec does not compute; "
                            f"use torch.no_grad(), {_REMEDY}")
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None:
            raise TypeError(f"has a forward gradient, which twinvec does not compute; {_REMEDY}")
        if torch._C._is_tracing():
            raise TypeError("is traced by torch.jit, which would not record this call")
        try:
            capsule = to_dlpack(x)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"is not a dense tensor with memory of its own: {error}") from None
        if x.is_neg() or x.is_conj():  # DLPack drops these bits.
            return Exposed(capsule, negated=x.is_neg(), conjugated=x.is_conj())
        return capsule

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        try:
            result = torch.empty_strided(shape, shape and _strides(shape, order),
                                         dtype=_DTYPES[dtype],
                                         device="cpu" if device < 0 else device)
        except RuntimeError as error:
            if any(word in str(error) for word in ("memory", "overflow")):
                raise MemoryError(f"does not fit: {error}") from None
            raise
        return result, to_dlpack(result)

    def stream(self, like: Any, device: int) -> int:
        # torch.cuda.current_stream() takes as long as a short sum.
        stream: int = torch._C._cuda_getCurrentRawStream(device)
        return stream

    def note_write(self, x: Any) -> None:
        # So that autograd notices if it had saved the old values.
        if not x.is_inference():
            torch.autograd.graph.increment_version(x)

    def compressed(self, x: Any) -> Compressed | None:
        if x.layout == torch.strided:
            return None
        if x.layout not in (torch.sparse_csr, torch.sparse_csc) or x.ndim != 2:
            raise TypeError(f"twinvec.matvec: x1 is {x.layout} with {x.ndim} axes; "
                            "use a matrix from .to_sparse_csr()")
        rows, columns = x.shape
        if x.layout == torch.sparse_csr:
            return Compressed(rows, columns, x.crow_indices(), x.col_indices(), x.values(), False)
        return Compressed(rows, columns, x.ccol_indices(), x.row_indices(), x.values(), True)


LIBRARY = Torch()
