import math
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers
from transformers import PreTrainedTokenizerFast

from lesson.runs import findings
from models import device
from models.guess import judge
from models.plan import plan_pair
from models.race import race, sweep
from models.vocabulary import Vocabulary
from sim.records.run import RUN_FORMAT, Request
from tests.tiny_models import byte_tokenizer, generate, reference, save_pair, uncached_logits
from tests.toys import refused


@pytest.mark.parametrize("window", [1, 4, 12, None])
def test_both_lanes_equal_generate(tiny, kernels, window):
    run = race(plan_pair(tiny).load(), Request("Good morning", window, 48))
    expected = generate(reference(tiny.target), run.prompt_tokens, 48)
    assert run.plain.tokens == run.speculative.tokens == expected
    assert run.plain.target_passes == len(expected)
    assert 0 < run.speculative.acceptance < 1
    assert RUN_FORMAT.loads(RUN_FORMAT.dumps(run).encode()) == run


def test_every_draft_is_what_the_draft_model_writes_without_a_cache(tiny, monkeypatch):
    """A broken draft cache would leave the text right, and only lower the acceptance rate."""
    monkeypatch.setenv("DRAFTLAB_KERNELS", "portable")
    run = race(plan_pair(tiny).load(), Request("Hello there", 4, 48))
    truth, text = reference(tiny.draft), list(run.prompt_tokens)
    for round_ in run.speculative.rounds:
        best = uncached_logits(truth, text + list(round_.drafted)).argmax(axis=1)
        assert round_.drafted == tuple(best[len(text) - 1 : -1])
        text += round_.tokens


def test_only_the_auto_window_copies_a_repeat_and_the_run_says_so(tiny, texts):
    pair, prompt = plan_pair(tiny).load(), "abcdefgh" * 4
    pair = replace(pair, times=replace(pair.times, seconds=(1.0,) * len(pair.times.tokens)))
    fixed, auto = sweep(pair, Request(prompt, max_new_tokens=6), [4, None])
    assert auto.speculative.rounds[0].drafted == tuple(pair.vocabulary.encode("abcde"))
    assert auto.speculative.tokens == generate(reference(tiny.target), auto.prompt_tokens, 6)
    assert any("copied" in remark for remark in findings.remarks(auto, texts))
    assert all(r.draft_favourites for r in fixed.speculative.rounds if r.drafted)
    assert not any("copied" in remark for remark in findings.remarks(fixed, texts))


def test_the_memory_check_counts_each_lanes_cache_as_it_really_is(tiny, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_KERNELS", "static")
    pair = plan_pair(tiny).load()
    one = pair.target.new_cache().room_for(2 + 30).nbytes
    assert pair.spec.cache_bytes(2 + 30) == one
    # Two of the target's and one of the draft's, and room to copy one.
    monkeypatch.setattr(device, "free_bytes", lambda _: 4 * one)
    assert race(pair, Request("Hi", 2, 30)).identical
    with refused("too_long_for_memory"):
        race(pair, Request("Hi", 2, 31))
    with refused("too_long_for_memory"):
        sweep(pair, Request("Hi", 2, 30), [1, 2])


def test_each_round_is_one_forward_over_its_new_tokens_only(tiny, kernels, monkeypatch):
    pair, read = plan_pair(tiny).load(), {}
    forward = pair.target.forward

    def counted(cache, start, tokens, rows, parents):
        read.setdefault(id(cache), []).append(len(tokens))
        return forward(cache, start, tokens, rows, parents)

    monkeypatch.setattr(pair.target, "forward", counted)
    run = race(pair, Request("Hello", 4, 30))
    expected = []
    for trace in (run.plain, run.speculative):
        sizes = [len(round_.drafted) + 1 for round_ in trace.rounds]
        expected.append([sizes[0] + len(run.prompt_tokens) - 1, *sizes[1:]])
    assert [*read.values()] == expected


def test_a_chat_templates_opening_is_read_once_and_changes_no_token(tmp_path, kernels, monkeypatch):
    choice = save_pair(tmp_path)
    Path(choice.target, "chat_template.jinja").write_text("Be brief. {{ messages[0].content }}!")
    pair, starts = plan_pair(choice).load(), []
    forward = pair.target.forward
    monkeypatch.setattr(pair.target, "forward", lambda *a: (starts.append(a[1]), forward(*a))[1])
    for prompt in ("Hello", "Why?", "Hello"):
        run = race(pair, Request(prompt, 3, 12))
        expected = generate(reference(choice.target), run.prompt_tokens, 12)
        assert run.plain.tokens == run.speculative.tokens == expected
    assert sorted(starts)[:2] == [0, len("Be brief. ")]


@pytest.mark.parametrize("temperature", [0, 0.5])
def test_the_target_as_its_own_draft(tiny, kernels, temperature):
    pair = plan_pair(replace(tiny, draft=tiny.target)).load()
    trace = race(pair, Request("Hello", 3, 30, temperature, seed=2)).speculative
    assert trace.acceptance == 1
    assert trace.target_passes == math.ceil(len(trace.tokens) / 4)


def test_a_seed_repeats_a_sampled_run_whatever_the_machine_measured(tiny):
    pair = plan_pair(tiny).load()
    slower = replace(pair, times=replace(pair.times, draft_step_seconds=1e-9))
    first, again, other = (
        race(each, Request("Hello", None, 30, 0.3, seed)).speculative.tokens
        for each, seed in ((pair, 1), (slower, 1), (pair, 2))
    )
    assert first == again != other


def test_a_stop_ends_both_lanes_and_gives_torch_its_threads_back(tiny):
    threads = torch.get_num_threads()
    run = race(plan_pair(tiny).load(), Request("Hello"), lambda lane, _: lane == "plain")
    assert (run.finished, run.plain.target_passes, run.speculative.target_passes) == (False, 1, 1)
    assert torch.get_num_threads() == threads


def test_a_saved_run_names_folders_without_their_paths(tiny):
    origin = plan_pair(tiny).load().origin
    assert (origin.target, origin.draft) == ("target", "draft")


def test_a_prompt_of_too_many_tokens_is_refused(tiny):
    with refused("prompt_tokens"):
        race(plan_pair(tiny).load(), Request("龍" * 400))


def byte_fallback_tokenizer():
    names = ["▁", "a", *(f"<0x{byte:02X}>" for byte in range(256))]
    tokenizer = Tokenizer(models.BPE({n: i for i, n in enumerate(names)}, [], byte_fallback=True))
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    tokenizer.decoder = decoders.Sequence([*steps, decoders.Strip(" ", 1, 0)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer)


VOCABULARIES = [Vocabulary(byte_tokenizer()), Vocabulary(byte_fallback_tokenizer())]


@given(st.text(st.characters(codec="utf-8", exclude_characters="▁")), st.sampled_from(VOCABULARIES))
def test_spelled_tokens_join_to_the_text(text, vocabulary):
    text = f" año 🐉 龍 .{text}"
    assert b"".join(map(vocabulary.spell, vocabulary.encode(text))) == text.encode()


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("{% if enable_thinking is false %}<think></think>{% endif %}", "<think></think>"),
        ("{{ '</think>' if thinking is false else '<think>' }}", "</think>"),
        ("{{ '<think>\\n' }}", "<think>\n\n</think>\n\n"),
        ("", ""),
    ],
    ids=["enable_thinking", "thinking", "no-switch", "no-thinking"],
)
def test_thinking_is_off_in_runs_and_in_training(ending, expected):
    tokenizer = byte_tokenizer()
    tokenizer.chat_template = "<user>{{ messages[0].content }}<bot>" + ending
    vocabulary = Vocabulary(tokenizer)
    assert tokenizer.decode(vocabulary.encode_prompt("<think>")) == f"<user><think><bot>{expected}"
    assert tokenizer.decode(vocabulary.around_a_prompt()[1]) == f"<bot>{expected}"


def test_a_persons_guess_is_judged_in_one_pass(tiny, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_KERNELS", "portable")
    truth = generate(reference(tiny.target), [5, 6], 4)
    round_, hits = judge(plan_pair(tiny).load(), [5, 6], [*truth[:2], truth[2] ^ 1, truth[3]])
    assert (round_.accepted, round_.tokens) == (2, truth[:3])
    drafts = uncached_logits(reference(tiny.draft), [5, 6, *truth[:2]])[1:].argmax(axis=1)
    assert hits == list(drafts == truth[:3])
