"""A learner's own model. This runs in Pyodide, in the worker of web/live/model-runner.js."""

import json
from collections.abc import Callable
from dataclasses import replace

from lesson.runs.drafting_game import GAME_FORMAT, continuation
from lesson.texts import texts_for
from models.browser import pair
from models.browser.weights import Memory
from sim.errors import DraftlabError
from sim.records.run import RUN_FORMAT
from ui.live import work
from ui.live.job import Job


class OwnModel:
    def __init__(self, memory: Memory, described: str) -> None:
        self._pair = pair.load(memory, json.loads(described))

    def respond(self, request: str, report: Callable[[str], None]) -> str:
        """All three are JSON. `report` gets the same events as a server's job streams."""
        asked = json.loads(request)
        texts = texts_for(asked["language"], True)
        job = Job(listener=lambda event: report(json.dumps(event)))
        try:
            if "game" in asked:
                game = GAME_FORMAT.loads(asked["game"])
                guess = continuation(asked["guess"], game.text)
                turn = work.judged_turn(game, guess, texts, self._pair, job)
                game = replace(game, turns=(*game.turns, turn))
                return json.dumps({"game": GAME_FORMAT.dumps(game)})
            wanted = work.request_of(asked)
            (run,) = work.streamed_runs(wanted, [wanted.window], self._pair, job)
            return json.dumps({"run": RUN_FORMAT.dumps(run)})
        except DraftlabError as error:
            return json.dumps({"problem": texts.error(error)})
        except MemoryError:
            return json.dumps({"problem": texts("live.own.no_memory")})
