import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import twinvec as tv
from oracle import assert_same
from processes import run_python


def test_threads_get_their_own_results(home):
    rows = np.random.default_rng(13).standard_normal((8, 100_000))
    total = tv.ExactSum()

    def work(k):
        x = home.put(rows[k % 8])
        total.add(x, impl=home.impl)
        return home.call("std", x)

    with ThreadPoolExecutor(4) as pool:
        assert_same(np.array(list(pool.map(work, range(32)))), np.tile(tv.std(rows, 1), 4))
    assert float(total) == 4 * tv.sum(rows)


def test_the_gil_is_released():
    x, started, seen = np.ones(1000), threading.Event(), []
    tv.sum(x)
    other = threading.Thread(target=lambda: started.wait() and seen.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So this thread gives way only where it releases the GIL.
    try:
        other.start()
        started.set()
        for _ in range(1000):
            if not seen:
                tv.sum(np.broadcast_to(x, (10_000, 1000)), 1)
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_daemon_thread_in_a_call_lets_the_process_end():
    assert run_python("""
        import threading, numpy as np, twinvec as tv
        x, has_summed = np.ones(20_000), threading.Event()
        def work():
            while tv.sum(x):
                has_summed.set()
        threading.Thread(target=work, daemon=True).start()
        print(has_summed.wait())""") == "True"


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_processes_work_after_the_parent_has_used_threads(method):
    assert run_python(f"""
        import multiprocessing, warnings, numpy as np, twinvec as tv
        warnings.simplefilter("ignore", DeprecationWarning)  # Of a fork beside threads.
        x = np.random.default_rng(14).standard_normal((4, 1 << 20))
        whole = tv.sum(x)
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print(float(sum(pool.map(tv.ExactSum, x))) == whole,
                  pool.map(tv.sum, x) == tv.sum(x, 1).tolist())""") == "True True"
