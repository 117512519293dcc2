"""The forward pass. It can be captured: all that varies is in tensors, and none is read back."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class Inputs(NamedTuple):
    places: Tensor  # three rows: each token, its position in the text, and its slot in the cache
    visible: Tensor  # (token, slot)


class _Product(NamedTuple):
    weight: Tensor
    bias: Tensor | None


class _Layer(NamedTuple):
    attention_norm: Tensor
    query_key_value: _Product
    mix: _Product
    mlp_norm: Tensor
    gate_and_up: _Product
    down: _Product


class Decoder:
    @torch.inference_mode()
    def __init__(self, model: Any, device: str) -> None:
        """Takes the layers out of a transformers model, so that no weight is held twice."""
        body, config = model.model, model.config

        def fused(*parts: Any) -> _Product:
            weight = torch.cat([part.weight for part in parts]).to(device)
            biases = [part.bias for part in parts if part.bias is not None]
            return _Product(weight, torch.cat(biases).to(device) if biases else None)

        self._size = size = body.layers[0].self_attn.head_dim
        self._heads, self._kv_heads = config.num_attention_heads, config.num_key_value_heads
        self._epsilon, self._layers = config.rms_norm_eps, []
        while body.layers:
            layer = body.layers.pop(0)
            attention, mlp = layer.self_attn, layer.mlp
            self._layers.append(
                _Layer(
                    layer.input_layernorm.weight.to(device),
                    fused(attention.q_proj, attention.k_proj, attention.v_proj),
                    fused(attention.o_proj),
                    layer.post_attention_layernorm.weight.to(device),
                    fused(mlp.gate_proj, mlp.up_proj),
                    fused(mlp.down_proj),
                )
            )
        self._embeddings = body.embed_tokens.weight.to(device)
        is_tied = model.lm_head.weight is body.embed_tokens.weight
        self._head = self._embeddings if is_tied else model.lm_head.weight.to(device)
        self._norm = body.norm.weight.to(device)
        # Negative in the first half, so that the sines carry the rotation's signs.
        frequencies = body.rotary_emb.inv_freq.to(device)
        self._frequencies = torch.cat([-frequencies, frequencies])
        self._half = size // 2

    def empty_cache(self, length: int) -> Tensor:
        shape = (len(self._layers), 2, self._kv_heads, length, self._size)
        return torch.zeros(shape, device=self._norm.device)

    def forward(self, cache: Tensor, inputs: Inputs, rows: int) -> tuple[Tensor, Tensor]:
        """The logits of the last `rows` tokens, and the last hidden state of all."""
        tokens, positions, slots = inputs.places
        count, span = inputs.visible.shape
        angles = positions[:, None] * self._frequencies
        cosines, sines = angles.cos(), angles.sin()
        mask = cache.new_zeros(count, span).masked_fill(~inputs.visible, -torch.inf)
        # Heads that share their keys go in as rows of one query.
        mask = mask.repeat(self._heads // self._kv_heads, 1)
        x = functional.embedding(tokens, self._embeddings)
        for layer, (keys, values) in zip(self._layers, cache[..., :span, :], strict=True):
            heads = functional.linear(self._normed(x, layer.attention_norm), *layer.query_key_value)
            heads = heads.view(count, -1, self._size).transpose(0, 1)
            turning, value = heads[: -self._kv_heads], heads[-self._kv_heads :]
            turned = torch.addcmul(turning * cosines, turning.roll(self._half, -1), sines)
            keys[:, slots], values[:, slots] = turned[self._heads :], value
            query = turned[: self._heads].reshape(self._kv_heads, -1, self._size)
            scores = torch.baddbmm(mask, query, keys.mT, alpha=self._size**-0.5)
            mixed = (scores.softmax(-1) @ values).view(self._heads, count, -1).transpose(0, 1)
            x = x + functional.linear(mixed.flatten(1), *layer.mix)
            both = functional.linear(self._normed(x, layer.mlp_norm), *layer.gate_and_up)
            gate, up = both.chunk(2, -1)
            x = x + functional.linear(functional.silu(gate) * up, *layer.down)
        states = self._normed(x, self._norm)
        return functional.linear(states[-rows:], self._head), states

    def _normed(self, x: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(x, weight.shape, weight, self._epsilon)
