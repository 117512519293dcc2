"""Muon for the matrices, which gets more than Adam out of few tokens, and Adam for the rest."""

import torch
from torch import Tensor

from models.training.batched import fastest_precision

_MATRIX_RATE, _OTHER_RATE = 0.005, 0.003
_MOMENTUM, _DECAY = 0.85, 0.1
_WARM_UP, _COOL_DOWN = 0.03, 0.8  # shares of the whole run
_POLYNOMIAL, _ITERATIONS = (3.4445, -4.7750, 2.0315), 4  # Jordan et al., 2024


class Optimiser:
    """torch's own Muon always works in bfloat16, which crawls on a CPU that lacks it."""

    def __init__(self, module: torch.nn.Module) -> None:
        self._weights = {n: w for n, w in module.named_parameters() if w.requires_grad}
        self.state = {
            f"{moment}.{name}": torch.zeros_like(weight)
            for name, weight in self._weights.items()
            for moment in (("mean",) if _is_matrix(weight) else ("mean", "square"))
        }

    @torch.no_grad()
    def step(self, number: int, total: int) -> None:
        """`number` counts from 0."""
        warm_up = (number + 1) / (1 + _WARM_UP * total)
        schedule = min(warm_up, 1, (total - number) / (_COOL_DOWN * total))
        torch.nn.utils.clip_grad_norm_(self._weights.values(), 1.0)
        for name, weight in self._weights.items():
            if (gradient := weight.grad) is None:
                continue
            mean = self.state[f"mean.{name}"].lerp_(gradient, 1 - _MOMENTUM)
            if _is_matrix(weight):
                update = _orthogonalised(gradient.lerp_(mean, _MOMENTUM))
                weight.mul_(1 - schedule * _MATRIX_RATE * _DECAY)
                weight.sub_(update, alpha=schedule * _MATRIX_RATE * 0.2 * max(weight.shape) ** 0.5)
            else:
                square = self.state[f"square.{name}"].lerp_(gradient.square(), 1 - _MOMENTUM)
                weight.addcdiv_(mean, square.sqrt() + 1e-10, value=-schedule * _OTHER_RATE)
            weight.grad = None


def _is_matrix(weight: Tensor) -> bool:
    return weight.ndim == 2 and min(weight.shape) > 1


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1, so that rare directions learn as fast as common ones."""
    tall = len(matrix) > matrix.shape[1]
    x: Tensor = (matrix / matrix.norm().clamp(min=1e-12)).to(fastest_precision(matrix.device.type))
    x = x.T if tall else x
    a, b, c = _POLYNOMIAL
    for _ in range(_ITERATIONS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.T if tall else x
