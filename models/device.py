"""The machine: which device to use, what it is called and how much memory it has left."""

import ctypes
import gc
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import torch

from sim.errors import DraftlabError, first_line


def present() -> list[str]:
    """GPUs first."""
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [*(name for name, is_there in gpus.items() if is_there), "cpu"]


def choose(wanted: str) -> str:
    if wanted == "auto":
        return present()[0]
    if wanted not in present():
        raise DraftlabError("absent_device", device=wanted)
    return wanted


def check(device: str) -> None:
    """torch also lists a card that its build has no kernels for."""
    with failures_explained(device):
        square = torch.ones(2, 2, device=device)
        (square @ square).tolist()


def describe(device: str) -> str:
    if device == "cuda":
        return f"{torch.cuda.get_device_name()} (CUDA)"
    if device == "mps":
        return "Apple GPU (MPS)"
    name = platform.processor() or platform.machine()
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            name = found[1]
    return f"{name} ({torch.get_num_threads()} × CPU)"


def free_bytes(device: str) -> int:
    if device == "cuda":
        kept_for_reuse = torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        return int(torch.cuda.mem_get_info()[0] + kept_for_reuse)
    free = int(psutil.virtual_memory().available)
    # A container that passes its own limit is killed without a word, whatever the host has.
    with suppress(OSError, ValueError):
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return free


def release_memory() -> None:
    """Hand freed memory back to the system, or the check for the next pair would not count it."""
    gc.collect()
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)
    with suppress(RuntimeError):  # from a GPU that has failed
        if torch.cuda.is_available():
            torch.cuda.empty_cache()
        if torch.backends.mps.is_available():
            torch.mps.empty_cache()


@contextmanager
def failures_explained(device: str) -> Iterator[None]:
    """For work that is known to be sound, so that the fault is the device's."""
    try:
        with memory_errors_explained():
            yield
    except (RuntimeError, AssertionError, TypeError) as error:  # torch raises each for a device
        raise DraftlabError("device_failed", device=device, detail=first_line(error)) from error


@contextmanager
def memory_errors_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Each backend has its own wording, and only CUDA its own type.
        words = ("out of memory", "allocate memory", "not enough memory", "bad_alloc")
        if isinstance(error, MemoryError) or any(word in str(error).lower() for word in words):
            raise DraftlabError("out_of_memory") from error
        raise
