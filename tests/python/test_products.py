import importlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import twinvec as tv
from layouts import real_types, shapes, views, widened
from oracle import assert_same, exact, hard_data, rounded


def product_type(a, b):
    return widened(np.zeros(1, np.result_type(a, b)).sum().dtype)


@given(st.data(), shapes(0, 2), shapes(0, 2), st.integers(0, 6), real_types, real_types)
def test_dot_is_exact_with_numpys_shape(home, data, left, right, length, one, other):
    a = data.draw(views((*left, length), one))
    b = data.draw(views((*right[:-1], length, *right[-1:]), other))
    expected = rounded(np.dot(exact(a), exact(b)), product_type(a, b))
    assert_same(home.call("dot", home.put_view(a), home.put_view(b)), expected)


@given(st.data(), shapes(2), real_types, real_types)
def test_vecdot_and_matvec_are_exact_and_broadcast(home, data, shape, one, other):
    a = data.draw(views(shape, one))
    stack = tuple(data.draw(st.sampled_from([1, size])) for size in shape[:-2])
    x = data.draw(views((*stack[data.draw(st.integers(0, 1)):], shape[-1]), other))
    expected = rounded((exact(a) * exact(x)[..., None, :]).sum(-1), product_type(a, x))
    assert_same(home.call("matvec", home.put_view(a), home.put_view(x)), expected)
    assert_same(home.call("vecdot", home.put_view(x[..., None]), home.put_view(a.mT), axis=-2),
                expected)


def test_only_vecdot_conjugates(home):
    a, b = home.put([[1 + 2j, 1e20j, 1e20]]), home.put([3 - 1j, 1j, 1])
    assert home.call("dot", a, b).tolist() == home.call("matvec", a, b).tolist() == [5 + 5j]
    assert home.call("vecdot", a, home.put([3 - 1j, 1j, -1])).tolist() == [1 - 7j]
    assert home.call("dot", home.put(2.0), b).tolist() == [6 - 2j, 2j, 2]


def sparse_here(home, matrix):
    if home.library == "cupy":
        return getattr(importlib.import_module("cupyx.scipy.sparse"),
                       f"{matrix.format}_matrix")(matrix)
    if home.library == "torch":
        make = getattr(home.module, f"sparse_{matrix.format}_tensor")
        return make(*map(home.put, (matrix.indptr, matrix.indices, matrix.data)), matrix.shape,
                    check_invariants=False)
    return matrix


@pytest.mark.filterwarnings("ignore:Sparse")
@pytest.mark.parametrize("form", ["csr", "csc"])
@pytest.mark.parametrize("types", [("float64", "float64"), ("float32", "float32"),
                                   ("float32", "float64"), ("float64", "int8")], ids="-".join)
def test_sparse_products_are_exact(mutable, form, types):
    sparse = pytest.importorskip("scipy.sparse")
    random = np.random.default_rng(5)
    dense = hard_data(random, (30, 41), types[0]) * (random.random((30, 41)) < 0.3)
    dense[7] = 0
    x = hard_data(random, (2, 41), types[1])
    matrix = sparse_here(mutable, sparse.csr_array(dense).asformat(form))
    expected = rounded(exact(x).dot(exact(dense).T), product_type(dense, x))
    assert_same(mutable.call("matvec", matrix, mutable.put(x[0])), expected[0])
    assert_same(mutable.call("matvec", matrix, mutable.put(x)), expected)


def test_a_bad_sparse_matrix_is_refused_before_out_is_written():
    sparse = pytest.importorskip("scipy.sparse")
    matrix, out = sparse.csr_array(np.eye(3)), np.full(3, 7.0)
    with pytest.raises(TypeError, match="x1 is sparse, in coo.*tocsr"):
        tv.matvec(matrix.tocoo(), out)
    with pytest.raises(TypeError, match="a is sparse"):
        tv.sum(matrix)
    with pytest.raises(ValueError, match=r"x1 has shape \(3, 3\) and x2 has \(2,\)"):
        tv.matvec(matrix, [1, 2])
    matrix.indices[2] = 3
    with pytest.raises(IndexError, match=r"indices\[2\] is not a column of x1"):
        tv.matvec(matrix, np.ones(3), out)
    assert out.tolist() == [7, 7, 7]


def test_a_product_may_overwrite_its_vector(mutable):
    x = mutable.put([1.0, 2.0])
    tv.matvec(mutable.put([[0.0, 1.0], [1.0, 1.0]]), x, x, impl=mutable.impl)
    assert mutable.get(x).tolist() == [2, 3]
