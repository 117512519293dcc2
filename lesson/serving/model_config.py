"""A model's sizes from its Hugging Face `config.json`."""

import json
import re
from typing import Any

from lesson.serving.roofline import Model
from sim.errors import DraftlabError

LONGEST = 200_000
_NOT_GATED = (
    "falcon",
    "gpt_neox",
    "nemotron",
    "opt",
    "phi",
    "starcoder2",
)  # two matrices, not three
_OTHER_DESIGN = re.compile("moe|expert|mamba|hybrid_|^linear_")
_UNDERSTOOD = (
    *("num_local_experts", "num_experts", "n_routed_experts", "n_shared_experts", "moe_layer_freq"),
    *(
        "num_experts_per_tok",
        "experts_per_token",
        "moe_intermediate_size",
        "shared_expert_intermediate_size",
    ),
)


def from_config(text: str) -> Model:
    try:
        whole = json.loads(text.lstrip("\ufeff"))
        config = {**whole, **(whole.get("text_config") or {})}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise DraftlabError("not_a_config") from error

    for key, value in config.items():
        if value and _OTHER_DESIGN.search(key) and key not in _UNDERSTOOD:
            raise DraftlabError("config_unknown", name=key[:40])

    def size(*names: str, default: int | None = None) -> int:
        value = next((config[name] for name in names if config.get(name) is not None), default)
        if type(value) is not int or not (default != 0) <= value < 10**7:
            raise DraftlabError("config_lacks", name=names[0])
        return value

    width, layers, heads = (
        size("hidden_size"),
        size("num_hidden_layers"),
        size("num_attention_heads"),
    )
    if latent := size("kv_lora_rank", default=0):  # DeepSeek's attention caches one short vector
        rotary, plain, value = (
            size("qk_rope_head_dim"),
            size("qk_nope_head_dim"),
            size("v_head_dim"),
        )
        queries, rank = heads * (rotary + plain), size("q_lora_rank", default=0)
        attention = rank * (width + queries) if rank else width * queries
        attention += width * (latent + rotary) + heads * (latent * (plain + value) + value * width)
        cached = (latent + rotary) // 2
    else:
        head = size("head_dim", default=width // heads)
        cached = head * size("num_key_value_heads", default=heads)
        attention = 2 * width * (head * heads + cached)

    matrix = width * (2 if config.get("model_type") in _NOT_GATED else 3)
    dense = matrix * size("intermediate_size", "ffn_dim")
    embeddings = (
        width
        * size("vocab_size")
        * (1 if config.get("tie_word_embeddings", "gemma" in str(config.get("model_type"))) else 2)
    )
    always, routed, share = embeddings + layers * (attention + dense), 0, 1.0
    if (experts := size("num_local_experts", "num_experts", "n_routed_experts", default=0)) > 1:
        expert = matrix * size("moe_intermediate_size", "intermediate_size")
        shared = expert * size("n_shared_experts", default=0)
        shared += matrix * size("shared_expert_intermediate_size", default=0)
        mixed = max(layers - size("first_k_dense_replace", default=0), 0)
        always, routed = always + mixed * (shared - dense), mixed * experts * expert
        share = min(size("num_experts_per_tok") / experts, 1)
    return Model(
        always + routed,
        layers,
        width,
        cached,
        routed,
        share,
        _bits(config.get("quantization_config")),
    )


def _bits(quantised: Any) -> int:
    if not isinstance(quantised, dict):
        return 16
    found = re.search(
        r'bits": ([48])\b|load_in_([48])bit": true|fp([48])"', json.dumps(quantised).lower()
    )
    return int("".join(found.groups(""))) if found else 16
