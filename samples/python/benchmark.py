#!/usr/bin/env python3
"""Times the Python binding beside the C++ calls, PyTorch and NumPy, and scores it on its targets.

Contenders take turns on the same data. A time runs from the call until the device is idle, and the
median counts. Without PyTorch and a GPU, only the host's cases run.
"""

import argparse
import ctypes
import functools
import importlib.util
import itertools
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy

import twinvec as tv

GIB_OF_FLOATS = 1 << 28


@dataclass
class Case:
    name: str
    ours: Callable[[], Any]
    peer: str
    theirs: Callable[[], Any]
    target: float | None = None  # The least speed over the peer's.
    calls: int = 1  # In one timing.
    trials: int = 15
    tolerance: float = 1e-3  # Of the difference between the results, over the peer's in norm.


def direct_cases(library: ctypes.CDLL, x: Any, new: Callable[[int], Any], address: Any,
                 where: str, names: list[str]) -> Iterator[Case]:
    """`new` makes a result as the binding has to, and `address` finds an array's memory."""
    def direct(name: str) -> Any:
        result = new(len(x) if name == "cumsum" else 1)
        getattr(library, f"direct_{name}")(
            ctypes.c_bool(where == "GPU"), ctypes.c_void_p(address(x)), ctypes.c_size_t(len(x)),
            ctypes.c_void_p(address(result)))
        return result

    for name in names:
        yield Case(f"{where}: {name} of 1 GiB", functools.partial(getattr(tv, name), x), "C++",
                   functools.partial(direct, name), 1 / 1.03, trials=41, tolerance=0)


def layout_cases(library: Any, where: str, peer: str, x: Any, image: Any) -> Iterator[Case]:
    """Layouts and types that the C++ library does not take as they are."""
    matrix = x.reshape(-1, 4096)
    for name, function, array, axis in [
            ("a matrix without its first column", "sum", matrix[:, 1:], None),
            ("a transposed matrix", "argmax", matrix.T, None),
            ("(n, 128, 256) along axis 1", "sum", x.reshape(-1, 128, 256), 1),
            ("(n, 64, 32, 32) along axes 0, 2, 3", "mean", x.reshape(-1, 64, 32, 32), (0, 2, 3)),
            ("uint8", "sum", image, None)]:
        yield Case(f"{where}: {function} of {name}",
                   functools.partial(getattr(tv, function), array, axis), peer,
                   functools.partial(getattr(library, function), array, axis), trials=7)
    yield Case(f"{where}: add of a row to a matrix", lambda: tv.add(matrix, matrix[0]), peer,
               lambda: matrix + matrix[0], trials=7)


def in_turn(function: Callable[[Any], Any], arrays: list[Any]) -> Callable[[], Any]:
    return map(function, itertools.cycle(arrays)).__next__


def host_cases(library: ctypes.CDLL) -> Iterator[Case]:
    random = numpy.random.default_rng(1)
    for dtype in ("float32", "float64"):
        # Many vectors in turn, since some are ties, which take longer.
        few = list(random.standard_normal((200, 8), dtype))
        for peer, function in [("numpy.sum", numpy.sum), ("ndarray.sum", numpy.ndarray.sum)]:
            yield Case(f"host: sum of 8, {dtype}", in_turn(tv.sum, few), peer,
                       in_turn(function, few), 0.5, calls=2000)
    x = numpy.tile(random.random(1 << 24, numpy.float32), GIB_OF_FLOATS >> 24)
    yield from direct_cases(library, x, lambda n: numpy.empty(n, numpy.float32),
                            lambda array: array.ctypes.data, "host", ["sum"])
    part = x[:1 << 24]
    yield from layout_cases(numpy, "host", "NumPy", part, (part * 256).astype(numpy.uint8))


def scatter_cases(torch: Any, dtype: Any) -> Iterator[Case]:
    for bins, width in [(64, 1), (4096, 1), (1 << 20, 1), (1 << 24, 1), (50257, 1024),
                        (1 << 20, 64)]:
        count = (1 << 26) // width
        row = () if width == 1 else (width,)
        rows = torch.randn(count, *row, dtype=dtype, device="cuda")
        index = torch.randint(bins, (count,), device="cuda")
        if row:  # Zipf's law, with the much used rows spread by a prime.
            ranks = (bins + 1) ** torch.rand(count, dtype=torch.float64, device="cuda")
            index = ranks.long() * 2654435761 % bins
        ours, theirs = torch.zeros(2, bins, *row, dtype=dtype, device="cuda")
        what = f"rows of {width}" if row else "numbers"
        yield Case(f"GPU: scatter_add of {what} into {bins}, {dtype}",
                   functools.partial(tv.scatter_add, ours, index, rows), "index_add_",
                   functools.partial(theirs.index_add_, 0, index, rows), 3, trials=5)


def gpu_cases(library: ctypes.CDLL, torch: Any) -> Iterator[Case]:
    torch.manual_seed(1)
    few = list(torch.randn(200, 256, device="cuda"))
    yield Case("GPU: queued sum of 256", in_turn(tv.sum, few), "torch.sum", in_turn(torch.sum, few),
               1, calls=2000)
    x = torch.randn(GIB_OF_FLOATS, device="cuda")
    yield from direct_cases(library, x, x.new_empty, torch.Tensor.data_ptr, "GPU",
                            ["sum", "norm", "var", "cumsum"])
    yield Case("GPU: sum of 1 GiB", lambda: tv.sum(x), "torch.sum", lambda: torch.sum(x))
    for name, array, axis in [("1 GiB", x, 0), ("1 GiB of float64", x[:1 << 27].double(), 0),
                              ("rows of 50257", x[:4096 * 50257].view(4096, -1), 1),
                              ("rows of 128", x.view(-1, 128), 1),
                              ("4096 columns", x.view(-1, 4096), 0)]:
        yield Case(f"GPU: cumsum of {name}", functools.partial(tv.cumsum, array, axis),
                   "torch.cumsum", functools.partial(torch.cumsum, array, axis), 1, trials=7)
    yield from layout_cases(torch, "GPU", "PyTorch", x, (x * 9).abs().to(torch.uint8))
    torch.use_deterministic_algorithms(True)
    for dtype in (torch.float32, torch.float64):
        yield from scatter_cases(torch, dtype)


def agree(case: Case) -> bool:
    ours, theirs = case.ours(), case.theirs()
    return bool(((1.0 * ours - theirs) ** 2).sum()
                <= case.tolerance ** 2 * ((1.0 * theirs) ** 2).sum())


def microseconds(case: Case, wait: Callable[[], None]) -> list[float]:
    times: list[list[float]] = [[], []]
    for _ in range(1 + case.trials):
        for call, taken in zip((case.ours, case.theirs), times):
            wait()
            start = time.perf_counter()
            for _ in range(case.calls):
                call()
            wait()
            taken.append((time.perf_counter() - start) * 1e6 / case.calls)
    return [statistics.median(taken[1:]) for taken in times]


def report(cases: Iterator[Case], pattern: str, wait: Callable[[], None]) -> bool:
    """Returns whether all results agree with their peers'."""
    all_agree = True
    for case in cases:
        if not re.search(pattern, case.name):
            continue
        is_right = agree(case)
        all_agree &= is_right
        ours, theirs = microseconds(case, wait)
        verdict = ("" if case.target is None
                   else f"{case.target:6.2f} {'met' if theirs / ours >= case.target else 'MISSED'}")
        print(f"{case.name:62}{ours:10.2f}  {case.peer:13}{theirs:10.2f}{theirs / ours:8.3f} "
              f"{verdict}{'' if is_right else ' RESULTS DIFFER'}", flush=True)
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("direct_calls", help="libbenchmark_python.so, which samples/run passes")
    parser.add_argument("--case", default="", help="a regular expression for the cases' names")
    arguments = parser.parse_args()
    library = ctypes.CDLL(arguments.direct_calls)

    print(f"twinvec {tv.__version__}, Python {sys.version.split()[0]}, NumPy {numpy.__version__}")
    print(f"{'case':62}{'µs':>10}  {'peer':13}{'µs':>10}{'ratio':>8} target")
    all_agree = report(host_cases(library), arguments.case, lambda: None)
    if tv.available("raw") and importlib.util.find_spec("torch"):
        import torch
        print(f"PyTorch {torch.__version__}, {torch.cuda.get_device_name()}")
        all_agree &= report(gpu_cases(library, torch), arguments.case, torch.cuda.synchronize)
    else:
        print("skipped: the cases that need a GPU and PyTorch")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
