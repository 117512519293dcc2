"""A greedy target that leaves its logits on the device, and brings back only the top few."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from models.cached import CachedModel
from sim.drafters.guesses import picked
from sim.errors import DraftlabError
from sim.protocols import Scores
from sim.sampling import TOP_K
from sim.trace import Choice
from sim.tree import Parents


@dataclass(frozen=True)
class Greedy:
    model: CachedModel

    @property
    def context_length(self) -> int:
        return self.model.context_length

    @torch.inference_mode()
    def score(self, tokens: Sequence[int], rows: int, parents: Parents = ()) -> Scores:
        logits = self.model.logits_on_device(tokens, rows, parents)
        total, best = logits.logsumexp(-1, keepdim=True), []
        for _ in range(TOP_K):  # unlike topk, max gives the lowest id on a tie
            score, token = logits.max(-1, keepdim=True)
            best.append(torch.cat([token.float(), score - total], -1))
            logits = logits.scatter(-1, token, -torch.inf)
        # The one copy to the host. It waits for the device, so the clock sees finished work.
        found = torch.stack(best, 1).tolist()
        if not all(math.isfinite(row[0][1]) for row in found):
            raise DraftlabError("bad_logits")
        favourites = tuple(
            tuple(Choice(int(token), round(score, 6)) for token, score in row if score > -math.inf)
            for row in found
        )
        firsts = picked([row[0].token for row in favourites], logits.shape[1])
        return Scores(firsts.distributions, favourites)
