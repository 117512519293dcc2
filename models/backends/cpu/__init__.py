"""The CPU kernels, compiled by numba for x86 or Arm. They need no torch."""
