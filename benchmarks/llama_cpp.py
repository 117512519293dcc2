"""Our decoding beside llama.cpp's. Each of its modes is a server on loopback."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.error import URLError
from urllib.request import Request, urlopen

from benchmarks import contenders, decoding
from benchmarks.stage import free_port
from models.catalog import PairChoice

_LOADING_SECONDS = 120
_DRAFTING = "--spec-type draft-simple --spec-draft-n-max"
_MODES = {
    "plain": "",
    "draft, window 2": f"{_DRAFTING} 2",
    "draft, while confident": f"{_DRAFTING} 6 --spec-draft-p-min 0.6",
    "n-grams": "--spec-type ngram-simple --spec-ngram-simple-size-n 3 --spec-ngram-simple-size-m 4",
}


def report(choice: PairChoice, prompts: Sequence[str], files: Sequence[Path]) -> None:
    """`files` are llama-server, and the target and the draft model as GGUF."""
    import torch

    program, target, draft = files
    pair = contenders.load(choice)
    modes = contenders.ours(pair)
    del modes[f"ours window {contenders.FIXED_WINDOW}"]
    if "eagle" in pair.drafters():
        modes["ours eagle"] = contenders.our_mode(pair, "eagle")
    common = [program, "-m", target, "-t", torch.get_num_threads(), "-c", 1024, "-np", 1]

    def complete(url: str, prompt: str) -> Sequence[int]:
        """Like ours, it keeps the chat template's opening from the prompt before."""
        asked = {"prompt": list(pair.vocabulary.encode_prompt(prompt)), "return_tokens": True}
        greedy = {"n_predict": contenders.NEW_TOKENS, "temperature": 0, "top_k": 1}
        with urlopen(Request(f"{url}/completion", json.dumps(asked | greedy).encode())) as reply:
            return list(json.load(reply)["tokens"])

    with ExitStack() as servers:
        for name, flags in _MODES.items():
            its_draft = ["-md", draft] if flags.startswith(_DRAFTING) else []
            url = servers.enter_context(
                _serving([*map(str, [*common, *its_draft]), *flags.split()])
            )
            modes[f"llama.cpp {name}"] = partial(complete, url)
        for mode in modes.values():
            mode("Warm up.")
        samples = decoding.in_turns(modes, prompts, 1)
    print(f"{choice.target}, {pair.origin.hardware}, {len(prompts)} prompts\n")
    decoding.print_speeds(samples, "ours plain")
    best = decoding.fastest(samples, "ours"), decoding.fastest(samples, "llama.cpp")
    decoding.print_ratios(samples, [("ours plain", "llama.cpp plain"), best])


@contextmanager
def _serving(command: Sequence[str]) -> Iterator[str]:
    port, quiet = free_port(), subprocess.DEVNULL
    url, address = f"http://127.0.0.1:{port}", ["--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, *address, "--cache-ram", "0"], stderr=quiet) as server:
        try:
            for _ in range(_LOADING_SECONDS):
                with suppress(URLError), urlopen(f"{url}/health"):
                    break
                if server.poll() is not None:
                    raise SystemExit(f"This did not start: {' '.join(command)}")
                time.sleep(1)
            yield url
        finally:
            server.kill()
