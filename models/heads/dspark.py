"""DSpark (DeepSeek, 2026) in miniature: a block in one pass, a Markov and a confidence head."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from models.heads import base
from models.heads.base import Attempt, DraftCache, Prune, TrainingBatch
from models.heads.layer import LayerHeads, distances_from
from sim.drafters.guesses import Guess
from sim.sampling import TOP_K


class DSpark(LayerHeads):
    shares = (0.6, 0.6, 0.4, 0.25)
    epochs = 1
    starts_from = "eagle"  # they share a layer

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__(width, draft_vocabulary)
        rank = width * 2 // 5
        self.slots = nn.ModuleList(base.bottleneck(width, width // 4) for _ in self.shares)
        self.markov_in = nn.Linear(2 * width, rank)
        self.markov_out = base.starting_at_zero(rank, width)
        self.confidence = nn.Linear(rank + 1, 1)

    def training_forward(self, texts: TrainingBatch) -> list[Attempt]:
        pairs, entries = self.read_all(texts.states, texts.tokens)
        attempts = []
        for position in range(base.POSITIONS):
            anchors = self.anchors_for(position, texts)
            slot = self._slot(position, base.at(pairs, anchors))
            states = self.layer(slot, entries, distances_from(anchors, entries))
            code = self._code(states, base.at(texts.tokens, anchors + position + 1))
            states = states + self.markov_out(code)
            logits = self.logits(states)
            attempts.append(Attempt(states, logits, self._log_odds(code.detach(), logits.detach())))
        return attempts

    def ready_to_draft(self) -> None:
        """Works out what each number of a code adds to each logit."""
        self._markov_table = nn.Linear(self.markov_out.in_features, len(self.vocabulary), False)
        table = self.sharpness * self.borrowed_head.weight @ self.markov_out.weight
        self._markov_table.weight = nn.Parameter(table)

    def guess(
        self, states: Sequence[Tensor], tokens: Sequence[int], memory: DraftCache, prune: Prune
    ) -> list[Guess]:
        pair, entries, distances = self.read_on(states, tokens, memory)
        slots = torch.cat([self._slot(position, pair) for position in range(base.POSITIONS)], 1)
        (block,) = self.layer(slots, entries, distances)
        guesses: list[Guess] = []
        token, chance = tokens[-1], 1.0
        # The block is drafted. All that goes token by token is this low-rank nudge.
        for state, logits in zip(block.split(1), self.logits(block).split(1), strict=True):
            code = self._code(state, torch.tensor([token]))
            logits = logits + self._markov_table(code)
            (choices,) = self.choices(logits, TOP_K)
            token = choices[0].token
            chance *= float(self._log_odds(code, logits).sigmoid())
            guesses.append(Guess(token, guesses[-1] if guesses else None, chance, tuple(choices)))
        return guesses

    def _slot(self, position: int, pairs: Tensor) -> Tensor:
        slot: Tensor = pairs + self.slots[position](pairs)
        return slot

    def _code(self, states: Tensor, previous: Tensor) -> Tensor:
        both = torch.cat([states, self.embedded(previous)], -1)
        return nn.functional.silu(self.markov_in(both))

    def _log_odds(self, code: Tensor, logits: Tensor) -> Tensor:
        own_odds = logits.softmax(-1).amax(-1, keepdim=True).float().logit(1e-2)
        log_odds: Tensor = own_odds + self.confidence(torch.cat([code, own_odds], -1))
        return log_odds[..., 0]
