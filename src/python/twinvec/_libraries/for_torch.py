"""PyTorch's tensors.

Tensor.__dlpack__, torch.empty and torch.cuda.current_stream would together take several times as
long as a short sum. So this uses the functions of torch._C that torch.compile's own code calls.
"""

import functools
from typing import Any

import torch
from torch import _C
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from .base import RESULT_FORMATS, Compressed, Exposed, Library, Shape

_empty_on_current_gpu = _C._dynamo.guards._empty_strided_cuda
_EXCHANGE = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)  # Older versions have none.
_HAS_ONE_GPU = torch.cuda.device_count() == 1
_DTYPES = {name: getattr(torch, name) for name in RESULT_FORMATS}
_TRACERS = (_C._TorchDispatchModeKey.FAKE, _C._TorchDispatchModeKey.PROXY)
_REMEDY = "pass its .detach(), or call twinvec inside a torch.autograd.Function"


@functools.lru_cache(256)
def _strides(shape: Shape, order: Shape | None) -> Shape:
    strides, size = [0] * len(shape), 1
    for axis in reversed(order or range(len(shape))):
        strides[axis] = size
        size *= shape[axis] or 1
    return tuple(strides)


class Torch(Library):
    def expose(self, x: Any, is_written: bool) -> object:
        if type(x) is not torch.Tensor and not isinstance(x, torch.Tensor):  # The first is quicker.
            raise TypeError(f"is a {type(x).__name__}, where it needs a tensor")
        if x.requires_grad and torch.is_grad_enabled():
            raise TypeError("requires a gradient, which twinvec does not compute; "
                            f"use torch.no_grad(), {_REMEDY}")
        if forward_ad._current_level >= 0 and forward_ad.unpack_dual(x).tangent is not None:
            raise TypeError(f"has a forward gradient, which twinvec does not compute; {_REMEDY}")
        if (_C._is_tracing() or _C._are_functorch_transforms_active()
                or (_C._len_torch_dispatch_stack() and any(map(_C._get_dispatch_mode, _TRACERS)))):
            raise TypeError("is used under torch.jit, torch.func, torch.export or make_fx, which "
                            "would not record this call; make it outside")
        try:
            source = _EXCHANGE or to_dlpack(x)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"is not a dense tensor with memory of its own: {error}") from None
        if x.is_neg() or x.is_conj():  # DLPack drops these bits.
            return Exposed(source, negated=x.is_neg(), conjugated=x.is_conj())
        return source

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        strides = shape and _strides(shape, order)
        try:
            if device >= 0 and (_HAS_ONE_GPU or device == _C._cuda_getDevice()):
                result = _empty_on_current_gpu(shape, strides, _DTYPES[dtype])
            else:
                result = torch.empty_strided(shape, strides, dtype=_DTYPES[dtype],
                                             device=like.device)
        except RuntimeError as error:
            if any(word in str(error) for word in ("memory", "overflow")):
                raise MemoryError(f"does not fit: {error}") from None
            raise
        return result, result.data_ptr() if order is None else to_dlpack(result)

    # A build without CUDA has none, and needs none.
    stream: Any = getattr(_C, "_cuda_getCurrentRawStream", None)

    def note_write(self, x: Any) -> None:
        # So that autograd notices if it had saved the old values.
        if not x.is_inference():
            torch.autograd.graph.increment_version(x)

    def compressed(self, x: Any) -> Compressed | None:
        if not isinstance(x, torch.Tensor) or x.layout == torch.strided:
            return None
        if x.layout not in (torch.sparse_csr, torch.sparse_csc) or x.ndim != 2:
            raise TypeError(f"twinvec.matvec: x1 is {x.layout} with {x.ndim} axes; "
                            "use a matrix from .to_sparse_csr()")
        rows, columns = x.shape
        if x.layout == torch.sparse_csr:
            return Compressed(rows, columns, x.crow_indices(), x.col_indices(), x.values(), False)
        return Compressed(rows, columns, x.ccol_indices(), x.row_indices(), x.values(), True)


LIBRARY = Torch()
