"""What a pass costs on a server: the longer of reading from memory and doing the arithmetic.

It assumes that both run at the chip's peak and overlap perfectly, so it is an optimistic bound.
"""

from dataclasses import dataclass, replace

from sim import theory

_BYTES_PER_NUMBER = 2
USERS = (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)


@dataclass(frozen=True)
class Model:
    parameters: float
    layers: int
    width: int
    cached_width: int  # of the keys, and again of the values


@dataclass(frozen=True)
class Chip:
    bytes_per_second: float
    operations_per_second: float  # dense, 16-bit
    memory_bytes: float


@dataclass(frozen=True)
class ScaledDrafter:
    """A drafter, as a scaled-down target."""

    size: float
    acceptance: float


MODELS = {  # the shapes of Llama 3
    "1B": Model(1.24e9, 16, 2048, 512),
    "8B": Model(8.03e9, 32, 4096, 1024),
    "70B": Model(70.6e9, 80, 8192, 1024),
}
CHIPS = {
    "RTX 4090": Chip(1008e9, 165e12, 24e9),
    "A100": Chip(2000e9, 312e12, 80e9),
    "H100": Chip(3350e9, 989e12, 80e9),
    "H200": Chip(4800e9, 989e12, 141e9),
}
# Round assumptions, in the order that Spec-Bench found: not measurements.
DRAFTERS = {
    "lookup": ScaledDrafter(0.0, 0.4),
    "model": ScaledDrafter(0.12, 0.6),
    "heads": ScaledDrafter(0.05, 0.7),
}


@dataclass(frozen=True)
class Server:
    model: Model
    chip: Chip
    users: int
    context: int  # tokens that each user's text already has
    drafter: ScaledDrafter

    @property
    def bytes_read(self) -> float:
        """By every pass: the weights once, and each user's own keys and values."""
        cached = 2 * self.model.layers * self.model.cached_width * self.context
        return _BYTES_PER_NUMBER * (self.model.parameters + self.users * cached)

    @property
    def reading_seconds(self) -> float:
        return self.bytes_read / self.chip.bytes_per_second

    def arithmetic_seconds(self, window: int) -> float:
        attention = 4 * self.model.layers * self.model.width * self.context
        operations = self.users * (window + 1) * (2 * self.model.parameters + attention)
        return operations / self.chip.operations_per_second

    def verify_cost(self, window: int) -> float:
        plain = max(self.reading_seconds, self.arithmetic_seconds(0))
        return max(self.reading_seconds, self.arithmetic_seconds(window)) / plain

    def speedup(self, window: int) -> float:
        """Window 0 is plain decoding."""
        drafter = self.drafter
        return theory.speedup(drafter.acceptance, window, drafter.size, self.verify_cost(window))

    def scheduled_window(self, longest: int) -> int:
        """As DSpark's scheduler does: verify only as many guesses as pay at this load."""
        return max(range(longest + 1), key=self.speedup)

    def by_load(self) -> list["Server"]:
        return [replace(self, users=users) for users in USERS]

    def users_at_first_loss(self, window: int) -> int | None:
        loads = (replace(self, users=users) for users in range(1, USERS[-1] + 1))
        return next((load.users for load in loads if load.speedup(window) < 1), None)
