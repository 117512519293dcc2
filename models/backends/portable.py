"""A transformers model in float32, on any device."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache

from models.spec import ModelSpec
from sim import tree
from sim.errors import DraftlabError
from sim.tree import Parents


def load_model(spec: ModelSpec, device: str, precision: torch.dtype) -> Any:
    model, report = spec.model_class.from_pretrained(
        spec.source.folder,
        config=spec.config,
        dtype=precision,
        use_safetensors=True,
        use_kernels=False,
        attn_implementation="sdpa" if spec.model_class._supports_sdpa else "eager",
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):  # transformers would fill them with noise
        raise DraftlabError("model_damaged", name=spec.source.name, detail=missing[0])
    return model.to(device).eval()


class TransformersNetwork:
    kernels: str

    def __init__(self, spec: ModelSpec) -> None:
        # 16-bit activations flip near-ties, and then the two lanes are not identical.
        self.model = load_model(spec, "cpu", torch.float32)
        self.device = "cpu"
        self.context_length = spec.context_length
        self.vocabulary_size: int = spec.config.vocab_size

    def moved_to(self, device: str) -> "TransformersNetwork":
        self.model, self.device = self.model.to(device), device
        return self

    def new_cache(self) -> DynamicCache:
        # Without a config every layer keeps its whole past, so that even a sliding-window
        # layer can be cropped. The attention mask still does the sliding.
        return DynamicCache()

    @torch.inference_mode()
    def forward(
        self, cache: DynamicCache, start: int, tokens: Sequence[int], rows: int, parents: Parents
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if stale := cache.get_seq_length() - start:
            cache.crop(-stale)
        states = []

        def before_the_head(_: torch.nn.Module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
            states.append(inputs[0][0])
            return inputs[0][:, -rows:]  # the logits of a whole prompt would be wasted

        with self.model.get_output_embeddings().register_forward_pre_hook(before_the_head):
            output = self.model(
                input_ids=torch.tensor([list(tokens)], device=self.device),
                cache=cache,
                use_cache=True,
                **(self._as_a_tree(start, len(tokens), parents) if parents else {}),
            )
        return output.logits[0].float(), states[0]

    @torch.inference_mode()
    def gather(self, cache: Any, start: int, sources: Sequence[int]) -> None:
        for layer in cache.layers:
            for stored in (layer.keys, layer.values):
                stored[..., start : start + len(sources), :] = stored[..., list(sources), :]

    def _as_a_tree(self, start: int, count: int, parents: Parents) -> dict[str, torch.Tensor]:
        """An additive mask, because eager attention would add a boolean one as 0 and 1."""
        visible = torch.from_numpy(tree.visible(start, count, parents))
        mask = torch.where(visible, 0.0, torch.finfo(torch.float32).min)
        positions = torch.tensor([tree.positions(start, count, parents)])
        return {
            "attention_mask": mask[None, None].to(self.device),
            "position_ids": positions.to(self.device),
        }
