"""Tree verification and trained heads, on a tiny target with heads really trained for it."""

import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file
from transformers import GPT2Config, LlamaConfig, MistralConfig

from models import heads_store
from models.backends.probes import check_trees
from models.backends.selection import BACKENDS
from models.cached import CachedModel
from models.heads import files, target_parts
from models.heads.base import DraftCache
from models.heads.drafter import HeadsDrafter
from models.heads.kinds import KINDS
from models.plan import plan_pair
from models.race import race, run_lanes
from models.training.heads.base import TrainingBatch
from models.training.heads.kinds import MODULES
from models.training.rounding import dequantise
from sim.drafters.guesses import likeliest, spelled
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.drafters.window import FixedWindow
from sim.loop import decode
from sim.records.heads_card import read_card
from sim.records.run import RUN_FORMAT, Request
from sim.sampling import Tempered
from tests.tiny_models import SIZES, generate, reference, save_model, save_pair, uncached_logits
from tests.toys import follows, refused

pytestmark = pytest.mark.usefixtures("tiny_heads")
PROMPT = "Tell me about glass.\n"


@pytest.fixture
def pair(tiny):
    return plan_pair(tiny).load()


def assert_tree_equals_its_paths(network, truth):
    model, text = CachedModel(network), [5, 6, 7]
    logits = model.logits([*text, 10, 11, 12], 4, parents=(0, 0, 2))  # siblings and a grandchild
    for row, path in zip(logits, ([], [10], [11], [11, 12]), strict=True):
        np.testing.assert_allclose(row, uncached_logits(truth, text + path)[-1], atol=5e-4)
    # The path that was taken is kept in the cache, and the other sibling leaves no trace.
    read, forward = [], network.forward
    network.forward = lambda *arguments: read.append(arguments[2]) or forward(*arguments)
    text += [11, 12, 13]
    np.testing.assert_allclose(model.logits(text, 1), uncached_logits(truth, text)[-1:], atol=5e-4)
    assert read == [[13]]


def test_a_tree_gives_the_logits_of_each_path_alone(tiny, kernels):
    assert_tree_equals_its_paths(plan_pair(tiny).load().target, reference(tiny.target))


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize(
    "config", [LlamaConfig(**SIZES), GPT2Config(**SIZES)], ids=["llama", "gpt2"]
)
def test_and_so_under_either_attention(tmp_path, monkeypatch, config, attention):
    monkeypatch.setenv("DRAFTLAB_KERNELS", "portable")
    choice = save_pair(tmp_path, config, dtype=torch.float32)
    network = plan_pair(choice).load().target
    network.model.set_attn_implementation(attention)
    assert_tree_equals_its_paths(network, reference(choice.target))


def test_a_model_that_ignores_the_tree_is_refused(pair, monkeypatch):
    forward = pair.target.forward
    monkeypatch.setattr(pair.target, "forward", lambda *given: forward(*given[:-1], ()))
    with refused("untrainable"):
        check_trees(pair.target, "stubborn")


def test_every_drafter_gives_what_generate_gives(tiny, kernels):
    pair, truth = plan_pair(tiny).load(), reference(tiny.target)
    expected = generate(truth, pair.vocabulary.encode_prompt(PROMPT), 80)
    for drafter in DRAFTERS:
        for window in (None, 1, 9):
            run = race(pair, Request(PROMPT, window, 80, drafter=drafter))
            assert run.speculative.tokens == expected
        assert 0 < run.speculative.acceptance < 1, drafter
        assert RUN_FORMAT.loads(RUN_FORMAT.dumps(run).encode()) == run
        if drafter in TRAINED:
            assert run.speculative.rounds[0].drafted == ()
        if drafter in ("medusa", "eagle"):  # a path other than the first must have been taken
            assert any(r.path and r.path[0] > 0 for r in run.speculative.rounds)


@pytest.mark.parametrize("drafter", TRAINED)
def test_short_limits_and_a_one_token_prompt(tiny, pair, drafter):
    expected = generate(reference(tiny.target), pair.vocabulary.encode_prompt("A"), 4)
    for count in (1, 2, 3, 4):
        assert (
            race(pair, Request("A", 12, count, drafter=drafter)).speculative.tokens
            == expected[:count]
        )


@pytest.mark.parametrize("drafter", TRAINED)
def test_sampling_keeps_the_targets_distribution(tiny, pair, drafter):
    """The second token is the first that heads draft. It is pooled to keep counts large."""
    truth, prompt, heat = reference(tiny.target), pair.vocabulary.encode_prompt("Hi"), 0.5

    def odds(tokens):
        return torch.tensor(uncached_logits(truth, tokens)[-1] / heat).softmax(0).numpy()

    first = odds(prompt)
    second = sum(first[t] * odds([*prompt, t]) for t in np.flatnonzero(first > 1e-5))
    requests = (Request("Hi", 4, 6, heat, seed, drafter) for seed in range(300))
    traces = [run_lanes(pair, [request])[0] for request in requests]
    drafted = Counter(token for trace in traces for r in trace.rounds[1:2] for token in r.drafted)
    watched = [
        t for t in {*second.argsort()[-4:], *dict(drafted.most_common(6))} if second[t] > 0.01
    ]
    expected = {t: second[t] for t in watched} | {None: 1 - second[watched].sum()}
    seen = [trace.tokens[1] for trace in traces if len(trace.tokens) > 1]
    assert follows([token if token in watched else None for token in seen], expected)
    assert sum(trace.accepted for trace in traces) > 10


@pytest.mark.parametrize("name", TRAINED)
def test_after_many_rounds_drafts_equal_those_rebuilt_from_true_states(tiny, kernels, name):
    pair, truth = plan_pair(tiny).load(), reference(tiny.target)
    target, heads = CachedModel(pair.target, keeps_states=True), pair.heads(name)
    drafter, compared = HeadsDrafter(heads, target, FixedWindow(6)), []

    class TrueStates:
        vocabulary_size = target.vocabulary_size

        def states(self, tokens):
            states = truth.model(torch.tensor([tokens])).last_hidden_state[0]
            return list(states.detach().numpy())

    class Compared:
        def propose(self, tokens, limit, coin):
            draft = drafter.propose(tokens, limit, coin)
            rebuilt = HeadsDrafter(heads, TrueStates(), FixedWindow(6)).propose(tokens, limit, coin)
            if draft.tokens:
                assert (draft.tokens, draft.parents) == (rebuilt.tokens, rebuilt.parents)
                ours, theirs = ([f[0].probability for f in d.favourites] for d in (draft, rebuilt))
                assert ours == pytest.approx(theirs, abs=2e-3)
                compared.append(draft)
            return draft

    prompt = pair.vocabulary.encode_prompt(PROMPT)
    trace = decode(Tempered(target), Compared(), prompt, max_new_tokens=50, coin=lambda: 0.5)
    assert len(compared) > 10
    assert trace.accepted > 1


@pytest.mark.parametrize("name", TRAINED)
@torch.inference_mode()
def test_heads_in_numpy_guess_as_their_torch_modules_do(tiny, kernels, name, monkeypatch):
    """Along the first choices, drafting must agree with the training forward, which sees more."""
    monkeypatch.setattr("models.heads.eagle.with_copy", lambda choices, _: choices)
    pair, tokens = plan_pair(tiny).load(), list(range(40, 52))
    heads, stored = pair.heads(name), load_file(files.locate(name, pair.spec))
    module = MODULES[name](32, len(stored["vocabulary"])).eval()
    module.load_state_dict(dequantise({key: torch.tensor(each) for key, each in stored.items()}))
    module.tie_to_target(*target_parts.embeddings_and_head(pair.spec))
    states = module.mean + module.spread * torch.randn(20, 32, generator=torch.manual_seed(0))
    close = 0.01 if BACKENDS[kernels].on_cpu_kernels else 1e-4  # they round the output head
    line = [None]

    def two_a_position(guesses):
        by_depth = {}
        for guess in guesses:
            depth = next(n for n in range(9) if not reduce(getattr, ["parent"] * n, guess))
            by_depth.setdefault(depth, []).append(guess)
        return [guess for depth in range(1, 5) for guess in by_depth.get(depth, [])[:2]]

    for guess in heads.guess(list(states[:11].numpy()), tokens, DraftCache(), two_a_position):
        if guess.parent is line[-1] and len(line) < 5:
            line.append(guess)
    text = torch.tensor([(tokens + [guess.token for guess in line[1:]] + [0] * 9)[:20]])
    predictions = module.training_forward(
        TrainingBatch(module.standardised(states)[None], text, torch.tensor([[10]]))
    )
    assert len(line) == 5
    for before, guess, prediction in zip(line, line[1:], predictions, strict=False):
        odds = dict(zip(heads.vocabulary, prediction.logits[0, 0].softmax(0).tolist(), strict=True))
        assert odds[guess.token] == pytest.approx(max(odds.values()), abs=close)
        for each in guess.favourites:
            assert each.probability == pytest.approx(odds[each.token], abs=close)
        if prediction.confidence is not None:
            chance = guess.chance / (before.chance if before else 1)
            assert chance == pytest.approx(float(prediction.confidence.sigmoid()), abs=2 * close)


def test_heads_draft_without_torch_or_numba():
    blocked = "import sys; sys.modules.update(torch=None, numba=None, safetensors=None)"
    drafting = "import models.heads.kinds, models.heads.drafter"
    assert subprocess.run([sys.executable, "-c", f"{blocked}; {drafting}"]).returncode == 0


def test_eagle_drafts_the_texts_own_tokens_as_if_they_were_in_its_vocabulary(pair):
    stored, rows = load_file(files.locate("eagle", pair.spec)), target_parts.rows(pair.spec)
    tokens, prune = stored["vocabulary"][:30].tolist(), partial(likeliest, count=9)
    states = list(stored["mean"] + np.random.default_rng(0).normal(size=(29, 32)).astype("f"))

    def guesses(vocabulary):
        heads = KINDS["eagle"](stored, rows, lambda matrix: lambda x: x @ matrix.T)
        fewer = KINDS["eagle"](
            stored | {"vocabulary": vocabulary}, rows, lambda matrix: lambda x: x @ matrix.T
        )
        fewer._mean_embedding = heads._mean_embedding
        return prune(fewer.guess(states, tokens, DraftCache(), prune))

    whole, without = guesses(stored["vocabulary"]), guesses(stored["vocabulary"][30:])
    assert [*map(spelled, without)] == [*map(spelled, whole)]
    assert [g.chance for g in without] == pytest.approx([g.chance for g in whole], abs=1e-4)
    assert {guess.token for guess in without} & {*tokens}


@pytest.mark.parametrize("name", TRAINED)
@pytest.mark.parametrize("damage", ["missing", "narrow", "unknown token", "nan"])
def test_heads_whose_tensors_do_not_fit_are_named(pair, name, damage, tmp_path, monkeypatch):
    source = files.locate(name, pair.spec)
    stored, last = load_file(source), {"medusa": "heads.3.2.weight"}.get(name, "layer.down.weight")
    stored |= {
        "missing": {},
        "narrow": {last: stored[last][:, 1:].copy()},
        "unknown token": {"vocabulary": stored["vocabulary"] + 1000},
        "nan": {"mean": stored["mean"] * np.nan},
    }[damage]
    if damage == "missing":
        del stored[last]
    save_file(stored, tmp_path / "heads")
    monkeypatch.setattr(files, "locate", lambda *_: tmp_path / "heads")
    with refused("heads_damaged"):
        pair.heads(name)


def test_eagle_follows_a_repeat_that_its_layer_knows_nothing_of(pair):
    heads, tokens = pair.heads("eagle"), [*range(40, 60), *range(40, 52)]
    prune = partial(likeliest, count=3)
    guesses = heads.guess([heads.mean] * 31, tokens, DraftCache(), prune)
    assert [spelled(guess) for guess in prune(guesses)] == [[52], [52, 53], [52, 53, 54]]


def test_heads_are_refused_for_a_target_of_the_same_shape_but_fit_a_copy(tiny, tmp_path):
    with refused("wrong_heads") as caught:
        race(plan_pair(replace(tiny, target=tiny.draft)).load(), Request("Hi", drafter="eagle"))
    assert caught.value.values["command"] == f"draftlab train --drafter eagle --target {tiny.draft}"
    resharded = save_model(tmp_path / "copy", LlamaConfig(**SIZES), max_shard_size="20KB")
    pair = plan_pair(replace(tiny, target=resharded, draft="")).load()
    assert race(pair, Request("Hi", drafter="eagle")).identical
    with refused("no_draft_model"):
        race(pair, Request("Hi"))


def test_a_sliding_window_takes_lookup_but_no_heads(tiny, tmp_path):
    folder = save_model(tmp_path, MistralConfig(**SIZES, sliding_window=5))
    plan = plan_pair(replace(tiny, target=folder, draft=""))
    with refused("untrainable"):
        plan.check_drafter("medusa")
    run = race(plan.load(), Request("abcabcabc", 4, 40, drafter="lookup"))
    assert run.speculative.tokens == generate(reference(folder), run.prompt_tokens, 40)


@pytest.mark.parametrize("kept", [0, 5, 300, -100])
def test_a_file_cut_short_is_named(pair, tiny_heads, tmp_path, monkeypatch, kept):
    shutil.copytree(tiny_heads / "heads", tmp_path / "heads")
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))
    (file,) = tmp_path.glob("heads/*/eagle.safetensors")
    file.write_bytes(file.read_bytes()[:kept])
    with refused("heads_damaged") as caught:
        pair.heads("eagle")
    assert caught.value.values["path"] == file


def test_version_1_heads_still_draft(pair, tmp_path, monkeypatch):
    fixture = Path(__file__).parent.parent / "fixtures" / "heads-v1"
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))
    fingerprint = read_card(fixture / "eagle.safetensors").fingerprint
    monkeypatch.setattr("models.heads.target_parts.fingerprint", lambda _: fingerprint)
    shutil.copytree(fixture, tmp_path / "heads" / fingerprint)
    for drafter in TRAINED:
        assert race(pair, Request(PROMPT, 6, 80, drafter=drafter)).speculative.accepted > 0


def test_the_shipped_heads_are_small_and_say_how_they_were_made():
    shipped = [heads_store.SHIPPED_HEADS / f"{name}.safetensors" for name in TRAINED]
    assert sum(file.stat().st_size for file in heads_store.SHIPPED_HEADS.iterdir()) <= 40e6
    for name, card in zip(TRAINED, map(read_card, shipped), strict=True):
        assert (card.drafter, card.target) == (name, "HuggingFaceTB/SmolLM2-360M-Instruct")
        assert card.recipe.written_tokens >= 1_000_000
    medusa, eagle, dspark = (read_card(file).accuracy for file in shipped)
    assert list(medusa) == sorted(medusa, reverse=True)  # the page says that they fade
    assert 1.5 * medusa[-1] < min(eagle[-1], dspark[-1])
