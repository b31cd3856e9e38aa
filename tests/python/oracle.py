"""Exact values in fractions, and their rounding."""

import math
from fractions import Fraction

import numpy as np


def exact(x):
    """An array of the Fractions that x's finite elements are."""
    x = np.asarray(x)
    return np.array([Fraction(v) for v in x.reshape(-1).tolist()], object).reshape(x.shape)


def nearest(value, dtype):
    """A Fraction, rounded once to the type, ties to even."""
    if np.dtype(dtype).kind != "f":
        return int(value)
    info = np.finfo(dtype)
    if value == 0:
        return 0.0
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    result = round(value / unit) * unit
    if abs(result) > Fraction(float(info.max)):
        return math.inf if result > 0 else -math.inf
    return float(result)


def rounded(values, dtype):
    values = np.asarray(values, object)
    flat = [v if isinstance(v, float) else nearest(Fraction(v), dtype) for v in values.reshape(-1)]
    return np.array(flat, dtype).reshape(values.shape)


def root(value):
    """The square root, or a Fraction so near that it rounds as the root does."""
    scaled = value * 4 ** 1200
    whole = math.isqrt(math.floor(scaled))
    return (whole + Fraction(whole * whole != scaled, 2)) / 2 ** 1200


def statistic(name, row, ddof=0):
    """Of a list of Fractions. NaN where there are too few."""
    if name == "sum":
        return sum(row)
    if name == "norm":
        return root(Fraction(sum(v * v for v in row)))
    if len(row) <= ddof:
        return math.nan
    mean = Fraction(sum(row), len(row))
    if name == "mean":
        return mean
    variance = sum((v - mean) ** 2 for v in row) / (len(row) - ddof)
    return variance if name == "var" else root(variance)


def reduced(name, x, axis, dtype, ddof=0):
    """A statistic along axes, with NaNs left out."""
    axes = range(x.ndim) if axis is None else np.atleast_1d(axis).astype(int).tolist()
    moved = np.moveaxis(x, list(axes), range(x.ndim - len(axes), x.ndim))
    results = np.empty(moved.shape[:x.ndim - len(axes)], object)
    for index in np.ndindex(results.shape):
        row = [Fraction(v) for v in moved[index].reshape(-1).tolist() if v == v]
        results[index] = statistic(name, row, ddof)
    return rounded(results, dtype)


def assert_same(found, expected):
    """The same type, shape and values."""
    np.testing.assert_array_equal(found, np.asarray(expected), strict=True)


def hard_data(random, shape, dtype):
    """Numbers whose sums a plain loop gets wrong: of many sizes, and cancelling."""
    dtype = np.dtype(dtype)
    if dtype.kind == "c":
        parts = hard_data(random, (2, *shape), np.finfo(dtype).dtype)
        return np.array(parts[0] + 1j * parts[1], dtype)
    if dtype.kind == "b":
        return np.array(random.random(shape) < 0.5)
    if dtype.kind != "f":
        info = np.iinfo(dtype)
        return np.array(random.integers(max(info.min, -2**26), min(info.max, 2**26), shape), dtype)
    reach = {2: 6, 4: 25, 8: 90}[dtype.itemsize]
    x = random.standard_normal(shape) * 2.0 ** random.integers(-reach, reach, shape)
    large = random.choice([-1, 1], shape) * 2.0 ** reach
    return np.array(np.where(random.random(shape) < 0.3, large, x), dtype)
