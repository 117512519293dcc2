"""A real run: one prompt decoded plainly and speculatively, with what is needed to show it."""

from dataclasses import astuple, dataclass, field

from .. import limits, tree
from ..drafters.kinds import DRAFTERS
from ..errors import DraftlabError
from ..trace import Round, Trace
from .documents import Format
from .token_bytes import TokenBytes

# A page repeats what a file holds many times over, so every field of one has a bound.
_MOST_CHOICES = 8
_LONGEST_NAME = 500


@dataclass(frozen=True)
class Request:
    prompt: str
    window: int | None = None  # None: as long as drafting pays, judged round by round
    max_new_tokens: int = 64
    temperature: float = 0.0
    seed: int | None = None
    drafter: str = field(default="model", metadata={"since": 2})

    def check(self) -> None:
        """Refuse a prompt that is not worth loading a model for."""
        if not self.prompt.strip():
            raise DraftlabError("empty_prompt")
        if len(self.prompt) > limits.PROMPT_CHARACTERS:
            raise DraftlabError(
                "prompt_characters", count=len(self.prompt), limit=limits.PROMPT_CHARACTERS
            )
        try:
            self.prompt.encode()
        except UnicodeEncodeError as error:
            raise DraftlabError("prompt_encoding") from error


IN_A_BROWSER = "WebAssembly"  # as a run's hardware


@dataclass(frozen=True)
class Origin:
    """Which models ran, and where."""

    target: str
    draft: str
    hardware: str
    date: str

    @property
    def is_a_browser(self) -> bool:
        """Which has too little spare arithmetic for the clock, so its races are run in passes."""
        return self.hardware == IN_A_BROWSER


@dataclass(frozen=True)
class Difference:
    """The first place where two greedy outputs part."""

    index: int
    plain_token: int | None
    speculative_token: int | None
    logit_gap: float | None  # how far the plain lane's target preferred its own token


@dataclass(frozen=True)
class Run:
    request: Request
    origin: Origin
    prompt_tokens: tuple[int, ...]
    spelling: TokenBytes
    plain: Trace
    speculative: Trace

    @property
    def finished(self) -> bool:
        return "stopped" not in (self.plain.stop_reason, self.speculative.stop_reason)

    @property
    def identical(self) -> bool:
        return self.plain.tokens == self.speculative.tokens

    @property
    def passes_saved(self) -> int:
        return len(self.speculative.tokens) - self.speculative.target_passes

    @property
    def seconds_saved(self) -> float:
        """Against plain decoding of as many tokens. Negative when speculation lost."""
        return self.plain_seconds(len(self.speculative.tokens)) - self.speculative.seconds

    @property
    def speedup(self) -> float:
        return 1 + self.seconds_saved / self.speculative.seconds

    def plain_seconds(self, tokens: int) -> float:
        """How long plain decoding takes to write that many, at its measured pace."""
        first = self.plain.rounds[0].seconds  # reading the prompt does not grow with the text
        steps = len(self.plain.tokens) - 1
        step = (self.plain.seconds - first) / steps if steps else first
        return first + step * (tokens - 1)

    def first_difference(self) -> Difference | None:
        if self.identical:
            return None
        ours, theirs = (*self.plain.tokens, None), (*self.speculative.tokens, None)
        index = next(i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b)
        scores: dict[int | None, float] = {
            choice.token: choice.log_probability
            for choice in self.plain.target_favourites_at(index)
        }
        gap = None
        if ours[index] in scores:  # outside the favourites, the last of them bounds the gap
            gap = scores[ours[index]] - scores.get(theirs[index], min(scores.values()))
        return Difference(index, ours[index], theirs[index], gap)


def _check_tree(round_: Round, path: str) -> None:
    parents = round_.parents
    if len(parents) != len(round_.drafted) or any(not 0 <= p <= i for i, p in enumerate(parents)):
        raise ValueError(f"{path}.parents")
    paths = (tuple(tree.path_to(guess, parents)) for guess in range(len(parents) + 1))
    if len(round_.path) != round_.accepted or round_.path not in paths:
        raise ValueError(f"{path}.path")


def _check_round(round_: Round, path: str) -> None:
    if not 0 <= round_.accepted <= len(round_.drafted) <= limits.WINDOW.high:
        raise ValueError(f"{path}.accepted")
    if round_.parents or round_.path:
        _check_tree(round_, path)
    for name in ("draft_favourites", "target_favourites"):
        rows = getattr(round_, name)
        if len(rows) > len(round_.drafted) + 1 or any(len(row) > _MOST_CHOICES for row in rows):
            raise ValueError(f"{path}.{name}")
    if not round_.tokens:
        raise ValueError(f"{path}.accepted")
    parts = (round_.draft_seconds, round_.verify_seconds)
    if min(parts) < 0 or sum(parts) > round_.seconds + 1e-5 or round_.seconds > 3600:
        raise ValueError(f"{path}.seconds")


def _check_trace(trace: Trace, path: str = "") -> None:
    for index, round_ in enumerate(trace.rounds):
        _check_round(round_, f"{path}rounds[{index}]")


def _check_run(run: Run) -> None:
    request = run.request
    in_range = {
        "request.prompt": len(request.prompt) <= limits.PROMPT_CHARACTERS,
        "request.drafter": request.drafter in DRAFTERS,
        "request.window": request.window is None or request.window in limits.WINDOW,
        "request.max_new_tokens": request.max_new_tokens in limits.NEW_TOKENS,
        "request.seed": request.seed is None or request.seed in limits.SEED,
        "request.temperature": request.temperature in limits.TEMPERATURE,
        "origin": max(map(len, astuple(run.origin))) <= _LONGEST_NAME,
        "prompt_tokens": len(run.prompt_tokens) <= limits.PROMPT_TOKENS,
    }
    for name, fine in in_range.items():
        if not fine:
            raise ValueError(name)
    for name, trace in (("plain", run.plain), ("speculative", run.speculative)):
        _check_trace(trace, f"{name}.")
        timed = all(min(round_.verify_seconds, round_.seconds) >= 1e-7 for round_ in trace.rounds)
        if not timed or not 0 < len(trace.tokens) <= request.max_new_tokens:
            raise ValueError(f"{name}.rounds")
        if not run.spelling.covers(trace.rounds):
            raise ValueError("spelling")
    if run.plain.drafted:
        raise ValueError("plain.rounds")


RUN_FORMAT = Format("draftlab-run", 2, Run, 8_000_000, _check_run)
