"""Be the drafter, against the real target where there is one and a recording where not."""

from dataclasses import replace
from functools import partial

from lesson.runs import drafting_game as rules
from lesson.runs import findings
from lesson.runs.drafting_game import GAME_FORMAT, Game, Turn
from sim.errors import DraftlabError
from sim.records.run import IN_A_BROWSER
from ui import progress_store, tab_storage
from ui.drawing import Action, current_texts, here
from ui.kit import prose
from ui.kit.run_views import provenance_line
from ui.kit.steps import Step
from ui.kit.views import view
from ui.live import own_model
from ui.live.session import LiveSession, live_session, offered_pairs
from ui.live.work import judged_turn

_NOT_THE_MODELS = (
    "empty_guess",
    "guess_too_long",
    "game_lost",
    "job_lost",
    "stopped",
    "tab_unreadable",
)


def game(step: Step) -> None:
    step.introduce()
    play()
    step.show_next_button()


def play(*, recorded: bool = False, projected: bool = False) -> None:
    texts, session = current_texts(), live_session()
    if session.problem and session.problem.code not in _NOT_THE_MODELS:
        # Models that are busy or will not load must not block the lesson.
        here().host.state["game_unplugged"] = True
    game = _current_game(session, recorded)
    is_own = game.target == IN_A_BROWSER
    offers_own = is_own or (here().host.own_model == "ready" and not (game.target or recorded))
    learner, model = rules.acceptance_rates(game.turns)
    view(
        "live/drafting-game",
        texts=["live.drafter", *own_model.TEXTS] if offers_own else ["live.drafter", "tokens"],
        on_action=session.action(partial(_act, session, recorded)),
        focused=projected,
        prompt=game.run.request.prompt,
        text=game.text,
        rows=[turn.row for turn in game.turns],
        rates=[learner, model],
        ended=game.ended,
        waiting=session.job is not None,
        offers_own=offers_own,
        own_game=GAME_FORMAT.dumps(game) if is_own else None,
    )
    session.show_status(lanes=False)
    if is_own:
        prose.show(prose.footnote("live.drafter.own"))
    elif game.target:
        prose.show(prose.footnote("live.drafter.real", target=findings.short_name(game.target)))
    else:
        matched = texts("live.drafter.matched")
        prose.show(provenance_line("recorded", game.run.origin, matched))


def _name(recorded: bool) -> str:
    """In class, R switches between two games."""
    return "game.recorded" if recorded else "game"


def _current_game(session: LiveSession, recorded: bool) -> Game:
    """The tab keeps a game from its first turn on."""
    kept = session.read(_name(recorded), GAME_FORMAT.loads)
    if kept and (kept.target != IN_A_BROWSER or here().host.own_model == "ready"):
        return kept
    unplugged = recorded or here().host.state.get("game_unplugged")
    target = session.choice.target if session.models_are_here() and not unplugged else None
    return Game(current_texts()("live.drafter.recording"), target)


def _act(session: LiveSession, recorded: bool, action: Action) -> None:
    name, game = _name(recorded), _current_game(session, recorded)

    def keep(turn: Turn) -> None:
        tab_storage.write(name, GAME_FORMAT.dumps(replace(game, turns=(*game.turns, turn))))

    if action.get("restart"):
        session.forget(name)
        here().host.state["game_unplugged"] = False
    elif action.get("own"):
        # Unasked, the learner's own model takes over only a game that has not begun.
        if not (action.get("quiet") and game.turns):
            tab_storage.write(name, GAME_FORMAT.dumps(Game(game.recording, IN_A_BROWSER)))
    elif action["turn"] > len(game.turns):
        raise DraftlabError("game_lost")
    elif action["turn"] == len(game.turns) and not game.ended:  # not a double click
        guess = rules.continuation(str(action["guess"]), game.text)
        if game.target == IN_A_BROWSER:
            keep(GAME_FORMAT.loads(str(action.get("game"))).turns[-1])
        elif game.target is None:
            keep(rules.match_recording(guess, game.upcoming))
        else:
            choice = next((pair for pair in offered_pairs() if pair.target == game.target), None)
            if choice is None:
                raise DraftlabError("game_model_changed")
            work = partial(judged_turn, game, guess, current_texts())
            session.start(name, choice, work, lambda job: keep(job.result))
        progress_store.store().update(lambda known: known.answered("live.drafter", "played", True))
