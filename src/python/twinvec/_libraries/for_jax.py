"""JAX's arrays.

JAX shows no streams but a few on which it takes in the arrays of other libraries. The work goes on
one of those, and DLPack orders it after the inputs and before the uses of the result.
"""

from typing import Any

import jax
import numpy

from .. import _core
from .base import Exposed, Library, Shape

# JAX keeps a computation's arguments until it has run, and this one runs after the result is ready.
# So no input is freed or donated while a kernel still reads it.
_hold = jax.jit(lambda result, *inputs: jax.numpy.zeros(()), keep_unused=True)
_streams: dict[int, int] = {}


def _stream_of(x: Any) -> int | None:
    device, = x.devices()
    if device.platform == "cpu":
        return None
    # JAX gives another of its streams each time.
    return _streams.setdefault(device.local_hardware_id,
                               device.get_stream_for_external_ready_events())


class _Written:
    """Exports an array that work on twinvec's stream is writing."""

    def __init__(self, array: Any) -> None:
        self._array = array
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, *, stream: int, **options: object) -> object:
        _core.order_streams(self.__dlpack_device__()[1], _stream_of(self._array) or 0, stream)
        return self._array.__dlpack__(stream=stream, **options)


class Jax(Library):
    is_immutable = finishes = True

    def expose(self, x: Any, is_written: bool) -> object:
        if isinstance(x, jax.core.Tracer):
            raise TypeError("is traced by jit, grad or vmap, so it has no values yet; "
                            "call twinvec outside, or through jax.pure_callback")
        if is_written:
            raise TypeError("is a JAX array, which cannot be written; use the value returned")
        if not isinstance(x, jax.Array):
            raise TypeError(f"is a {type(x).__name__}, where it needs a dense array")
        try:
            if len(x.devices()) > 1:
                raise ValueError("is spread over several devices; add its shards to an ExactSum, "
                                 "or move it to one with jax.device_put")
            if x.sharding.memory_kind != "device":  # The host reads it, and waits on no stream.
                x.block_until_ready()
            return x.__dlpack__(stream=_stream_of(x))
        except (AttributeError, BufferError, RuntimeError) as error:
            raise TypeError(f"cannot be read: {error}") from None

    def empty(self, like: Any, device: int, shape: Shape, dtype: str,
              order: Shape | None) -> tuple[Any, object]:
        # Outside 64-bit mode JAX would narrow the type, and inside jit it would give a tracer.
        with jax.enable_x64(True), jax.ensure_compile_time_eval():
            try:
                if device < 0:
                    result = numpy.empty(shape, dtype)
                    return result, Exposed(result.reshape(-1).view("u1"), dtype=dtype, shape=shape)
                result = jax.numpy.zeros(shape, dtype, device=next(iter(like.devices())))
            except (MemoryError, ValueError, RuntimeError) as error:
                raise MemoryError(f"does not fit: {error}") from None
        return result, self.expose(result, False)

    def stream(self, device: int) -> int:
        return _streams[device]

    def indexes_with_int32(self) -> bool:
        return not jax.config.jax_enable_x64  # Indexing with an int64 then fails.

    def finish(self, result: Any, *inputs: object) -> Any:
        arrays = [x for x in inputs if isinstance(x, jax.Array)]
        with jax.enable_x64(True), jax.ensure_compile_time_eval():
            if isinstance(result, numpy.ndarray):
                devices = [next(iter(x.devices())) for x in arrays if x.committed]
                return jax.device_put(result, *devices[:1])
            ready = jax.dlpack.from_dlpack(_Written(result))
            _hold(ready, *(x for x in arrays if x.devices() == ready.devices()))
            return ready


LIBRARY = Jax()
