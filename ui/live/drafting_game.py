"""Be the drafter, against the real target where there is one and a recording where not."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from lesson.recordings import recorded_run
from lesson.runs import drafting_game as rules
from lesson.runs import findings
from lesson.runs.confidence import guessed_tokens
from lesson.runs.drafting_game import Turn
from lesson.runs.rows import token_rows
from lesson.texts import Texts
from models.catalog import PairChoice
from sim.errors import DraftlabError
from sim.records.run import Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Trace
from ui import progress_store
from ui.drawing import Action, current_texts, here
from ui.kit import prose
from ui.kit.run_views import provenance_line
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live.job import Job
from ui.live.session import LiveSession, live_session

if TYPE_CHECKING:
    from models.pair import Pair

_LEARNERS_OWN = ("empty_guess", "guess_too_long", "game_lost", "stopped")


@dataclass
class _Game:
    recording: Run  # gives the prompt and the opening, and the rest too when no model does
    pair: PairChoice | None
    unplugged: bool  # the models failed it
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


def game(step: Step) -> None:
    step.introduce()
    play()
    step.show_next_button()


def play(*, recorded: bool = False, projected: bool = False) -> None:
    texts, session, state = current_texts(), live_session(), here().host.state
    games: dict[bool, _Game] = state.setdefault("drafting_games", {})  # one on each side of R
    game = games.get(recorded)
    if game is None or not (game.turns or session.job):
        # Models that are busy or will not load must not block the lesson.
        failed = session.problem and session.problem.code not in _LEARNERS_OWN
        unplugged = bool(failed or (game and game.unplugged))
        live = session.models_are_here() and not (recorded or unplugged)
        recording = recorded_run(texts("live.drafter.recording"))
        game = games[recorded] = _Game(recording, session.choice if live else None, unplugged)

    learner, model = rules.acceptance_rates(game.turns)
    view(
        "drafting-game",
        texts=["live.drafter", "tokens"],
        on_action=session.action(partial(_act, session, game, texts)),
        focused=projected,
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
    if action.get("restart"):
        game.turns.clear()
        game.unplugged = False
    elif action["turn"] > len(game.turns):
        raise DraftlabError("game_lost")
    elif action["turn"] == len(game.turns) and not game.ended:  # not a double click
        guess = rules.continuation(str(action["guess"]), game.text)
        if game.pair:
            work = partial(_real_turn, game, guess, texts)
            session.start(game.pair, work, lambda job: game.turns.append(job.result))
        else:
            tokens = guessed_tokens(game.recording)
            upcoming = tokens[rules.opening_length(tokens) + len(game.added_tokens) :]
            game.turns.append(rules.match_recording(guess, upcoming))
        progress_store.store().update(lambda known: known.answered("live.drafter", "played", True))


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
