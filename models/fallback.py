"""Why models run more slowly than they might. No torch."""

from dataclasses import dataclass
from typing import Literal

from sim.errors import DraftlabError

# A fallback leaves the user nothing to do about these, so it gives them other words.
_WITHOUT_ADVICE = {"out_of_memory": "no_room", "too_little_memory": "no_room"}
# Errors that slower kernels, or the CPU, may not meet.
DEVICE_FAULTS = ("device_failed", "wrong_results", "too_little_gpu_memory", *_WITHOUT_ADVICE)


@dataclass(frozen=True)
class Fallback:
    to: Literal["cpu", "slower_kernels"]
    code: str
    values: dict[str, object]

    @classmethod
    def after(cls, error: DraftlabError, to: Literal["cpu", "slower_kernels"]) -> "Fallback":
        """The error itself is not kept, because its traceback holds the weights that failed."""
        return cls(to, _WITHOUT_ADVICE.get(error.code, error.code), error.values)

    @property
    def why(self) -> DraftlabError:
        return DraftlabError(self.code, **self.values)
