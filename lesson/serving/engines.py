"""How engines turn speculation on, and the server of the published load test."""

from lesson.serving import roofline

# The published test, as near as the roofline can put it.
LIKE_THE_TEST = roofline.Server(
    roofline.MODELS["8B"], roofline.CHIPS["H100"], 1, 256, roofline.DRAFTERS["heads"]
)
TEST_WINDOW = 3
CONTEXTS = (256, 1024, 8192)

# Read from these releases' source. The commands have not been run.
FLAGS = {
    "vLLM 0.35.0": (
        "vllm serve BIG --speculative-config '{\n"
        '  "method": "draft_model",\n'
        '  "model": "SMALL",\n'
        '  "num_speculative_tokens": 5\n'
        "}'"
    ),
    "SGLang 1.0.1": (
        "--speculative-algorithm EAGLE3 \\\n"
        "--speculative-draft-model-path HEADS \\\n"
        "--speculative-num-steps 3 \\\n"
        "--speculative-eagle-topk 1 \\\n"
        "--speculative-num-draft-tokens 4"
    ),
    "llama.cpp f5e6915c2": (
        "llama-server -m BIG.gguf \\\n"
        "  -md SMALL.gguf \\\n"
        "  --spec-type draft-simple \\\n"
        "  --spec-draft-n-max 5"
    ),
    "transformers 5.27.1": (
        "BIG.generate(**inputs,\n"
        "    assistant_model=SMALL)\n"
        "BIG.generate(**inputs,\n"
        "    prompt_lookup_num_tokens=10)"
    ),
}
