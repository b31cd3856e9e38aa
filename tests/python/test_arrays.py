"""The forms in which data may come."""

import array
import ctypes
import mmap

import numpy as np
import pytest

import twinvec as tv
from homes import Home
from oracle import assert_same, hard_data
from processes import run_python

DATA = hard_data(np.random.default_rng(8), (37, 29), "float32")


def results(x):
    return [tv.sum(x), tv.var(x, 0), tv.cumsum(x, 1), tv.argmax(x), tv.add(x, x), tv.dot(x, x[0])]


def assert_same_results(x, plain):
    for found, expected in zip(results(x), results(plain)):
        assert_same(np.asarray(found), np.asarray(expected))


@pytest.mark.parametrize("impl", ["raw", "thrust", "cpu"])
@pytest.mark.parametrize("place", [Home("numpy"), Home("torch"), Home("jax"), Home("torch", True),
                                   Home("cupy", True), Home("jax", True)], ids=str)
def test_one_array_gives_the_same_bits_from_every_library_and_back_end(place, impl):
    home = Home(place.library, place.on_gpu, impl).require()
    random = np.random.default_rng(9)
    x, index = hard_data(random, (600, 700), "float32"), random.integers(0, 600, 600)
    for name, arrays, options in [
            ("sum", [x], {}), ("sum", [x], {"axis": 0}), ("std", [x], {"axis": 1}),
            ("norm", [x], {}), ("cumsum", [x], {}), ("matvec", [x, x[0]], {}),
            ("scatter_add", [x, index, x], {})]:
        expected = getattr(tv, name)(*map(np.copy, arrays), **options)
        assert home.call(name, *map(home.put, arrays), **options).tobytes() == expected.tobytes()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i2", "i8", "c8"])
@pytest.mark.parametrize("order", "<>")
def test_swapped_and_misaligned_elements_are_read_and_written(dtype, order):
    plain = hard_data(np.random.default_rng(10), (9, 700), dtype)
    records = np.zeros(plain.shape, [("tag", "u1"), ("value", order + dtype)])
    records["value"] = plain
    for x in (records["value"], plain.astype(order + dtype)):
        assert_same(tv.sum(x, 1), tv.sum(plain, 1))
        assert_same(tv.cumsum(x), tv.cumsum(plain))
        np.testing.assert_array_equal(tv.scale(-1, x), -plain)
    assert not records["tag"].any()


def test_a_read_only_file_is_read_in_place(tmp_path):
    np.save(tmp_path / "x.npy", DATA)
    assert_same_results(np.load(tmp_path / "x.npy", mmap_mode="r"), DATA)


def test_sixty_four_dimensions_work():
    x = np.arange(2.0**10).reshape((2,) * 10 + (1,) * 54).T
    assert_same(tv.sum(x, tuple(range(0, 64, 2))), x.sum(tuple(range(0, 64, 2))))


def test_results_keep_their_inputs_order():
    x = np.asfortranarray(DATA)
    assert tv.cumsum(x, 0).flags.f_contiguous and tv.add(x, 1).flags.f_contiguous


def test_no_matrix_is_copied():
    grown = run_python("""
        import resource, numpy as np, twinvec as tv
        x = np.ones((60, 1000, 1000), "float32")
        peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        before = peak()
        m = x.reshape(6000, -1)
        tv.var(m[:, 1:]), tv.argmax(m.T), tv.sum(m[::-1, ::2], 0), tv.mean(m.view("uint8")[:2000])
        tv.sum(x, 1), tv.std(x, (0, 2)), tv.matvec(x.mT, x[0, 0]), tv.scale(2, m[:, 1:])
        tv.cumsum(x, 1, out=x)
        print((peak() - before) * 1024 / x.nbytes)""")
    assert float(grown) < 0.15


def test_lists_and_buffers_give_numbers_and_lists():
    assert repr(tv.sum([1e30, 3, -1e30])) == "3.0"
    assert repr(tv.sum(range(5))) == "10"
    assert tv.sum([2**62, 1, -2**62]) == tv.sum([True, False]) == 1
    assert tv.sum([(1, 2j), (3, 4)], 0) == [4, 4 + 2j]
    assert tv.cumsum([[1, 2], [3, 4]], 1) == [[1, 3], [3, 7]]
    assert tv.sum([]) == 0 and tv.sum([[], []], 1) == [0, 0] and tv.bincount([]) == []
    assert tv.sum(b"\xff\xff") == 510
    assert tv.sum((ctypes.c_double * 2 * 2)((1, 2), (3, 4)), 0) == [4, 6]
    numbers = array.array("f", [1, 2, 3])
    assert tv.scale(2, numbers) is numbers and tv.sum(memoryview(numbers)[::-2]) == 8
    with mmap.mmap(-1, 16) as mapped:  # It could not close if its buffer were still held.
        assert tv.max(mapped) == 0


def test_other_containers_come_through_their_protocols():
    class Convertible:
        def __array__(self, dtype=None, copy=None):
            return DATA

    class Exporter:
        __dlpack__, __dlpack_device__ = DATA.__dlpack__, DATA.__dlpack_device__

    assert_same(tv.sum(Convertible(), 0), tv.sum(DATA, 0))
    assert tv.sum(Exporter(), 0) == tv.sum(DATA, 0).tolist()


def test_no_array_library_is_imported_unless_it_is_used():
    assert run_python("""
        import sys, twinvec as tv
        tv.cumsum([1.5]), float(tv.ExactSum([1]))
        print({"numpy", "torch", "cupy", "jax", "scipy"} & set(sys.modules))""") == "set()"


def test_bfloat16_gives_float32(home):
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    plain = DATA.astype(bfloat16).astype("float32")
    x = home.put(plain).bfloat16() if home.library == "torch" else home.put(plain.astype(bfloat16))
    for name in ("sum", "max", "cumsum"):
        assert_same(home.call(name, x, 0), getattr(tv, name)(plain, 0))


@pytest.mark.parametrize("place", [Home("torch"), Home("torch", True)], ids=str)
def test_torchs_lazy_signs_are_applied(place):
    home = place.require()
    z = hard_data(np.random.default_rng(11), (5, 6), "complex64")
    here = home.put(z)
    assert here.conj().imag.is_neg()
    for name in ("sum", "mean", "cumsum"):
        assert_same(home.call(name, here.conj(), 0), getattr(tv, name)(z.conj(), 0))
    assert_same(home.call("max", here.conj().imag), (-z.imag).max())
    assert_same(home.call("matvec", here.mH, here[:, 0]), tv.matvec(z.conj().T, z[:, 0]))
    tv.add(home.put(z), 1j, out=here.conj())
    assert_same(home.get(here), (z + 1j).conj())


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_gradients_are_never_lost_silently(torch):
    x = torch.ones(3, requires_grad=True)
    for call in (lambda: tv.sum(x), lambda: tv.scale(2, x), lambda: tv.ExactSum(x),
                 lambda: tv.dot(x.detach(), 2 * x), lambda: tv.add(1, 2, out=x)):
        with pytest.raises(TypeError, match=r": \w+ requires a gradient.*detach"):
            call()
    with pytest.raises(TypeError, match="a holds a torch.Tensor"):
        tv.sum(list(x))
    with torch.autograd.forward_ad.dual_level(), pytest.raises(TypeError, match="a has a forward"):
        tv.sum(torch.autograd.forward_ad.make_dual(torch.ones(3), torch.ones(3)))
    loss = (x * x).sum()
    with torch.no_grad():
        assert tv.sum(tv.scale(2, x)) == 6
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tensors_that_are_traced_or_have_no_memory_are_refused(torch):
    from torch.jit._trace import trace  # Newer versions no longer export it.
    for call in (lambda: tv.sum(torch.ones(2, device="meta")),
                 lambda: tv.sum(torch.ones(2).to_sparse()),
                 lambda: trace(lambda x: tv.sum(x), torch.ones(2)),
                 lambda: torch.vmap(tv.sum)(torch.ones(2, 2))):
        with pytest.raises(TypeError, match="twinvec.sum: a "):
            call()


@pytest.mark.parametrize("place", [Home("jax"), Home("jax", True)], ids=str)
def test_jax_keeps_its_rules(place):
    jax = place.require().module
    x = place.put(DATA)
    assert x[0][tv.argmax(x[0])] == DATA[0].max()
    assert tv.sum(place.put(np.full(4, 2**30, "int32"))).item() == 2**32
    first, second = tv.sum(x), tv.max(x)
    assert (first, second) == (tv.sum(DATA), DATA.max())
    with pytest.raises(TypeError, match="out is a JAX array"):
        tv.cumsum(x, 0, out=x)
    for transform in (jax.jit, jax.grad, jax.vmap):
        with pytest.raises(TypeError, match="a is traced.*pure_callback"):
            transform(tv.sum)(x)
    assert jax.jit(lambda y: y + tv.sum(x))(0) == first
    result = jax.ShapeDtypeStruct((), "float32")
    assert jax.jit(lambda y: jax.pure_callback(tv.sum, result, y))(x) == first
