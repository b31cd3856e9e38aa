import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twinvec as tv
from layouts import FLOATS, INTEGERS, real_types, shapes, views, widened
from oracle import assert_same, exact, hard_data, rounded

any_type = real_types | st.sampled_from(["complex64", "complex128"])


@given(st.data(), shapes(), any_type, any_type)
def test_add_is_numpys(home, data, shape, one, other):
    x = data.draw(views(shape, one))
    y = data.draw(views(shape[data.draw(st.integers(0, 2)):], other))
    expected = np.add(x, y, dtype=widened(np.result_type(x, y)))
    assert_same(home.call("add", home.put_view(x), home.put_view(y)), expected)


def test_every_pair_of_types_promotes_as_in_numpy():
    types = INTEGERS + FLOATS + ["complex64", "complex128"]
    for one in types:
        x = np.ones(2, one)
        for y in [np.ones(2, other) for other in types] + [True, 2, 0.5, 1j, np.float64(2)]:
            assert_same(tv.add(x, y), np.add(x, y, dtype=widened(np.result_type(x, y))))


def test_numbers_and_lists_go_to_the_arrays_device(home):
    x = home.put(np.array([1, 2], "float32"))
    assert_same(home.call("add", 0.1, x), np.array([1, 2], "float32") + 0.1)
    assert_same(home.call("dot", x, [0.5, 2]), 4.5)
    assert_same(home.call("scatter_add", x, [1, 1], [0.5, 2]), np.array([1, 4.5], "float32"))


@given(st.data(), shapes(1), st.sampled_from(FLOATS), st.sampled_from([3, -0.375, 1 + 2**-10]))
def test_scale_and_axpy_round_once_in_place(home, data, shape, dtype, a):
    x = data.draw(views(shape[data.draw(st.integers(0, 1)):], dtype))
    y = data.draw(views(shape, dtype, repeats=False))
    scaled = rounded(exact(a) * exact(y), dtype)
    expected = rounded(exact(a) * exact(x) + exact(scaled), dtype)
    here = home.put_view(y)
    result = tv.scale(a, here, impl=home.impl)
    assert_same(home.get(result), scaled)
    result = tv.axpy(home.put(np.float32(a)), home.put_view(x), result, impl=home.impl)
    assert_same(home.get(result), expected)
    if home.library == "jax":
        assert_same(home.get(here), y)
    else:
        assert result is here


def test_updates_read_what_they_overwrite_first(mutable):
    def after(update):
        x = mutable.put([1.0, 2.0, 3.0, 4.0])
        update(x)
        return mutable.get(x).tolist()

    impl = {"impl": mutable.impl}
    assert after(lambda x: tv.axpy(10, x[:-1], x[1:], **impl)) == [1, 12, 23, 34]
    assert after(lambda x: tv.axpy(10, x[:2], x[2:], x[:2], **impl)) == [13, 24, 3, 4]
    assert after(lambda x: tv.add(x[:-1], x[1:], x[1:], **impl)) == [1, 3, 5, 7]
    assert after(lambda x: tv.add(x, x[:1], x, **impl)) == [2, 3, 4, 5]
    assert after(lambda x: tv.scale(x[1:2], x, **impl)) == [2, 4, 6, 8]
    assert after(lambda x: tv.scale(2, x[:-1], x[1:], **impl)) == [1, 2, 4, 6]
    assert after(lambda x: tv.scatter_add(x, [1, 2, 3, 3], x, **impl)) == [1, 3, 5, 11]


def test_a_large_view_is_updated_and_its_gaps_are_not(mutable):
    x = np.random.default_rng(6).standard_normal((30, 9000, 8), "float32")
    here = mutable.put(x)
    tv.axpy(2, here[0, 0, :6], here[:, 1:, :6], impl=mutable.impl)
    x[:, 1:, :6] += 2 * x[0, 0, :6]
    assert_same(mutable.get(here), x)


@given(st.data(), shapes(0, 2), shapes(0, 2), st.integers(1, 5),
       st.sampled_from([("float32", "float32"), ("float64", "float64"), ("float32", "float16"),
                        ("float64", "float32"), ("int64", "int32"), ("int32", "uint8")]),
       st.sampled_from(["int64", "int32", "uint8"]))
def test_scatter_add_is_exact(home, data, index_shape, row_shape, bins, types, index_type):
    table = data.draw(views((bins, *row_shape), types[0], repeats=False))
    rows = data.draw(views((index_shape + row_shape)[data.draw(st.integers(0, 1)):], types[1]))
    index = data.draw(views(index_shape, index_type))
    index = np.array(index % bins, index_type, order="C")
    expected = exact(table)
    np.add.at(expected, index, exact(rows))
    found = home.call("scatter_add", home.put_view(table), home.put(index), home.put_view(rows))
    assert_same(found, rounded(expected, types[0]))


def test_complex_rows_are_scattered_part_by_part(home):
    table = home.call("scatter_add", home.put([1j, 2]), [0, 0, 0], home.put([1e20j, 3, -1e20j]))
    assert table.tolist() == [3 + 1j, 2]


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32"])
def test_bincount_is_exact_with_numpys_shape(home, dtype):
    random = np.random.default_rng(7)
    x, weights = random.integers(0, 9, 300).astype("uint8"), hard_data(random, (300,), dtype)
    sums = [exact(weights[x == k]).sum() for k in range(12)]
    expected = rounded(sums, "float32" if dtype == "float16" else "float64")
    assert_same(home.call("bincount", home.put(x), home.put(weights)), expected[:9])
    assert_same(home.call("bincount", home.put(x), home.put(weights), 12), expected)
    assert_same(home.call("bincount", home.put(x), length=11), np.bincount(x, minlength=11))
    assert_same(home.call("bincount", home.put(x[:0])), np.bincount(x[:0]))


def test_a_coefficient_of_a_wider_type_is_taken_if_its_value_fits(home):
    x = home.put(np.array([1, 2], "float32"))
    assert_same(home.call("scale", np.float64(0.5), x), np.array([0.5, 1], "float32"))


def test_empty_lists_fit_any_table():
    assert tv.scatter_add(np.ones(2, int), [], []).tolist() == [1, 1]


def test_length_overrules_minlength():
    assert tv.bincount([1], minlength=5, length=3) == [0, 1, 0]
