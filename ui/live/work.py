"""What the pages ask of the models. It runs in a job's thread, or in a browser's worker."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from lesson.runs.drafting_game import Game, Turn, check_length
from lesson.runs.rows import token_rows
from lesson.runs.staging import real_round
from lesson.texts import Texts
from sim import limits
from sim.drafters.kinds import DRAFTERS, uses_draft_model
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Round, Trace
from ui.live.job import Job

if TYPE_CHECKING:
    from models.base_pair import BasePair
    from models.pair import Pair

_ANY_LANGUAGE = Texts("", {"tokens.end": "■"})


def request_of(action: Mapping[str, Any]) -> Request:
    """As web/live/live-form.js sends it."""

    def number(name: str, limit: limits.Limit) -> float:
        return limit.read(name, action.get(name))

    prompt = str(action.get("prompt", ""))
    # The browser sends a huge paste cut short, with its true length.
    if isinstance(count := action.get("characters"), int) and count > limits.PROMPT_CHARACTERS:
        raise DraftlabError("prompt_characters", count=count, limit=limits.PROMPT_CHARACTERS)
    drafter = next((name for name in DRAFTERS if name == action.get("drafter")), "model")
    return Request(
        prompt,
        None if action.get("auto") else int(number("window", limits.WINDOW)),
        int(number("length", limits.NEW_TOKENS)),
        number("temperature", limits.TEMPERATURE),
        drafter=drafter,
    )


def streamed_runs(
    request: Request, windows: Sequence[int | None], pair: "BasePair", job: Job
) -> list[Run]:
    return _streamed([replace(request, window=window) for window in windows], pair, job)


def fastest_run(request: Request, pair: "Pair", job: Job) -> list[Run]:
    from models import first_press

    fastest = first_press.timed(pair, job.timing)[0]
    return _streamed([replace(request, drafter=fastest.drafter)], pair, job)


def every_drafter(prompt: str, pair: "Pair", job: Job) -> list[Run]:
    return _streamed([Request(prompt, drafter=name) for name in pair.drafters()], pair, job)


def _streamed(requests: Sequence[Request], pair: "BasePair", job: Job) -> list[Run]:
    """A race for each request, reporting each round as it ends."""
    from models.race import race

    in_passes = pair.origin.is_a_browser
    decoders = {
        lane: codecs.getincrementaldecoder("utf-8")("replace") for lane in ("plain", "speculative")
    }

    def watch(request: Request, lane: str, round_: Round) -> bool:
        round_ = replace(round_, draft_favourites=(), target_favourites=())  # less to spell
        pieces = [decoders[lane].decode(pair.vocabulary.spell(token)) for token in round_.tokens]
        spelling = TokenBytes.of([round_], pair.vocabulary.spell, pair.end_tokens)
        (row,) = token_rows(Trace((round_,), "stopped"), spelling, _ANY_LANGUAGE)
        job.report("round", lane=lane, **real_round(round_, row, pieces, request, in_passes))
        return job.wanted()

    job.report("phase", phase="running")
    runs: list[Run] = []
    for request in requests:
        if runs:
            job.report("next", window=request.window, drafter=request.drafter)
        # The stage calls a draft model "small model", and the others by name.
        job.report("drafter", name=None if uses_draft_model(request.drafter) else request.drafter)
        runs.append(race(pair, request, partial(watch, request)))
        if not runs[-1].finished:
            break
        for decoder in decoders.values():
            decoder.reset()
    return runs


def judged_turn(game: Game, guess: str, texts: Texts, pair: "BasePair", job: Job) -> Turn:
    from models.guess import judge

    # These come from the browser, and the kernels check no bounds.
    if not all(0 <= token < pair.target.vocabulary_size for token in game.added_tokens):
        raise DraftlabError("game_model_changed")
    vocabulary = pair.vocabulary
    drafted = vocabulary.encode_continuation(guess)
    check_length(drafted)
    job.report("phase", phase="judging")
    text = vocabulary.encode_prompt(game.run.request.prompt) + vocabulary.encode(game.opening)
    text += game.added_tokens
    round_, hits = judge(pair, text, drafted)
    spelling = TokenBytes.of(
        [*(t.round for t in game.turns), round_], vocabulary.spell, pair.end_tokens
    )
    (row,) = token_rows(Trace((round_,), "stopped"), spelling, texts)
    added = spelling.pieces([*game.added_tokens, *round_.tokens])[-len(round_.tokens) :]
    full = len(text) + len(round_.tokens) >= pair.target.context_length
    ended = full or round_.tokens[-1] in pair.end_tokens
    labels = tuple(token["label"] for token in row)
    return Turn(round_, labels, "".join(added), tuple(hits), ended)
