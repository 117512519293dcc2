import pytest

from models.backends.selection import KERNELS
from models.pair import time_passes


@pytest.fixture(autouse=True)
def _one_timing_pass(monkeypatch):
    lengths, _ = time_passes.__defaults__
    monkeypatch.setattr(time_passes, "__defaults__", (lengths, 0.0))


@pytest.fixture(params=KERNELS)
def kernels(request, monkeypatch):
    """Runs a test on the fast path, on swapped layers and on the portable fallback."""
    if request.param != "portable":
        from models import device

        linear = pytest.importorskip("models.backends.linear")
        if not linear.works() or device.choose("auto") != "cpu":
            pytest.skip("this machine does not use the packed kernels")
    monkeypatch.setenv("DRAFTLAB_KERNELS", request.param)
    return request.param
