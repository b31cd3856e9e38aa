"""What holds for arrays on a GPU."""

import numpy as np
import pytest

import twinvec as tv
from homes import Home
from oracle import assert_same, hard_data

SPIN_CYCLES = 1_000_000_000  # Over half a second.


def every_kind_of_call(x, index, table, impl=None):
    options = {"impl": impl}
    return [tv.sum(x, **options), tv.var(x, 0, **options), tv.nanmean(x[:, 1:], **options),
            tv.argmax(x.T, **options), tv.sum(x.reshape(30, 10, -1), 1, **options),
            tv.cumsum(x, 1, **options), tv.matvec(x, x[0], **options), tv.sum(index, **options),
            tv.add(x, 0.5, **options), tv.axpy(x[0, :1], x, table, **options),
            tv.scatter_add(table, index, x, **options),
            tv.bincount(index, x[:, 0], length=300, **options)]


def operands(seed, columns=200):
    random = np.random.default_rng(seed)
    x = np.resize(hard_data(random, (60_001,), "float32"), (300, columns))
    return [x, random.integers(0, 300, 300), x[::-1].copy()]


def side_stream(home):
    """A context manager, and a function that keeps the current stream busy."""
    if home.library == "torch":
        cuda = home.module.cuda
        stream = cuda.Stream()
        return cuda.stream(stream), lambda: cuda._sleep(SPIN_CYCLES), stream.query
    spin = home.module.RawKernel("""extern "C" __global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {} }""", "spin")
    stream = home.module.cuda.Stream(non_blocking=True)
    return stream, lambda: spin((1,), (1,), (np.int64(SPIN_CYCLES),)), lambda: stream.done


def test_work_is_queued_on_the_current_stream_and_does_not_wait(queued):
    scope, spin, is_idle = side_stream(queued)
    with scope:
        arrays, later = [list(map(queued.put, operands(seed))) for seed in (1, 2)]
        for _ in range(2):  # CUDA may wait to load a kernel, and the library to allocate.
            every_kind_of_call(*arrays, queued.impl)
            float(tv.ExactSum(arrays[0]))
            arrays[1][...] = later[1]
        spin()
        for now, then in zip(arrays, later):
            now[...] = then
        found = every_kind_of_call(*arrays, queued.impl)
        total = tv.ExactSum(arrays[0])
        assert not is_idle()
        for result, expected in zip(found, every_kind_of_call(*operands(2))):
            assert_same(queued.get(result), expected)
    assert total == tv.ExactSum(operands(2)[0])


@pytest.mark.parametrize("impl", ["raw", "thrust"])
@pytest.mark.parametrize("columns", [200, 30_000])
def test_a_graph_replays_on_new_data(cuda_torch, impl, columns):
    home = Home("torch", True)
    arrays = list(map(home.put, operands(3, columns)))
    graph = cuda_torch.cuda.CUDAGraph()
    with cuda_torch.cuda.graph(graph):
        found = every_kind_of_call(*arrays, impl)
    for seed in (4, 5):
        fresh = list(map(home.put, operands(seed, columns)))
        for now, then in zip(arrays, fresh):
            now.copy_(then)
        graph.replay()
        for result, expected in zip(found, every_kind_of_call(*fresh)):
            assert cuda_torch.equal(result, expected)


def test_graphs_replay_side_by_side_and_pass_their_workspaces_on(cuda_torch):
    cuda = cuda_torch.cuda
    data = cuda_torch.randn(4, 1 << 18, device="cuda")
    expected = tv.sum(data, 1).tolist()
    for _ in range(3):
        graphs, results = [cuda.CUDAGraph() for _ in data], []
        for graph, x in zip(graphs, data):
            with cuda.graph(graph):
                results.append(cuda_torch.stack([tv.sum(x) for _ in range(50)]))
        for graph in graphs:
            with cuda.stream(cuda.Stream()):
                graph.replay()
        cuda.synchronize()
        assert [set(sums.tolist()) for sums in results] == [{value} for value in expected]


def test_what_must_wait_is_refused_in_a_capture_that_survives(cuda_torch):
    x = cuda_torch.arange(5, device="cuda")
    graph, queued_total = cuda_torch.cuda.CUDAGraph(), tv.ExactSum(x)
    with cuda_torch.cuda.graph(graph):
        for call in (tv.bincount, tv.var, tv.ExactSum, lambda x: tv.sum(x, impl="cpu"),
                     lambda x: float(queued_total)):
            with pytest.raises(ValueError, match="graph capture"):
                call(x)
        total = tv.sum(x)
    graph.replay()
    assert total.item() == 10


def test_errors_of_queued_work_come_from_a_later_call(queued):
    table = queued.put([1.0, 2.0])
    tv.scatter_add(table, queued.put([0, 2]), 1, impl=queued.impl)
    with pytest.raises(IndexError, match=r"queued work, index\[1\] is outside"):
        tv.synchronize()
    tv.sum(queued.put([2**62, 2**62]), impl=queued.impl)
    assert queued.get(table).tolist() == [1, 2]
    with pytest.raises(ValueError, match="earlier work.*does not fit"):
        tv.sum(table, impl=queued.impl)
    assert queued.call("sum", table) == 3


def test_arrays_in_different_places_are_refused(cuda_torch):
    x = cuda_torch.ones(3, device="cuda")
    with pytest.raises(ValueError, match="b is on the host but a is on GPU 0"):
        tv.dot(x, np.ones(3))
    with pytest.raises(TypeError, match="b and a are of two libraries"):
        tv.dot(x, Home("cupy", True).require().put(np.ones(3)))
    assert tv.sum(cuda_torch.ones(3).pin_memory()).device.type == "cpu"


def test_jax_work_is_ordered_with_twinvecs():
    jax = Home("jax", True).require().module
    fill = jax.jit(lambda value: jax.numpy.full((64, 1 << 20), value, "float32"))
    results = []
    for value in range(20):
        # The input is dropped at once, and the next fill would take its memory.
        results.append(tv.cumsum(fill(value), 1, impl="thrust")[:, -1].max())
        fill(-1)
        assert tv.max(fill(value)) == value
    assert [float(result) for result in results] == [value * 2**20 for value in range(20)]


def test_a_copy_of_over_2_to_the_30_elements_is_whole(cuda_torch):
    x = cuda_torch.ones(3, 2**29 + 1, dtype=cuda_torch.int8, device="cuda")
    out = cuda_torch.zeros(3, 2**29 + 3, dtype=cuda_torch.int8, device="cuda")
    tv.scale(2, x, out[:, 1:-1])
    assert out[:, 1:-1].min() == 2 and not out[:, ::2**29 + 2].any()


def test_a_pinned_number_is_read_during_the_call(cuda_torch):
    x, number = cuda_torch.ones(4, device="cuda"), cuda_torch.ones(()).pin_memory()
    tv.add(x, number)
    cuda_torch.cuda._sleep(SPIN_CYCLES // 10)
    y = tv.add(x, number)
    number.fill_(100)
    assert y.tolist() == [2] * 4


def test_a_jax_array_in_pinned_memory_is_read_once_it_is_there():
    jax = Home("jax", True).require().module
    pinned = jax.sharding.SingleDeviceSharding(jax.devices()[0], memory_kind="pinned_host")
    assert tv.sum(jax.device_put(jax.numpy.ones(1 << 26), pinned)) == 2**26
