import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cli.launch import ROOT
from sim import theory
from sim.frames import frames
from sim.simulator import RIGHT, simulate

seeds = st.integers(0, 2**32 - 1)


def reference_passes(acceptance, window, length, seed):
    hits = np.random.default_rng(seed).random(length) < acceptance
    position = passes = 0
    while position < length:
        misses = [at for at in range(position, min(position + window, length)) if not hits[at]]
        position = min([*misses, position + window]) + 1
        passes += 1
    return passes


@given(st.floats(0, 1), st.integers(1, 12), st.integers(1, 60), seeds)
def test_a_run_writes_the_right_text_in_the_right_number_of_passes(acceptance, window, n, seed):
    trace = simulate(acceptance, window, n, seed)
    assert trace.tokens == (RIGHT,) * n
    assert trace.target_passes == reference_passes(acceptance, window, n, seed)


@pytest.mark.parametrize(("acceptance", "window"), [(0, 4), (0.3, 2), (0.8, 4), (0.9, 12), (1, 4)])
def test_a_long_run_meets_the_theory(acceptance, window):
    trace = simulate(acceptance, window, 30_000, seed=1)
    expected = theory.tokens_per_pass(acceptance, window)
    assert trace.tokens_per_pass == pytest.approx(expected, rel=0.03)
    assert trace.acceptance == pytest.approx(acceptance, abs=0.01)


@settings(max_examples=8)
@given(seeds)
def test_passes_never_rise_with_either_slider(seed):
    prepared = frames(36, seed)
    passes = np.array(
        [[len(f) // 2 for f in prepared["rounds"][i]] for i in prepared["pattern_at"]]
    )
    assert passes.shape == (101, 12)
    assert (np.diff(passes, axis=0) <= 0).all()
    assert (np.diff(passes, axis=1) <= 0).all()
    assert passes[55, 2] == reference_passes(0.55, 3, 36, seed)


def test_sim_needs_nothing_but_numpy():
    program = """
import importlib, pkgutil, sys, numpy.random
before = set(sys.modules)
for module in pkgutil.iter_modules(["sim"]):
    importlib.import_module(f"sim.{module.name}")
print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names - {"numpy"})
"""  # noqa: E501
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT) == b"{'sim'}\n"
