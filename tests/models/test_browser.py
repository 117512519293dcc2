"""The browser's model under CPython, and its kernel under Node.js."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from benchmarks.browser_model import agreement
from export import model, tools
from export.model_host import OwnModel
from lesson.runs.drafting_game import GAME_FORMAT, Game
from models import heads_store, hub
from models.browser.weights import rounded
from models.cached import CachedModel
from models.catalog import BROWSER_TARGET
from models.heads import files
from models.spec import read_spec
from models.vocabulary import Vocabulary
from sim.records.heads_card import read_card
from sim.records.run import IN_A_BROWSER, RUN_FORMAT

pytestmark = pytest.mark.real_models
_MULTIPLY = """
const fs = require("fs"), [kernel, file, ...numbers] = process.argv.slice(1);
const given = fs.readFileSync(file), memory = new WebAssembly.Memory({ initial: 200 });
new Uint8Array(memory.buffer).set(given);
const compiled = new WebAssembly.Module(fs.readFileSync(kernel));
new WebAssembly.Instance(compiled, { env: { memory } }).exports.product(...numbers.map(Number));
fs.writeFileSync(file, new Uint8Array(memory.buffer, 0, given.length));
"""


@pytest.fixture(scope="module")
def multiply(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernel")
    (folder / "kernel").write_bytes(model.kernel())

    def in_node(weights, scales, x):
        out = np.full((len(x), len(weights)), np.nan, np.float32)
        parts = [each.tobytes() for each in (weights, scales, x, x, out, out)]
        addresses = np.cumsum([0, *map(len, parts)]).tolist()
        (folder / "memory").write_bytes(b"".join(parts))
        numbers = map(str, (*addresses[:5], *x.shape, len(weights)))
        command = [tools.node_tool("node"), "-e", _MULTIPLY, "kernel", "memory", *numbers]
        subprocess.run(command, cwd=folder, check=True)
        after = (folder / "memory").read_bytes()
        assert after[: addresses[3]] + after[addresses[5] :] == b"".join([*parts[:3], parts[5]])
        return np.frombuffer(after, np.float32, out.size, addresses[4]).reshape(out.shape)

    return in_node


@settings(max_examples=15)
@given(st.integers(1, 11), st.integers(1, 256), st.integers(1, 40))
def test_the_kernel_is_right_and_a_row_has_the_same_bits_alone(multiply, rows, eighths, halves):
    random = np.random.default_rng(rows)
    weights, scales = rounded(random.normal(size=(2 * halves, 8 * eighths)).astype(np.float32))
    x = random.normal(size=(rows, 8 * eighths)) * 10.0 ** random.integers(-3, 4, (rows, 1))
    result = multiply(weights, scales, x.astype(np.float32))
    error = abs(result - x @ (weights * scales.astype(float)).T)
    assert (error < 1e-4 * (8 * eighths) ** 0.5 * abs(x).max(1, keepdims=True)).all()
    assert (multiply(weights, scales, x[-1:].astype(np.float32)) == result[-1:]).all()


def test_the_largest_sums_do_not_overflow_and_a_nan_comes_through(multiply):
    weights, scales = rounded(np.array([[1] * 2048, [-1] * 2048], np.float32))
    x = np.array([[3] * 2048, [0] * 2048, [np.nan] + [1] * 2047], np.float32)
    expected = [[6144, -6144], [0, 0], [np.nan, np.nan]]
    np.testing.assert_allclose(multiply(weights, scales, x), expected, rtol=1e-5)


class NumpyMemory:
    """It multiplies a row at a time, so that rows are as independent as in the kernel."""

    def __init__(self, content):
        self.bytes, self.matrices = bytearray(content), {}

    def _table(self, address, kind, count):
        return np.frombuffer(self.bytes[address : address + count * np.dtype(kind).itemsize], kind)

    def read(self, address, rows, into):
        size = into.nbytes // len(rows)
        wanted = b"".join(
            self.bytes[address + row * size : address + (row + 1) * size] for row in rows
        )
        into[...] = np.frombuffer(wanted, into.dtype).reshape(into.shape)

    def add(self, tensor):
        self.bytes += tensor.tobytes()
        return len(self.bytes) - tensor.nbytes

    def multiply(self, weights, scales, x, out):
        if weights not in self.matrices:
            matrix = self._table(weights, np.int8, x.shape[1] * out.shape[1]).reshape(
                -1, x.shape[1]
            )
            self.matrices[weights] = matrix * self._table(scales, np.float32, len(matrix))[:, None]
        out[:] = [self.matrices[weights] @ row.copy() for row in x]


@pytest.fixture(scope="module")
def own():
    source = hub.locate(BROWSER_TARGET)
    hub.download([source], lambda *_: None)
    described, memory = model.packed(source.folder, heads_store.find_heads("eagle", BROWSER_TARGET))
    return OwnModel(NumpyMemory(memory), json.dumps(described))


@pytest.fixture(scope="module")
def theirs(own):
    return Vocabulary(AutoTokenizer.from_pretrained(hub.on_disk(BROWSER_TARGET)))


def ask(own, events=None, **request):
    usual = {"language": "es", "window": 4, "length": 24, "temperature": 0, "drafter": "eagle"}
    heard = [] if events is None else events
    return json.loads(own.respond(json.dumps(usual | request), heard.append))


_PIECES = st.sampled_from(
    [
        *" \n\t\r'.,-_0¿ñé\u0301\u00a0\u3000\x1c\x85²½٣Ⅷ龍",
        "'s",
        "'LL",
        "'re",
        " the",
        "12",
        "  ",
        "<|im_end|>",
        "<|im_",
        "<repo_name>",
        "👩‍👩‍👧",
        "🇪🇸",
        "pingüino",
        "Ünïcödé",
    ]
)
_LONG_ASSIGNED = st.characters(max_codepoint=0x24FF, exclude_categories=["Cn"])


@settings(max_examples=400)
@given(st.lists(_PIECES | _LONG_ASSIGNED, max_size=12).map("".join))
@example("¿Qué tal?  I'm   42.5 km away 🐉\n\n<|im_start|>x\x04y")
def test_the_tokenizer_agrees_with_transformers(own, theirs, text):
    ours = own._pair.vocabulary
    assert ours.encode_prompt(text) == theirs.encode_prompt(text)
    assert ours.encode(text) == theirs.encode(text)
    assert [*map(ours.spell, ours.encode(text))] == [*map(theirs.spell, ours.encode(text))]


def test_a_tree_gives_the_very_bits_of_each_path_alone(own):
    llama, text = own._pair.target, [504, 2644, 2643]
    in_a_tree = CachedModel(llama).logits([*text, 335, 281, 260], 4, parents=(0, 0, 2))
    for row, path in zip(in_a_tree, ([], [335], [281], [281, 260]), strict=True):
        plain = CachedModel(llama)
        for length in range(1, len(text + path) + 1):
            last = plain.logits((text + path)[:length], 1)
        assert (row == last).all()


def test_both_drafters_give_the_plain_text_which_is_nearly_always_transformers(own):
    events, prompt = [], "Repeat this twice: the early bird catches the worm."
    eagle, lookup = (
        RUN_FORMAT.loads(ask(own, events, prompt=prompt, drafter=name)["run"])
        for name in ("eagle", "lookup")
    )
    assert eagle.plain.tokens == eagle.speculative.tokens == lookup.speculative.tokens
    assert eagle.origin.is_a_browser
    assert min(eagle.speculative.tokens_per_pass, lookup.speculative.tokens_per_pass) > 1.2
    assert agreement([eagle]) > 0.9
    # The lanes go pass for pass, and each pass is drawn as long as any other.
    rounds = [each for each in map(json.loads, events) if each["kind"] == "round"]
    assert [each["lane"] for each in rounds[:4]] == ["plain", "speculative"] * 2
    assert {(each["draft"], each["verify"]) for each in rounds} == {(0, 1)}


def test_a_guess_is_judged_by_the_model_and_by_no_recording(own):
    def after(game, guess):
        return GAME_FORMAT.loads(ask(own, game=GAME_FORMAT.dumps(game), guess=guess)["game"])

    start = Game("guessing", IN_A_BROWSER)
    (missed,) = after(start, "xylophone").turns
    (hit,) = after(start, missed.text).turns
    assert (missed.round.accepted, hit.round.accepted) == (0, 1)
    assert hit.text.startswith(missed.text)
    assert (len(hit.drafter_hits), hit.drafter_hits[0]) == (2, missed.drafter_hits[0])


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({"prompt": " "}, "Escribe"),
        ({"prompt": "1" * 600}, "511"),
        ({"prompt": "a", "window": 13}, "12"),
    ],
)
def test_a_bad_request_gets_a_sentence_in_the_learners_language(own, request_, said):
    assert said in ask(own, **request_)["problem"]


def test_its_head_was_trained_for_it_without_the_benchmarks_prompts():
    file = files.locate("eagle", read_spec(hub.locate(BROWSER_TARGET)))
    assert file == Path(heads_store.SHIPPED_HEADS, "eagle-135m.safetensors")
    assert read_card(file).recipe.held_out_prompts > 40
