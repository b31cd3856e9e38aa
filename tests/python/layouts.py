"""Hypothesis strategies for arrays of any strides."""

import numpy as np
from hypothesis import strategies as st

from oracle import hard_data

INTEGERS = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
real_types = st.sampled_from(FLOATS) | st.sampled_from(FLOATS + INTEGERS)


def shapes(least_dims=0, most_dims=4, least_size=0):
    sizes = st.sampled_from([2, 3, 5, 6, 1, 4, 7, least_size])
    return st.lists(sizes, min_size=least_dims, max_size=most_dims).map(tuple)


@st.composite
def views(draw, shape, dtype, repeats=True, nans=False):
    """A transposed, sliced, reversed or broadcast view of hard data."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 1, 2, -1, -2] + [0] * repeats)) for _ in shape]
    spare = [draw(st.integers(0, 1)) for _ in shape]
    sizes = [shape[axis] * abs(step) + extra if step else 1
             for axis, step, extra in zip(order, steps, spare)]
    base = hard_data(random, tuple(sizes), dtype)
    if nans and base.dtype.kind == "f":
        base[random.random(base.shape) < 0.3] = np.nan
    view = base[(*(slice(None, None, step or 1) for step in steps), ...)]
    view = view[(*(slice(shape[axis]) for axis in order), ...)].transpose(np.argsort(order))
    return view if view.shape == shape else np.broadcast_to(view, shape)


def axes(ndim):
    if ndim == 0:
        return st.sampled_from([None, ()])
    one = st.integers(-ndim, ndim - 1)
    return st.none() | one | st.lists(one, unique_by=lambda axis: axis % ndim).map(tuple)


def widened(dtype):
    """NumPy's result type, as twinvec gives it."""
    return np.dtype("float32") if dtype == np.float16 else np.dtype(dtype)
