"""The model for browsers: fetched, rounded to 8 bits and cut into pieces, all without torch.

The first piece is the kernel and the second the description. The others are the kernel's memory.
"""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from export import packages, tools
from export.tools import Files
from lesson import ASSETS
from models import heads_store
from models.browser.pair import EAGLE
from models.browser.weights import rounded
from models.catalog import BROWSER_TARGET
from models.heads.base import SCALE
from sim.errors import DraftlabError

KERNEL = Path(__file__).with_name("kernel")
SETTINGS = "settings.json"  # for web/host/site/model.js
_HEADS = heads_store.SHIPPED_HEADS / "eagle-135m.safetensors"
_PIECE_BYTES = 4_000_000  # any host takes that, and a broken download loses little
_ALIGNMENT = 64
_CHAT = (
    "<|im_start|>system\nYou are a helpful AI assistant named SmolLM, trained by Hugging Face"
    "<|im_end|>\n<|im_start|>user\n",
    "<|im_end|>\n<|im_start|>assistant\n",
)
# What each of a layer's products is made of, one below the other.
_FUSED = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "mix": ("self_attn.o_proj",),
    "gate_and_up": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}
_NORMS = ("input_layernorm", "post_attention_layernorm")


def cached() -> Path | None:
    return folder if (folder := _folder()).exists() else None


def made(progress: Callable[[int, int], None] = lambda *_: None) -> Path:
    """The folder with its files, in the cache. `progress` hears of the model's download."""
    return tools.filled(_folder(), lambda folder: tools.write(_files(progress), folder))


def settings(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = json.loads((folder / SETTINGS).read_bytes())
    return found


def kernel() -> bytes:
    compiler = packages.node_modules(KERNEL) / "assemblyscript" / "bin" / "asc.js"
    options = ["-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--noAssert"]
    command = [tools.node_tool("node"), str(compiler), "product.ts", *options, "-o", "out.wasm"]
    with tempfile.TemporaryDirectory() as temporary:
        tools.write(tools.read(KERNEL, "product.ts"), folder := Path(temporary))
        tools.run(command, folder, "bundle_failed")
        return (folder / "out.wasm").read_bytes()


def _files(progress: Callable[[int, int], None]) -> Files:
    from models import hub  # which is slow to import

    pieces, source = [kernel()], hub.locate(BROWSER_TARGET)
    hub.download([source], progress)
    described, memory = packed(source.folder, _HEADS)
    pieces.append(json.dumps(described).encode())
    pieces += [memory[at : at + _PIECE_BYTES] for at in range(0, len(memory), _PIECE_BYTES)]
    # gzip's checksum is also how a browser checks each piece.
    files = {f"{number}.bin": tools.compressed(piece, 1) for number, piece in enumerate(pieces)}
    sizes = [len(file) for file in files.values()]
    named = {"folder": f"model-{tools.digest(files)}/", "pieces": sizes, "bytes": len(memory)}
    return files | {SETTINGS: json.dumps(named).encode()}


def packed(folder: Path, heads: Path) -> tuple[dict[str, Any], bytes]:
    """The description and the memory that models/browser/pair.py loads."""
    from safetensors import SafetensorError, deserialize
    from safetensors.numpy import load_file

    try:
        config = json.loads((folder / "config.json").read_bytes())
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
        stored = dict(deserialize((folder / "model.safetensors").read_bytes()))
        tensors = dict(_tensors(stored, config["num_hidden_layers"]))
    except (SafetensorError, OSError, LookupError, ValueError) as error:
        raise DraftlabError("model_damaged", name=BROWSER_TARGET, detail=str(error)) from error
    tensors |= {EAGLE + name: tensor for name, tensor in load_file(heads).items()}
    memory, index = bytearray(), {}
    for name, tensor in tensors.items():
        index[name] = len(memory), tensor.dtype.name, tensor.shape
        memory += tensor.tobytes() + bytes(-tensor.nbytes % _ALIGNMENT)
    ids = tokenizer["model"]["vocab"]
    described = {
        "name": BROWSER_TARGET,
        "config": config,
        "tensors": index,
        "tokens": sorted(ids, key=ids.get),
        "merges": tokenizer["model"]["merges"],
        "special": [token["content"] for token in tokenizer["added_tokens"]],
        "around_a_prompt": _CHAT,
    }
    return described, bytes(memory)


def _tensors(stored: dict[str, Any], layers: int) -> Iterator[tuple[str, NDArray[Any]]]:
    def weight(name: str) -> NDArray[np.float32]:
        """bfloat16 is the top half of a float32."""
        tensor = stored[f"model.{name}.weight"]
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        return (halves.astype(np.uint32) << 16).view(np.float32)

    matrices = {"embeddings": ["embed_tokens"]}
    for layer in range(layers):
        for name, parts in _FUSED.items():
            matrices[f"{name}.{layer}"] = [f"layers.{layer}.{part}" for part in parts]
    for name, modules in matrices.items():
        matrix = np.concatenate([weight(module) for module in modules])
        yield from zip((name, name + SCALE), rounded(matrix), strict=True)
    norms = [f"layers.{layer}.{name}" for layer in range(layers) for name in _NORMS]
    yield "norms", np.stack([weight(name) for name in (*norms, "norm")])


def _folder() -> Path:
    return tools.cache_file(f"model-{_recipe()}")


@cache
def _recipe() -> str:
    recipe = tools.read(ASSETS.parent, "export/model.py", "export/kernel/*.*")
    return tools.digest(recipe | {"": _HEADS.read_bytes()})
