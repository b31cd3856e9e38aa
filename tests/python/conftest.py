import os

import pytest
from hypothesis import HealthCheck, settings

from homes import HOMES, Home

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None,
                          max_examples=int(os.environ.get("TWINVEC_TEST_EXAMPLES", "60")),
                          suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(params=HOMES, ids=str, scope="session")
def home(request):
    return request.param.require()


@pytest.fixture(params=[home for home in HOMES if home.library != "jax"], ids=str, scope="session")
def mutable(request):
    """A home whose arrays have strides, and can be written."""
    return request.param.require()


@pytest.fixture(params=[Home("torch", True), Home("cupy", True, "thrust")], ids=str)
def queued(request):
    """A home whose library has a current stream."""
    return request.param.require()


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cuda_torch():
    return Home("torch", True).require().module


def pytest_terminal_summary(terminalreporter):
    """The line from which tests/run counts."""
    passed, failed, skipped = (len(terminalreporter.stats.get(outcome, ()))
                               for outcome in ("passed", "failed", "skipped"))
    terminalreporter.line(f"test cases: {passed + failed + skipped} | {passed} passed | "
                          f"{failed} failed | {skipped} skipped")
