import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twinvec as tv
from layouts import axes, real_types, shapes, views, widened
from oracle import assert_same, exact, hard_data, reduced, rounded

STATISTICS = ["sum", "mean", "var", "std"]
EXTREMA = ["min", "max", "argmin", "argmax"]
ALL = STATISTICS + EXTREMA + ["nan" + name for name in STATISTICS + EXTREMA] + ["norm"]


def numpys(name, *arguments, **keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return np.asarray(getattr(np, name)(*arguments, **keywords))


@given(st.data(), st.sampled_from(STATISTICS), st.booleans(), shapes(), real_types, st.booleans())
def test_statistics_are_exact_with_numpys_shapes_and_types(home, data, name, skips, shape, dtype,
                                                           keepdims):
    x = data.draw(views(shape, dtype, nans=skips))
    axis = data.draw(axes(x.ndim))
    ddof = {"ddof": data.draw(st.integers(0, 2))} if name in ("var", "std") else {}
    like = numpys(name, x, axis, keepdims=keepdims)
    found = home.call("nan" * skips + name, home.put_view(x), axis, keepdims=keepdims, **ddof)
    assert_same(found, reduced(name, x, axis, widened(like.dtype), **ddof).reshape(like.shape))


@given(st.data(), st.sampled_from(EXTREMA), st.booleans(), shapes(least_size=1), real_types,
       st.booleans(), st.booleans())
def test_extrema_are_numpys(home, data, name, skips, shape, dtype, keepdims, nans):
    x = data.draw(views(shape, dtype, nans=nans))
    axis = data.draw(axes(x.ndim).filter(lambda a: "arg" not in name or not isinstance(a, tuple)))
    if skips and "arg" in name and np.any(np.all(x != x, axis)):
        skips = False
    name = "nan" * skips + name
    expected = numpys(name, x, axis, keepdims=keepdims)
    found = home.call(name, home.put_view(x), axis, keepdims=keepdims)
    is_jax_index = "arg" in name and home.library == "jax"
    assert_same(found, expected.astype("int32" if is_jax_index else widened(expected.dtype)))


@given(st.data(), shapes(1), real_types)
def test_norms_are_exact(home, data, shape, dtype):
    x = data.draw(views(shape, dtype))
    axis = data.draw(axes(x.ndim))
    result = widened(numpys("mean", x).dtype)
    assert_same(home.call("norm", home.put_view(x), axis=axis), reduced("norm", x, axis, result))
    if x.shape[0] > 0:
        sizes = abs(exact(x))
        assert_same(home.call("norm", home.put_view(x), 1, 0), rounded(sizes.sum(0), result))
        assert_same(home.call("norm", home.put_view(x), np.inf, 0), rounded(sizes.max(0), result))


@given(st.data(), shapes(1, least_size=1), st.sampled_from(["complex64", "complex128"]))
def test_complex_numbers_are_rounded_part_by_part(home, data, shape, dtype):
    z = data.draw(views(shape, dtype))
    axis = data.draw(st.integers(0, z.ndim - 1))
    part = z.real.dtype
    for name in ("sum", "mean"):
        found = home.call(name, home.put_view(z), axis)
        assert_same(found.real, reduced(name, z.real, axis, part))
        assert_same(found.imag, reduced(name, z.imag, axis, part))
    assert_same(home.call("norm", home.put_view(z)),
                reduced("norm", np.stack([z.real, z.imag]), None, part))
    found = home.call("cumsum", home.put_view(z), axis)
    assert_same(found.real, rounded(exact(z.real).cumsum(axis), part))
    assert_same(found.imag, rounded(exact(z.imag).cumsum(axis), part))


@given(st.data(), shapes(), real_types)
def test_every_prefix_is_exact(home, data, shape, dtype):
    x = data.draw(views(shape, dtype))
    axis = data.draw(axes(x.ndim).filter(lambda axis: not isinstance(axis, tuple)))
    expected = rounded(exact(x).cumsum(axis), widened(numpys("cumsum", x, axis).dtype))
    assert_same(home.call("cumsum", home.put_view(x), axis), expected)


@pytest.mark.parametrize("name", STATISTICS + ["cumsum"])
def test_a_wider_dtype_is_rounded_to_directly(home, name):
    x = hard_data(np.random.default_rng(1), (40, 3), "float32")
    expected = (rounded(exact(x).cumsum(0), "float64") if name == "cumsum"
                else reduced(name, x, 0, "float64"))
    for dtype in (np.float64, np.dtype("f8"), float, "float64", home.module.float64
                  if home.library != "jax" else home.module.numpy.float64):
        assert_same(home.call(name, home.put(x), 0, dtype), expected)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int64", "uint8", "complex64"])
def test_a_long_row_in_pieces_has_the_bits_of_the_packed_one(mutable, dtype):
    rows = 3300 if mutable.on_gpu else 500
    random = np.random.default_rng(2)
    base = np.resize(hard_data(random, (100_003,), dtype), (rows, 2600))
    if dtype == "int64":  # The pieces' sums overflow, but not the whole's.
        base[:rows // 2] += 2**62
        base[rows // 2:] -= 2**62
    names = {"int64": ["sum", "mean", "argmin"], "complex64": ["sum", "nansum", "mean", "norm"]}
    for with_nans in (False, True)[:1 + (base.dtype.kind in "fc")]:
        if with_nans:
            base[:rows // 2 + 9] = base[-5, 7] = np.nan
        whole = mutable.put(base)
        sliced, packed = whole[:, :-1], mutable.put(base[:, :-1])
        for name in names.get(dtype, ALL):
            assert_same(mutable.call(name, sliced), mutable.call(name, packed))
        if dtype == "uint8":
            assert mutable.call("sum", sliced) == base[:, :-1].sum()
            assert mutable.call("argmax", whole.T) == base.T.argmax()


def test_long_rows_keep_the_rules_for_zeros_and_nans(mutable):
    shape = (2, 3000 if mutable.on_gpu else 400, 3000)
    x = mutable.put(np.full(shape, -0.0, "float32"))
    x[1] = math.nan
    rows = x[:, :, 1:]
    assert np.signbit(mutable.call("nansum", rows, (1, 2))).tolist() == [True, False]
    np.testing.assert_array_equal(mutable.call("nanvar", rows, (1, 2)), [0, np.nan])
    np.testing.assert_array_equal(mutable.call("nanmax", rows, (1, 2)), [0, np.nan])


@pytest.mark.parametrize("shape, axis", [((700, 9, 400), 1), ((40, 50, 30, 20), (0, 2, 3)),
                                         ((3, 1100, 1000), 1), ((300_000, 2, 3), 1)])
def test_stacks_have_the_bits_of_their_packed_rows(mutable, shape, axis):
    x = np.random.default_rng(3).standard_normal(shape, "float32")
    last = list(range(-np.size(axis), 0))
    rows = np.moveaxis(x, axis, last)
    packed = mutable.put(rows.reshape(*rows.shape[:last[0]], -1))
    for name in ("sum", "var", "max"):
        assert_same(mutable.call(name, mutable.put(x), axis), mutable.call(name, packed, -1))
    if axis == 1:
        assert_same(np.moveaxis(mutable.call("cumsum", mutable.put(x), 1), 1, -1),
                    mutable.call("cumsum", packed, -1))


def test_special_values_follow_the_rules(home):
    def of(name, values):
        return home.call(name, home.put(np.array(values, "float64")))

    assert of("sum", [1e308, 1e308, -1e308]) == 1e308
    assert of("norm", [3e300, 4e300]) == 5e300
    assert np.isnan(of("sum", [np.inf, -np.inf])) and np.isnan(of("var", [np.inf, 1]))
    assert np.isnan(of("mean", [])) and np.isnan(of("nanmax", [np.nan]))
    assert np.signbit(of("min", [0.0, -0.0])) and not np.signbit(of("max", [-0.0, 0.0]))
    assert home.call("mean", home.put([2**63 - 1] * 3)) == 2.0**63


def test_an_index_of_only_nans_is_refused_on_the_host(home):
    x = home.put([[np.nan, np.nan], [np.nan, 1]])
    if home.on_gpu and home.impl != "cpu":
        assert home.call("nanargmax", x, 1).tolist() == [-1, 1]
    else:
        with pytest.raises(ValueError, match="a has only NaNs"):
            tv.nanargmax(x, 1, impl=home.impl)


def test_out_is_written_and_returned_even_where_it_overlaps(mutable):
    x = hard_data(np.random.default_rng(4), (5, 5), "float64")
    here = mutable.put(x)
    out = here[:, 1]
    assert tv.sum(here, 0, out=out, impl=mutable.impl) is out
    x[:, 1] = reduced("sum", x, 0, "float64")
    assert_same(mutable.get(here), x)
    for source, target in [(np.s_[:], np.s_[:]), (np.s_[:-1], np.s_[1:])]:
        tv.cumsum(here[source], 0, out=here[target], impl=mutable.impl)
        x[target] = rounded(exact(x[source]).cumsum(0), "float64")
        assert_same(mutable.get(here), x)


@pytest.mark.parametrize("dtype", ["d", "<f8", ">f8", float, np.double, np.dtype("f8")], ids=repr)
def test_a_dtype_may_have_any_of_numpys_spellings(dtype):
    assert_same(tv.sum(np.array([2**24, 1], "float32"), dtype=dtype), np.float64(2**24 + 1))
