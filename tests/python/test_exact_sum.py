import copy
import math
import pickle
import struct

import numpy as np
import pytest

import twinvec as tv
from oracle import exact, hard_data, nearest


def test_pieces_in_any_order_give_the_exact_sum(home):
    random = np.random.default_rng(12)
    x, y = hard_data(random, (2, 6, 50), "float64")
    total = tv.ExactSum()
    for k in random.permutation(6):
        total.add(home.put(x[k]), impl=home.impl)
    total += tv.ExactSum(home.put_view(x.T[::2]), home.put(y.T[::2].astype("f4")), impl=home.impl)
    total += 0.1
    value = exact(x).sum() + (exact(x) * exact(y.astype("f4"))).T[::2].sum() + exact(0.1)
    assert float(total) == nearest(value, "float64")
    assert total.round(np.float32) == nearest(value, "float32")


def test_float32_is_not_reached_through_float64():
    assert tv.ExactSum([1, 2**-24, 2**-80]).round("float32") == 1 + 2**-23


def test_sums_are_values():
    one = tv.ExactSum([1e300, 1])
    assert float(one + -1e300) == float(np.array([-1e300]) + one) == 1 and float(one) == 1e300
    assert sum([one, one]) == tv.ExactSum([2e300, 2]) != tv.ExactSum(2e300)
    assert tv.ExactSum(math.inf) == one + math.inf and tv.ExactSum(math.nan) != one + math.nan
    duplicate = copy.copy(one)
    duplicate += duplicate
    assert duplicate == one + one
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert bytes(pickle.loads(pickle.dumps(one, protocol))) == bytes(one)
        assert pickle.loads(pickle.dumps(tv.ExactSum(), protocol)) == tv.ExactSum()


def stored_pickle(version, data):
    """As release 0.1.0 writes one, with protocol 3."""
    return (b"\x80\x03ctwinvec\nExactSum\nq\x00)\x81q\x01K" + bytes([version]) + b"B"
            + struct.pack("<I", len(data)) + data + b"q\x02\x86q\x03b.")


def test_version_1_is_still_read_and_written():
    # The first sum of tests/stored_sums_test.cpp.
    words = {34: 0x4000, 66: 0x99999a00, 67: 0x19999999, 97: 0x759c0000, 98: 0xe43c8800, 99: 0x17,
             138: 0x8}
    data = struct.pack("<139Q", *(words.get(k, 0) for k in range(139)))
    total = pickle.loads(stored_pickle(1, data))
    assert float(total + [-1e300, -0.1]) == 2**-1074
    assert bytes(tv.ExactSum.from_bytes(data)) == data
    assert pickle.dumps(tv.ExactSum([1e300, 0.1, 2**-1074]), 3) == stored_pickle(1, data)


@pytest.mark.parametrize("version, data, message", [
    (2, bytes(1112), "version 2"), (1, bytes(1111), "data"), (1, b"\x7f" * 1112, "data")],
    ids=["later", "short", "damaged"])
def test_other_states_are_refused(version, data, message):
    with pytest.raises(ValueError, match=message):
        pickle.loads(stored_pickle(version, data))
