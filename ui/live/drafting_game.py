"""Be the drafter, against the real target where there is one and a recording where not."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from lesson.recordings import recorded_run
from lesson.runs import drafting_game as rules
from lesson.runs import findings
from lesson.runs.confidence import guessed_tokens
from lesson.runs.drafting_game import Turn
from lesson.runs.rows import token_rows
from lesson.texts import Texts
from models.catalog import PairChoice
from server.runner import Job
from sim.records.run import Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Trace
from ui.kit import memory, prose
from ui.kit.language import current_texts
from ui.kit.run_views import provenance_line
from ui.kit.views import Action, view
from ui.live.session import LiveSession

if TYPE_CHECKING:
    from models.pair import Pair

_LEARNERS_OWN = ("empty_guess", "guess_too_long", "stopped")


@dataclass
class _Game:
    recording: Run  # gives the prompt and the opening, and the rest too when no model does
    pair: PairChoice | None
    turns: list[Turn] = field(default_factory=list)

    @property
    def opening(self) -> str:
        tokens = guessed_tokens(self.recording)
        return "".join(token.text for token in tokens[: rules.opening_length(tokens)])

    @property
    def text(self) -> str:
        return self.opening + "".join(turn.text for turn in self.turns)

    @property
    def ended(self) -> bool:
        return bool(self.turns) and self.turns[-1].ended

    @property
    def added_tokens(self) -> list[int]:
        return [token for turn in self.turns for token in turn.round.tokens]


def play(session: LiveSession, *, recorded: bool = False) -> None:
    texts = current_texts()
    game: _Game | None = st.session_state.get("drafting_game")
    if game is None or (recorded and game.pair) or not (game.turns or session.job):
        # Models that are busy or will not load must not block the lesson.
        if session.problem and session.problem.code not in _LEARNERS_OWN:
            st.session_state["drafting_game_unplugged"] = True
        plugged = session.models_are_here() and "drafting_game_unplugged" not in st.session_state
        pair = session.choice if plugged and not recorded else None
        game = _Game(recorded_run(texts("live.drafter.recording")), pair)
    st.session_state["drafting_game"] = game

    learner, model = rules.acceptance_rates(game.turns)
    view(
        "drafting-game",
        texts=["live.drafter", "tokens"],
        on_action=partial(_act, session, game, texts),
        prompt=game.recording.request.prompt,
        text=game.text,
        rows=[turn.row for turn in game.turns],
        rates=[learner, model],
        ended=game.ended,
        waiting=session.job is not None,
    )
    session.show_status(lanes=False)
    if game.pair:
        prose.say("live.drafter.real", "aside", target=findings.short_name(game.pair.target))
    else:
        matched = texts("live.drafter.matched")
        prose.show(provenance_line("recorded", game.recording.origin, matched))


def _act(session: LiveSession, game: _Game, texts: Texts, action: Action) -> None:
    with session.problems_kept():
        if action.get("restart"):
            game.turns.clear()
            st.session_state.pop("drafting_game_unplugged", None)
        elif action.get("turn") == len(game.turns) and not game.ended:  # not a double click
            guess = rules.continuation(str(action.get("guess", "")), game.text)
            if game.pair:
                session.start(game.pair, partial(_real_turn, game, guess, texts), game.turns.append)
            else:
                tokens = guessed_tokens(game.recording)
                upcoming = tokens[rules.opening_length(tokens) + len(game.added_tokens) :]
                game.turns.append(rules.match_recording(guess, upcoming))
            memory.update(lambda progress: progress.answered("live.drafter", "played", True))


def _real_turn(game: _Game, guess: str, texts: Texts, pair: "Pair", job: Job) -> Turn:
    from models.guess import judge

    vocabulary = pair.vocabulary
    drafted = vocabulary.encode_continuation(guess)
    rules.check_length(drafted)
    job.report("phase", phase="judging")
    text = vocabulary.encode_prompt(game.recording.request.prompt) + vocabulary.encode(game.opening)
    text += game.added_tokens
    round_, hits = judge(pair, text, drafted)
    spelling = TokenBytes.of(
        [*(t.round for t in game.turns), round_], vocabulary.spell, pair.end_tokens
    )
    (row,) = token_rows(Trace((round_,), "stopped"), spelling, texts)
    added = spelling.pieces([*game.added_tokens, *round_.tokens])[-len(round_.tokens) :]
    full = len(text) + len(round_.tokens) >= pair.target.context_length
    ended = full or round_.tokens[-1] in pair.end_tokens
    return Turn(round_, [(t["label"], t["fate"]) for t in row], "".join(added), hits, ended)
