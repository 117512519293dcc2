"""A transformers model in float32, on any device."""

import inspect
from collections.abc import Sequence

import torch
from transformers import DynamicCache

from models.blueprint import Blueprint
from sim.errors import DraftlabError
from sim.protocols import Logits


class TransformersNetwork:
    def __init__(self, blueprint: Blueprint, device: str) -> None:
        model_class = blueprint.model_class
        self.model, report = model_class.from_pretrained(
            blueprint.source.folder,
            config=blueprint.config,
            # 16-bit activations flip near-ties, and then the two lanes are not identical.
            dtype=torch.float32,
            use_safetensors=True,
            attn_implementation="sdpa" if model_class._supports_sdpa else "eager",
            output_loading_info=True,
        )
        if missing := sorted(report["missing_keys"]):  # transformers would fill them with noise
            raise DraftlabError("model_damaged", name=blueprint.source.name, detail=missing[0])
        self.model.to(device).eval()
        self.kernels = "portable"
        self.context_length = blueprint.context_length
        self.vocabulary_size: int = blueprint.config.vocab_size
        self._device = device
        self._trims_logits = "logits_to_keep" in inspect.signature(model_class.forward).parameters

    def new_cache(self) -> DynamicCache:
        # Without a config every layer keeps its whole past, so that even a sliding-window
        # layer can be cropped. The attention mask still does the sliding.
        return DynamicCache()

    @torch.inference_mode()
    def forward(self, cache: DynamicCache, start: int, tokens: Sequence[int], rows: int) -> Logits:
        if stale := cache.get_seq_length() - start:
            cache.crop(-stale)
        output = self.model(
            input_ids=torch.tensor([list(tokens)], device=self._device),
            cache=cache,
            use_cache=True,
            **({"logits_to_keep": rows} if self._trims_logits else {}),
        )
        # The copy to the host waits for the device, so the loop's clock sees finished work.
        logits: Logits = output.logits[0, -rows:].float().cpu().numpy()
        return logits
