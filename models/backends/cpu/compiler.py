"""How the kernels are compiled, and what this processor offers them."""

import hashlib
import platform
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding
from numba import extending
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Function = TypeVar("Function", bound=Callable[..., object])

_FEATURES = (numba.config.CPU_FEATURES or binding.get_host_cpu_features().flatten()).split(",")
# Floats in a vector. On Arm, LLVM makes each of two registers, of which there are twice as many.
LANES = 16 if "+avx512f" in _FEATURES else 8
CONVERTS_FLOAT16 = "+f16c" in _FEATURES or platform.machine().lower() in ("aarch64", "arm64")
# Its function writes LLVM code, and kernels call it without the first argument.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic

_SOURCES = b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))


def compiled(function: Function) -> Function:
    # numba's cache looks only at a function's own file, and would miss a change in what it calls.
    function.__qualname__ += "_" + hashlib.sha256(_SOURCES).hexdigest()[:8]
    # Sums may be reordered so that they vectorise, but a NaN must still come out as a NaN.
    options: dict[str, Any] = {
        "fastmath": {"reassoc", "contract", "nsz"},
        "nogil": True,
        "error_model": "numpy",
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(Function, numba.njit(**options)(function))
