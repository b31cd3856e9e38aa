import inspect
from fractions import Fraction

import numpy as np
import pytest

import twinvec as tv

X = np.ones((2, 3))
F32 = np.ones(3, "float32")
HUGE = np.broadcast_to(1.0, (2**30, 2**27))


class Masked:
    def __array__(self, dtype=None, copy=None):
        return np.ma.masked_array(X, True)


REFUSALS = [
    (lambda: tv.sum(X, 2), tv.AxisError, r"sum: axis 2 is out of range for a.*\(2, 3\)"),
    (lambda: tv.cumsum(X, -3), IndexError, "axis -3"),
    (lambda: tv.sum(X, 10**30), ValueError, "axis"),
    (lambda: tv.sum(X, (0, -2)), ValueError, "axis has 0 twice"),
    (lambda: tv.sum(X, 1.0), TypeError, "axis needs an integer, not float"),
    (lambda: tv.argmax(X, (0,)), TypeError, "axis needs an integer, not tuple"),
    (lambda: tv.sum(X, impl="gpu"), ValueError, "impl is 'gpu'"),
    (lambda: tv.sum(X, impl="\udc80"), ValueError, "impl is '.udc80'"),
    (lambda: tv.sum(X, dtype="\udc80"), TypeError, "dtype is .udc80"),
    (lambda: tv.sum(X, impl=1), TypeError, "impl is 1"),
    (lambda: tv.var(X, ddof=-1), ValueError, "ddof is -1"),
    (lambda: tv.var(X, ddof=0.5), ValueError, "ddof is 0.5"),
    (lambda: tv.var(X, ddof=None), TypeError, "ddof needs an integer"),
    (lambda: tv.sum(X, dtype="float32"), TypeError, "dtype is float32, but a is float64"),
    (lambda: tv.sum(X, dtype="text"), TypeError, "dtype is text"),
    (lambda: tv.cumsum([1], dtype="int32"), TypeError, "dtype is int32"),
    (lambda: tv.sum(X, 0, out=F32), TypeError, "out is float32"),
    (lambda: tv.dot(X.T, X[:, 0], F32), TypeError, "out is float32"),
    (lambda: tv.add(X[0], 1, F32), TypeError, "x1 is float64, which out's float32"),
    (lambda: tv.sum(X, 0, out=np.ones(2)), ValueError, r"out has shape \(2,\)"),
    (lambda: tv.sum(X, 0, out=[0, 0, 0]), TypeError, "out is a list"),
    (lambda: tv.sum(X, 0, out=np.broadcast_to(X[0], 3)), ValueError, "out is read-only"),
    (lambda: tv.scale(2, np.ndarray(3, float, X, strides=0)), ValueError, "x is written"),
    (lambda: tv.max(X[:0], 0), ValueError, "a is empty"),
    (lambda: tv.var(X * 1j), TypeError, "a is complex"),
    (lambda: tv.norm(X, 2), ValueError, "ord is 2 over 2 axes"),
    (lambda: tv.sum(None), TypeError, "a cannot be read.*NoneType"),
    (lambda: tv.sum("12"), TypeError, "a cannot be read"),
    (lambda: tv.sum(np.array(["1"])), TypeError, "a has elements of <U1"),
    (lambda: tv.sum(X.astype(object)), TypeError, "a has elements of object"),
    (lambda: tv.sum(X.astype(np.longdouble)), TypeError, "a has elements of float128"),
    (lambda: tv.sum(X.astype("m8[s]")), TypeError, "a cannot be read"),
    (lambda: tv.sum(np.ma.masked_array(X, True)), TypeError, "a is a masked array"),
    (lambda: tv.sum([[1], [2, 3]]), ValueError, "a has rows of different lengths"),
    (lambda: tv.sum([1, [2]]), ValueError, "a has rows of different lengths"),
    (lambda: tv.sum([2**63]), ValueError, "a has an integer beyond int64"),
    (lambda: tv.sum([2**53 + 1, 0.5]), ValueError, "a holds 9007199254740993"),
    (lambda: tv.sum([Fraction(1, 3)]), ValueError, "a holds Fraction"),
    (lambda: tv.sum([2**62] * 2), ValueError, "result for a does not fit"),
    (lambda: tv.cumsum([2**62] * 2), ValueError, "result for a does not fit"),
    (lambda: tv.var(np.array([2**53 + 1, 0])), ValueError, r"a has integers beyond 2\*\*53"),
    (lambda: tv.max(np.array([2**63, 0], "uint64")), ValueError, "a has integers beyond int64"),
    (lambda: tv.add(np.ones(1, "uint8"), 256), ValueError, "x2 has a value"),
    (lambda: tv.add(np.ones(1, "uint64"), -1), ValueError, "x2 has a value"),
    (lambda: tv.add(X, X.T), ValueError, r"x1 has shape \(2, 3\) and x2 has \(3, 2\)"),
    (lambda: tv.dot(X, X), ValueError, "a has shape .* and b has"),
    (lambda: tv.matvec(F32, F32), ValueError, "x1 has shape"),
    (lambda: tv.scale(0.5, np.ones(2, int)), TypeError, "a is float64"),
    (lambda: tv.scale(np.float64(1e-50), F32), ValueError, "a has a value that x's float32"),
    (lambda: tv.scatter_add(X, ([0, 1], [1, 0]), 1), TypeError, "index is a tuple"),
    (lambda: tv.ExactSum(None, X), TypeError, "x cannot be read"),
    (lambda: tv.sum(Masked()), TypeError, "a is a masked array"),
    (lambda: tv.scale(F32, X), ValueError, "a has shape"),
    (lambda: tv.axpy(1, X, X[0]), ValueError, "x has shape"),
    (lambda: tv.axpy(1, X[0], F32), TypeError, "x is float64, which y's float32"),
    (lambda: tv.scatter_add(F32, [0, 3], 1), IndexError, r"index\[1\] is outside"),
    (lambda: tv.scatter_add(X, [0, -1], 1), IndexError, r"index\[1\] is outside"),
    (lambda: tv.scatter_add(X[:0], [0], 1), IndexError, r"index\[0\] is outside"),
    (lambda: tv.scatter_add(F32, [0.0], 1), TypeError, "index is float64"),
    (lambda: tv.scatter_add(F32, [0], [0.1]), ValueError, "rows has a value"),
    (lambda: tv.scatter_add(X, [0], [1, 2]), ValueError, "rows has shape"),
    (lambda: tv.scatter_add(F32.astype("f2"), [0], 1), TypeError, "table is float16"),
    (lambda: tv.bincount([1, -1]), ValueError, "x has an element below 0"),
    (lambda: tv.bincount([1], [1, 2]), ValueError, "weights has shape"),
    (lambda: tv.bincount([1], minlength=-1), ValueError, "minlength is -1"),
    (lambda: tv.bincount([1], length=1), IndexError, r"x\[0\] is outside"),
    (lambda: tv.bincount([2**62]), MemoryError, "the result"),
    (lambda: tv.cumsum(HUGE), MemoryError, "the result"),
]


@pytest.mark.parametrize("call, kind, message", REFUSALS, ids=[row[2] for row in REFUSALS])
def test_a_refusal_names_the_argument_and_writes_nothing(call, kind, message):
    with pytest.raises(kind, match=r"^twinvec\..*" + message):
        call()
    assert (X == 1).all() and (F32 == 1).all()


def test_a_result_that_is_too_large_is_a_memory_error(mutable):
    with pytest.raises(MemoryError, match="the result"):
        tv.cumsum(mutable.put_view(np.broadcast_to(np.ones(1), 2**47)), impl=mutable.impl)


def test_a_tracer_that_would_miss_the_call_is_refused(torch):
    from torch.fx.experimental.proxy_tensor import make_fx
    x = torch.ones(3)
    for transform in (make_fx, torch.func.functionalize, torch.func.grad):
        with pytest.raises(TypeError, match="a is used under"):
            transform(lambda y: y.sum() * tv.sum(x))(x)
    with pytest.raises(TypeError, match="x1 is a Linear"):
        tv.matvec(torch.nn.Linear(3, 2), x)
    assert tv.sum(x.shape) == 3


def test_a_missing_back_end_is_not_replaced():
    if tv.available("raw"):
        pytest.skip("there is a GPU")
    with pytest.raises(ValueError, match="twinvec.sum: impl=raw needs a CUDA GPU"):
        tv.sum(X, impl="raw")


def test_every_function_has_a_docstring_and_annotations():
    for name in set(tv.__all__) - {"Impl"}:
        function = getattr(tv, name)
        assert function.__doc__
        if inspect.isfunction(function):
            assert set(function.__annotations__) == {*inspect.signature(function).parameters,
                                                     "return"}
