"""The GPU's back end, on the CPU: replayed passes, greedy picks, and falling back."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from transformers import LlamaConfig, Qwen2Config

from cli.loading import load_pair
from lesson.texts import texts_for
from models import device
from models.backends.static import network
from models.backends.static.decoder import Decoder, Inputs
from models.cached import CachedModel
from models.greedy import Greedy
from models.plan import plan_pair
from models.race import race, sweep
from sim.drafters.kinds import DRAFTERS
from sim.records.run import Request
from sim.sampling import Tempered
from tests.models.test_heads import PROMPT, assert_tree_equals_its_paths
from tests.models.test_networks import LLAMA_3, assert_true_logits
from tests.tiny_models import SIZES, generate, reference, save_pair
from tests.toys import refused


def memory(tensor):
    return tensor.untyped_storage().data_ptr()


class Tape(TorchDispatchMode):
    """As a CUDA graph does, it repeats operations on the memory that they first ran on."""

    def __init__(self, run):
        super().__init__()
        self.steps, self.replays = [], 0
        with self:
            self.outputs = run()

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        result = operation(*arguments, **options or {})
        assert all(map(torch.is_tensor, tree_leaves(result))), "a graph cannot read a value back"
        # reshape counts as a view, but may have to copy.
        if not operation.is_view or memory(tree_leaves(result)[0]) != memory(arguments[0]):
            self.steps.append((operation, arguments, options or {}, result))
        return result

    def __call__(self):
        self.replays += 1
        for operation, arguments, options, result in self.steps:
            result.copy_(operation(*arguments, **options))
        return self.outputs


@pytest.fixture(autouse=True)
def _static(monkeypatch):
    monkeypatch.setenv("DRAFTLAB_KERNELS", "static")


@pytest.fixture
def tapes(monkeypatch):
    """On CUDA the list stays empty, and real graphs are tested."""
    made = []
    monkeypatch.setitem(
        network.CAPTURES, "cpu", lambda: lambda run: made.append(Tape(run)) or made[-1]
    )
    return made


@pytest.mark.usefixtures("tiny_heads")
def test_replayed_passes_give_what_generate_gives_in_every_lane(tiny, tapes):
    pair = plan_pair(tiny).load()
    captured, replayed = len(tapes), sum(tape.replays for tape in tapes)
    expected = generate(reference(tiny.target), pair.vocabulary.encode_prompt(PROMPT), 40)
    runs = [race(pair, Request(PROMPT, 9, 40, drafter=name)) for name in DRAFTERS]
    runs += sweep(pair, Request(PROMPT, max_new_tokens=40), [1, 12])
    assert pair.target.kernels == "static"
    assert {run.plain.tokens for run in runs} | {run.speculative.tokens for run in runs} == {
        expected
    }
    assert len(tapes) == captured
    assert sum(tape.replays for tape in tapes) > replayed + 400 or pair.target.device != "cpu"
    assert_tree_equals_its_paths(pair.target, reference(tiny.target))


@pytest.mark.parametrize(
    "config",
    [Qwen2Config(**SIZES), LlamaConfig(**SIZES, mlp_bias=True, rope_parameters=LLAMA_3)],
    ids=["qwen2", "llama3"],
)
def test_two_texts_take_turns_across_the_ends_of_the_spans(tmp_path, tapes, config):
    choice = replace(save_pair(tmp_path, config), draft="")
    target, truth = plan_pair(choice).load().target, reference(choice.target)
    assert target.kernels == "static"
    texts = np.random.default_rng(0).integers(0, 256, (2, 1030)).tolist()
    lanes = [(CachedModel(target), text) for text in texts]
    for length in (250, 256, 257, 1020, 1024, 1025, 5):
        for model, text in lanes:
            assert_true_logits(model, truth, text[:length], 2)


def test_a_pass_makes_nothing_on_the_host(tiny):
    """The meta device holds no values, and refuses to mix with the CPU's tensors."""
    decoder = Decoder(reference(tiny.target), "meta")
    inputs = Inputs(torch.zeros(3, 5).long().to("meta"), torch.ones(5, 9).bool().to("meta"))
    with torch.inference_mode():
        logits, states = decoder.forward(decoder.empty_cache(20), inputs, 2)
    assert (logits.shape, states.shape, logits.device.type) == ((2, 260), (5, 32), "meta")


class Given:
    def __init__(self, logits):
        self.logits = lambda *_: logits
        self.logits_on_device = lambda *_: torch.from_numpy(logits)


@given(arrays(np.float32, (3, 7), elements=st.sampled_from([-np.inf, -2, 0, 0.5, 30])))
def test_the_top_few_equal_those_of_whole_rows_even_on_ties(logits):
    logits[:, 4] = 0
    ours, whole = Greedy(Given(logits)).score([], 3), Tempered(Given(logits)).score([], 3)
    np.testing.assert_array_equal(ours.distributions, whole.distributions)
    for few, expected in zip(ours.favourites, whole.favourites, strict=True):
        assert [each.token for each in few] == [each.token for each in expected]
        assert [c.probability for c in few] == pytest.approx(
            [c.probability for c in expected], 1e-4
        )


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_logit_is_noticed_on_the_device(bad):
    with refused("bad_logits"):
        Greedy(Given(np.array([[0, 1, 2], [0, bad, 2]], np.float32))).score([], 2)


def cannot_capture(run):
    raise RuntimeError("CUDA error: operation not permitted when stream is capturing\nadvice")


def replays_nothing(run):
    outputs = run()
    return lambda: outputs


@pytest.mark.parametrize(
    ("capture", "code"), [(cannot_capture, "device_failed"), (replays_nothing, "wrong_results")]
)
def test_bad_graphs_give_way_to_the_plain_pass(tiny, monkeypatch, capture, code):
    monkeypatch.setitem(network.CAPTURES, "cpu", lambda: capture)
    pair = plan_pair(replace(tiny, device="cpu")).load()
    assert pair.target.kernels == pair.draft.kernels == "portable"
    assert [(each.to, each.code) for each in pair.fallbacks] == [("slower_kernels", code)]
    assert_true_logits(CachedModel(pair.target), reference(tiny.target), range(9), 9)


@pytest.fixture
def broken_gpu(monkeypatch):
    monkeypatch.setattr(device, "present", lambda: ["meta", "cpu"])


@pytest.mark.usefixtures("broken_gpu")
@pytest.mark.parametrize("fails", ["at once", "with the weights"])
@pytest.mark.parametrize(("language", "said"), [("en", "The CPU is used"), ("es", "se usa la CPU")])
def test_a_card_that_torch_cannot_drive_is_named(tiny, monkeypatch, capsys, fails, language, said):
    if fails == "with the weights":
        monkeypatch.setattr(device, "check", lambda _: None)
    pair = load_pair(tiny, texts_for(language))
    assert [(each.to, each.code) for each in pair.fallbacks] == [("cpu", "device_failed")]
    assert capsys.readouterr().err.count(said) == 1
    assert race(pair, Request("Hi", 2, 8)).identical
    with refused("device_failed"):  # whoever names a device gets no other
        plan_pair(replace(tiny, device="meta")).load()


def test_a_gpu_needs_memory_on_the_card_and_on_the_host(tiny, monkeypatch):
    free = {"cuda": 1e9, "cpu": 9e9}
    monkeypatch.setattr(device, "present", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(device, "check", lambda _: None)
    monkeypatch.setattr(device, "free_bytes", free.get)
    plan = plan_pair(tiny)
    assert (plan.device, plan.fallbacks[0].code) == ("cpu", "too_little_gpu_memory")
    free.update(cuda=9e9)
    assert plan_pair(tiny).device == "cuda"
    with monkeypatch.context() as smaller:  # as `lean` is
        smaller.setattr(
            "models.memory.bytes_needed", lambda _, on, exact: 1e9 if on == "cpu" else 2e9
        )
        free.update(cpu=2.3e9 - 1)
        plan = plan_pair(replace(tiny, draft=""))
        assert (plan.device, plan.fallbacks[0].code) == ("cpu", "no_room")
    free.update(cpu=1e8)
    with refused("too_little_memory"):
        plan_pair(tiny)
