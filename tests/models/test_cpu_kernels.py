"""Against numpy in float64. This file needs no torch, so that it can run under an emulator."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("numba")

from models.backends.cpu import steps, tile
from models.backends.cpu.compiler import CONVERTS_FLOAT16
from models.backends.cpu.decoder import Decoder, Weights
from models.backends.cpu.product import empty_matrices, product, store
from models.backends.cpu.team import team_of
from sim import tree

quickly = settings(derandomize=True, deadline=None, max_examples=40, database=None)
WIDTH, HEADS, KV_HEADS, SIZE, INNER, LAYERS, VOCABULARY = 72, 6, 2, 12, 1500, 2, 301


def packed(kind, random, layers, outputs, inputs):
    """Random matrices, and each one's true weights and biases."""
    matrices, truth = empty_matrices(kind, layers, outputs, inputs), []
    for layer in range(layers):
        weight = (random.normal(size=(outputs, inputs)) / inputs**0.5).astype(np.float32)
        bias = random.normal(0, 0.1, outputs).astype(np.float32)
        if kind == tile.BFLOAT16:
            given_ = (weight.view(np.uint32) >> 16).astype(np.uint16)
            weight = (given_.astype(np.uint32) << 16).view(np.float32)
        elif kind == tile.FLOAT16:
            weight = weight.astype(np.float16)
            given_ = weight.view(np.int16)
        else:  # on the 8-bit grid already
            weight = given_ = np.rint(127 * weight / abs(weight).max(1, keepdims=True)) / 512
        store(matrices, layer, given_, bias)
        truth.append((weight.astype(float), bias))
    return matrices, truth


@quickly
@given(
    st.sampled_from([tile.BFLOAT16, tile.INT8, *[tile.FLOAT16] * CONVERTS_FLOAT16]),
    st.integers(1, 700),
    st.integers(1, 400),
    st.integers(1, 30),
)
def test_the_product_is_right_and_a_row_has_the_same_bits_in_any_company(
    kind, outputs, inputs, rows
):
    random = np.random.default_rng(rows)
    matrices, [(weight, bias)] = packed(kind, random, 1, outputs, inputs)
    x = random.normal(size=(rows, inputs)).astype(np.float32)
    result = product(team_of(3), matrices, x)
    np.testing.assert_allclose(result, x @ weight.T + bias, atol=2e-5)
    for count in range(1, min(rows, tile.MOST_ROWS + 1)):
        assert (product(team_of(1), matrices, x[-count:]) == result[-count:]).all()


def test_the_wrong_number_of_inputs_is_an_error():
    with pytest.raises(ValueError, match="inputs"):
        product(team_of(1), empty_matrices(tile.INT8, 1, 8, 8), np.ones((1, 4), np.float32))


def test_the_activation_is_accurate_and_lets_nan_through():
    gates = np.concatenate([np.linspace(-80, 200, 9999), [np.nan]]).astype(np.float32)
    steps.gated_silu(gates, np.ones_like(gates), result := np.empty_like(gates))
    np.testing.assert_allclose(result, gates / (1 + np.exp(-gates.astype(float))), rtol=5e-7)


class Model:
    def __init__(self):
        random = np.random.default_rng(0)
        shapes = [((HEADS + 2 * KV_HEADS) * SIZE, WIDTH), (WIDTH, HEADS * SIZE)]
        shapes += [(2 * INNER, WIDTH), (WIDTH, INNER)]
        parts = [packed(tile.BFLOAT16, random, LAYERS, *shape) for shape in shapes]
        matrices, self.truth = zip(
            *parts, packed(tile.BFLOAT16, random, 1, VOCABULARY, WIDTH), strict=True
        )
        norms = random.normal(1, 0.2, (2 * LAYERS + 1, WIDTH)).astype(np.float32)
        frequencies = (100.0 ** -np.linspace(0, 1, SIZE // 2)).astype(np.float32)
        self.weights = Weights(matrices, norms, frequencies, HEADS, 1e-5)
        self.text = random.normal(size=(60, WIDTH)).astype(np.float32)

    def cache(self):
        return np.full((LAYERS, 2, KV_HEADS, len(self.text), SIZE), np.nan, np.float32)

    def reference(self):
        def linear(which, layer, x):
            weight, bias = self.truth[which][layer]
            return x @ weight.T + bias

        def norm(index, x):
            return x / np.sqrt((x**2).mean(1, keepdims=True) + 1e-5) * self.weights.norms[index]

        def rotated(x):  # as complex numbers
            turns = np.exp(1j * np.arange(len(x))[:, None, None] * self.weights.frequencies)
            return (x[..., : SIZE // 2] + 1j * x[..., SIZE // 2 :]) * turns

        x = self.text.astype(float)
        for layer in range(LAYERS):
            qkv = linear(0, layer, norm(2 * layer, x)).reshape(len(x), -1, SIZE)
            queries, *shared = np.split(qkv, [HEADS, HEADS + KV_HEADS], axis=1)
            keys, values = (np.repeat(each, HEADS // KV_HEADS, axis=1) for each in shared)
            scores = np.einsum("ahs,bhs->hab", rotated(queries), rotated(keys).conj()).real
            odds = np.tril(np.exp(scores / SIZE**0.5))
            mixed = np.einsum("hab,bhs->ahs", odds / odds.sum(2, keepdims=True), values)
            x = x + linear(1, layer, mixed.reshape(len(x), -1))
            gates, ups = np.split(linear(2, layer, norm(2 * layer + 1, x)), 2, axis=1)
            x = x + linear(3, layer, gates / (1 + np.exp(-gates)) * ups)
        return linear(4, 0, norm(-1, x))


MODEL = Model()


def whole_text(threads=1):
    decoder = Decoder(MODEL.weights, team_of(threads))
    return decoder.forward(MODEL.cache(), 0, MODEL.text, len(MODEL.text), ())[0]


def test_the_forward_pass():
    np.testing.assert_allclose(whole_text(), MODEL.reference(), atol=5e-5)


@quickly
@given(st.sets(st.integers(1, 59), max_size=12), st.sampled_from([1, 2, 5]))
def test_a_token_has_the_same_bits_however_the_text_is_cut_into_passes(cuts, threads):
    decoder, cache = Decoder(MODEL.weights, team_of(threads)), MODEL.cache()
    starts, pieces = [0, *sorted(cuts)], np.split(MODEL.text, sorted(cuts))
    logits = [
        decoder.forward(cache, s, p, len(p), ())[0] for s, p in zip(starts, pieces, strict=True)
    ]
    assert (np.concatenate(logits) == whole_text()).all()


@quickly
@given(st.integers(1, 12).flatmap(lambda n: st.tuples(*(st.integers(0, i) for i in range(n)))))
def test_a_guess_in_a_tree_has_the_bits_that_it_would_have_in_a_plain_text(parents):
    decoder, trunk = Decoder(MODEL.weights, team_of(2)), 21
    read = MODEL.text[: trunk + len(parents)]
    logits, _ = decoder.forward(MODEL.cache(), 0, read, len(parents), parents)
    for index, row in enumerate(logits):
        path = [*range(trunk), *(trunk + each for each in tree.path_to(index + 1, parents))]
        assert (decoder.forward(MODEL.cache(), 0, read[path], 1, ())[0] == row).all()
