"""What a model's small files say about it, which is enough to refuse most unsuitable ones."""

import inspect
import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
import transformers
from safetensors import safe_open
from transformers import AutoConfig, AutoTokenizer, DynamicCache, PreTrainedConfig
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from models import device, hub
from models.backends.kv_cache import SPARE_TOKENS
from models.vocabulary import Vocabulary
from sim.errors import DraftlabError, first_line

_UNSTATED_CONTEXT_LENGTH = 2048

# transformers can fetch kernels, which are code, whenever a model is built, loaded or run.
os.environ["USE_HUB_KERNELS"] = "NO"


@dataclass(frozen=True)
class ModelSpec:
    source: hub.Source
    config: PreTrainedConfig
    model_class: Any
    shapes: dict[str, tuple[int, ...]]  # of the weights, by name
    vocabulary: Vocabulary
    end_tokens: frozenset[int]

    @property
    def parameters(self) -> int:
        return sum(map(math.prod, self.shapes.values()))

    @property
    def context_length(self) -> int:
        return getattr(self.config, "max_position_embeddings", None) or _UNSTATED_CONTEXT_LENGTH

    def cache_bytes(self, tokens: int) -> int:
        """Of one lane's KV cache, in float32."""
        config, heads = self.config, self.config.num_attention_heads
        size = getattr(config, "head_dim", None) or config.hidden_size // heads
        width = (getattr(config, "num_key_value_heads", None) or heads) * size
        return int(4 * 2 * config.num_hidden_layers * width * (tokens + SPARE_TOKENS))

    def stored_tensors(self) -> dict[str, Any]:
        """The checkpoint's tensors by name, as slices that read nothing until they are indexed."""
        with damage_explained(self.source.name):
            files = [safe_open(file, "pt") for file in hub.weight_files(self.source.folder)]
            return {name: file.get_slice(name) for file in files for name in file.offset_keys()}

    def downloaded(self) -> "ModelSpec":
        return replace(self, source=replace(self.source, missing={}))


def read_spec(source: hub.Source) -> ModelSpec:
    name, folder = source.name, source.folder
    with damage_explained(name):
        described = json.loads((folder / "config.json").read_bytes())
        if described.get("model_type") not in transformers.CONFIG_MAPPING:
            code = "remote_code" if "auto_map" in described else "not_decoder_only"
            raise DraftlabError(code, name=name)
        if described.get("quantization_config"):
            raise DraftlabError("quantised_model", name=name)
        # A config can name attention and expert kernels on the Hub, which are remote code too.
        config = AutoConfig.from_pretrained(
            folder,
            trust_remote_code=False,
            attn_implementation="eager",
            experts_implementation=None,
        )
        model_class = _decoder_class(name, config)
        with torch.device("meta"):
            weights = model_class(config).named_parameters()
        shapes = {key: tuple(tensor.shape) for key, tensor in weights}
        if not any((folder / file).is_file() for file in hub.TOKENIZER_FILES):
            raise DraftlabError("model_damaged", name=name, detail="tokenizer.json")
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        # Only the end tokens are taken from the generation config: no penalty, no sampling.
        generation = folder / "generation_config.json"
        stated = json.loads(generation.read_bytes()) if generation.is_file() else {}
        ends = stated.get("eos_token_id", getattr(config, "eos_token_id", None))
        end_tokens = frozenset([ends] if isinstance(ends, int) else ends or ())
        return ModelSpec(source, config, model_class, shapes, Vocabulary(tokenizer), end_tokens)


def check_same_tokens(target: ModelSpec, draft: ModelSpec) -> None:
    with damage_explained(target.source.name):  # this renders its chat template
        mismatch = target.vocabulary.first_mismatch(draft.vocabulary, target.end_tokens)
    if mismatch:
        token, in_target, in_draft = mismatch
        raise DraftlabError(
            "different_tokenizers",
            target=target.source.name,
            draft=draft.source.name,
            token=token,
            in_target=in_target,
            in_draft=in_draft,
        )


def _decoder_class(name: str, config: PreTrainedConfig) -> Any:
    classes = transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    # Encoders such as BERT are in that mapping too, with a flag that they were not trained under.
    reads_both_ways = getattr(config, "is_decoder", None) is False and (
        type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING
    )
    multimodal = config.get_text_config() is not config
    if config.is_encoder_decoder or reads_both_ways or multimodal or type(config) not in classes:
        raise DraftlabError("not_decoder_only", name=name)
    model_class: Any = classes[type(config)]
    layers = {type(layer) for layer in DynamicCache(config=config).layers}
    if (
        getattr(model_class, "_is_stateful", False)
        or "cache" not in inspect.signature(model_class.forward).parameters
        or not layers <= {DynamicLayer, DynamicSlidingWindowLayer}
    ):
        raise DraftlabError("uncroppable_cache", name=name)
    return model_class


@contextmanager
def damage_explained(name: str) -> Iterator[None]:
    try:
        with device.memory_errors_explained():
            yield
    except DraftlabError:
        raise
    except Exception as error:  # a damaged file can fail anywhere inside transformers
        raise DraftlabError("model_damaged", name=name, detail=first_line(error)) from error
