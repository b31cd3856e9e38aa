"""The places where a test's arrays can live: a library, a device and a back end."""

import importlib
import os
from dataclasses import dataclass

import numpy as np
import pytest

import twinvec as tv


def require_gpu(found=True):
    if not (found and tv.available("raw")):
        (pytest.fail if os.environ.get("TWINVEC_REQUIRE_GPU") == "1" else pytest.skip)("no GPU")


@dataclass(frozen=True)
class Home:
    library: str
    on_gpu: bool = False
    impl: str | None = None

    def __str__(self):
        return "-".join([self.library, "gpu" if self.on_gpu else "host", self.impl or "default"])

    @property
    def module(self):
        return importlib.import_module(self.library)

    def require(self):
        if self.on_gpu or self.impl in ("raw", "thrust"):
            require_gpu()
        module = pytest.importorskip(self.library)
        if self.on_gpu and self.library == "torch":
            require_gpu(module.cuda.is_available())
        if self.on_gpu and self.library == "jax":
            require_gpu(module.default_backend() == "gpu")
        return self

    def put(self, x):
        """A packed copy of x here."""
        x = np.array(x, order="C")
        if self.library == "torch":
            return self.module.from_numpy(x).to("cuda" if self.on_gpu else "cpu")
        if self.library == "jax":
            with self.module.enable_x64(True):
                device = self.module.devices("gpu" if self.on_gpu else "cpu")[0]
                return self.module.device_put(x, device)
        return self.module.asarray(x)

    def get(self, x):
        """x as a NumPy array, once it is seen to live here."""
        if self.library == "torch":
            assert isinstance(x, self.module.Tensor) and x.is_cuda == self.on_gpu
            return x.detach().cpu().numpy()
        if self.library == "cupy":
            assert isinstance(x, self.module.ndarray)
            return x.get()
        if self.library == "jax":
            assert isinstance(x, self.module.Array)
            assert [d.platform for d in x.devices()] == ["gpu" if self.on_gpu else "cpu"]
        else:
            assert isinstance(x, np.ndarray) and x.ndim > 0 or isinstance(x, np.generic)
        return np.asarray(x)

    def put_view(self, view):
        """The elements of a NumPy view here, with its strides as far as the library has them."""
        base = view if view.base is None else view.base
        backwards = any(stride < 0 for stride in view.strides)
        if self.library == "numpy":
            return view
        if self.library == "jax" or view.size == 0 or (backwards and self.library == "torch"):
            return self.put(view)
        memory = self.put(base).reshape(-1)
        start = (view.ctypes.data - base.ctypes.data) // view.itemsize
        if self.library == "torch":
            return memory.as_strided(view.shape, [s // view.itemsize for s in view.strides], start)
        return self.module.ndarray(view.shape, view.dtype, memory[start:].data, view.strides)

    def call(self, name, *arguments, **keywords):
        return self.get(getattr(tv, name)(*arguments, **keywords, impl=self.impl))


HOMES = [Home("numpy"), Home("torch"), Home("jax"), Home("numpy", impl="raw"),
         Home("torch", True), Home("torch", True, "cpu"), Home("cupy", True),
         Home("cupy", True, "thrust"), Home("jax", True)]
