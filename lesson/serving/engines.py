"""How engines turn speculation on, and the server of the published load test."""

from lesson.serving import roofline

# The published test, as near as the roofline can put it.
LIKE_THE_TEST = roofline.Server(
    roofline.MODELS["8B"], roofline.CHIPS["H100"], 1, 256, roofline.DRAFTERS["heads"]
)
TEST_WINDOW = 3
CONTEXTS = (256, 1024, 8192)

NAMES = {
    "vllm": "vLLM",
    "sglang": "SGLang",
    "llama.cpp": "llama.cpp",
    "transformers": "transformers",
    "lmstudio": "LM Studio",
    "tensorrt-llm": "TensorRT-LLM",
}
# The flags were read from these releases' source. The commands have not been run.
VERSIONS = {"vllm": "0.35.0", "sglang": "1.0.1", "llama.cpp": "f5e6915c2", "transformers": "5.27.1"}
_VLLM = """vllm serve BIG --speculative-config '{{
  "method": %s,
  "num_speculative_tokens": {window}
}}'"""
_SGLANG = """--speculative-algorithm %s \\
--speculative-draft-model-path %s \\
--speculative-num-steps {window} \\
--speculative-eagle-topk 1 \\
--speculative-num-draft-tokens {tokens}"""
_LLAMA = """llama-server -m BIG.gguf \\
  -md SMALL.gguf \\
  --spec-type draft-simple \\
  --spec-draft-n-max {window}"""
_FLAGS = {
    ("vllm", "heads"): _VLLM % '"eagle3",\n  "model": "HEADS"',
    ("vllm", "model"): _VLLM % '"draft_model",\n  "model": "SMALL"',
    ("vllm", "lookup"): _VLLM % '"ngram"',
    ("sglang", "heads"): _SGLANG % ("EAGLE3", "HEADS"),
    ("sglang", "model"): _SGLANG % ("STANDALONE", "SMALL"),
    ("llama.cpp", "model"): _LLAMA,
    ("transformers", "model"): "BIG.generate(**inputs,\n    assistant_model=SMALL)",
    ("transformers", "lookup"): "BIG.generate(**inputs,\n    prompt_lookup_num_tokens={window})",
}


def flags(engine: str, drafter: str, window: int) -> str:
    """Empty where we have read none."""
    return _FLAGS.get((engine, drafter), "").format(window=window, tokens=window + 1)
