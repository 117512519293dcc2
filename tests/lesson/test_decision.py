import html
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from lesson.serving import estimate, roofline
from lesson.serving.decision import decide
from lesson.serving.engines import LIKE_THE_TEST
from lesson.serving.log_summary import SUMMARY_FORMAT
from lesson.serving.model_config import from_config
from lesson.serving.roofline import Chip, Model, ScaledDrafter, Server
from tests.lesson.test_log_forms import Served, vllm_log
from tests.lesson.test_roofline import servers
from tests.lesson.test_server_log import read
from tests.toys import refused
from tests.ui.tabs import Tab

LLAMA = {"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32}
LLAMA |= {"num_key_value_heads": 8, "intermediate_size": 14336, "vocab_size": 128256}
MIXTRAL = LLAMA | {"vocab_size": 32000, "num_local_experts": 8, "num_experts_per_tok": 2}
QWEN = LLAMA | {"hidden_size": 2048, "num_hidden_layers": 48, "num_key_value_heads": 4}
QWEN |= {"head_dim": 128, "vocab_size": 151936, "moe_intermediate_size": 768}
QWEN |= {"num_experts": 128, "num_experts_per_tok": 8}
DEEPSEEK = {"hidden_size": 7168, "num_hidden_layers": 61, "num_attention_heads": 128}
DEEPSEEK |= {"intermediate_size": 18432, "moe_intermediate_size": 2048, "vocab_size": 129280}
DEEPSEEK |= {"n_routed_experts": 256, "n_shared_experts": 1, "num_experts_per_tok": 8}
DEEPSEEK |= {"kv_lora_rank": 512, "q_lora_rank": 1536, "first_k_dense_replace": 3}
DEEPSEEK |= {"qk_rope_head_dim": 64, "qk_nope_head_dim": 128, "v_head_dim": 128}


@pytest.mark.parametrize(
    ("config", "total", "active", "preset"),
    [
        (LLAMA, 8.03, 8.03, "8B"),
        ({"text_config": LLAMA}, 8.03, 8.03, "8B"),
        (MIXTRAL, 46.7, 12.9, "Mixtral 8x7B"),
        (QWEN, 30.5, 3.3, "Qwen3 30B-A3B"),
        (DEEPSEEK, 671, 37, None),
    ],
)
def test_a_config_gives_the_published_sizes(config, total, active, preset):
    model = from_config(json.dumps(config))
    assert (model.parameters / 1e9, model.active / 1e9) == approx((total, active), rel=0.02)
    assert vars(roofline.ALL_MODELS.get(preset, model)) == approx(vars(model), rel=0.01)


def test_a_config_tells_its_bits_or_what_it_lacks():
    for quantised, bits in [({"bits": 4}, 4), ({"quant_method": "fp8"}, 8), (None, 16)]:
        assert from_config(json.dumps(LLAMA | {"quantization_config": quantised})).bits == bits
    for text, code in {
        "[1]": "not_a_config",
        "{": "not_a_config",
        "{}": "config_lacks",
        '{"moe_k": 6}': "config_unknown",
    }.items():
        with refused(code):
            from_config(text)


def test_an_estimate_worked_by_hand():
    # Reading takes 2.4 s and a position's arithmetic 1.08 s, and each call adds 0.52 s.
    server = Server(Model(1000, 2, 4, 2), Chip(1000, 10_000, 1e9), 5, 5, ScaledDrafter(0.1, 0.5))
    assert estimate.overhead_behind(server, 0, 4.0) == approx(0.52)
    step = 0.1 * (3.48 + 0.32) + 0.2  # of which a draft step pays 0.2 s, and a tenth of the rest
    assert estimate.seconds_per_token(server, 1, 0.52, 0.2) == approx((5.08 + step) / 1.5)
    with refused("faster_than_possible"):
        estimate.overhead_behind(server, 0, 2.3)


def test_checking_is_dear_in_a_mixture_of_experts():
    """arXiv 2506.20675 measured two to three times a plain step."""
    assert 2 < replace(LIKE_THE_TEST, model=roofline.ALL_MODELS["Mixtral 8x7B"]).verify_cost(3) < 3


def test_the_published_test_is_met_at_one_point_and_its_losses_are_never_advised():
    first, *others = estimate.against_the_test()
    assert first.error == approx(0, abs=1e-9)
    for point in others:
        assert point.measured > 1 or not decide(replace(LIKE_THE_TEST, users=point.users), 3).on


@given(servers, st.integers(1, 20), st.floats(0, 0.02))
def test_the_decision_is_consistent(server, window, overhead):
    server = replace(server, chip=server.chip.times(512))
    measured = estimate.seconds_per_token(server, window, overhead)
    decided = decide(server, window, (measured * (1 + 1e-9), window))
    assert decided.overhead == approx(overhead, abs=1e-6)
    assert decided.bound >= decided.estimated >= decided.estimated_now
    assert decided.on == (decided.fewest_users <= server.users <= decided.most_users)
    assert decided.estimated > 1 or not decided.on


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("model=70B&gpu=RTX+4090", "no speedup to give"),
        ("users=<b>", "“Users at once” must be a whole number"),
        ("model=own&parameters=2&experts=3", "cannot have more"),
        ("gpu=own&bandwidth=1,008", "thousands or decimals"),
        ("measured=1", "too short"),
    ],
)
def test_no_verdict_where_there_can_be_none(query, said):
    tab = Tab(f"serving?step=flags&{query}")
    assert said in tab.text
    assert "×" not in tab.text
    assert "server-form" in tab.views


def test_a_large_models_overhead_is_not_charged_to_its_heads():
    assert "Turn it on" in Tab("serving?step=flags&model=70B&cards=8&measured=14").text


def test_a_mixture_of_experts_pays_only_from_some_load_up():
    server = replace(LIKE_THE_TEST, model=roofline.ALL_MODELS["Mixtral 8x7B"])
    server = replace(server, chip=server.chip.times(2))
    alone, busier = (decide(replace(server, users=n), 3) for n in (1, 8))
    assert (alone.on, busier.on) == (False, True)
    assert 1 < alone.fewest_users <= 8


def test_a_log_leads_to_a_verdict_for_its_own_engine_and_load():
    tab = Tab("serving?step=log")
    summary = SUMMARY_FORMAT.dumps(read(vllm_log(Served(), users=96)))
    tab.send(tab.action("log-form", summary=summary, cost=0.1))
    tab.go(html.unescape(re.search(r'href="\./([^"]*step=flags[^"]*)"', tab.markup)[1]))
    assert "Leave it off at a load of 96" in tab.text
    window = re.search(r"(\d+)best window", tab.text)[1][-1]
    assert f'"num_speculative_tokens": {window}' in tab.text
    assert "--speculative-num-steps" not in tab.text
