import re
import shutil
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import GPT2Config

from models import device, hub
from models.catalog import PairChoice
from models.heads.kinds import KINDS
from models.plan import plan_pair
from models.race import race
from models.spec import read_spec
from models.training import batched, shards, trainer
from models.training.corpus import Corpus
from models.training.heads.eagle import Eagle
from models.training.heads.kinds import MODULES
from models.training.job import STARTS_FROM, TrainingJob
from models.training.openings import Openings
from models.training.rounding import dequantise
from models.training.writer import Writer
from sim.drafters.kinds import TRAINED
from sim.records.heads_card import read_card
from sim.records.run import Request
from tests.tiny_models import SIZES, reference, save_model
from tests.toys import refused


def spec(folder):
    return read_spec(hub.locate(folder))


def quietly(done, total):
    assert 0 <= done <= total


@pytest.fixture
def texts_written(tiny_heads, tmp_path, monkeypatch):
    shutil.copytree(
        tiny_heads / "training",
        tmp_path / "training",
        ignore=shutil.ignore_patterns("*.checkpoint"),
    )
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))


@pytest.mark.parametrize("template", [None, "<s>{{ messages[0].content }}</s>"])
def test_the_written_states_and_choices_are_the_targets(tiny, monkeypatch, template):
    monkeypatch.setattr(batched, "fastest_precision", lambda _: torch.float32)
    target = spec(tiny.target)
    target.vocabulary._tokenizer.chat_template = template
    shard, truth = Writer(target, "cpu").write(0, 6, lambda _: None), reference(tiny.target)
    for row, length in enumerate(shard["lengths"]):
        with torch.inference_mode():
            states = truth.model(shard["tokens"][row, None, :length].long()).last_hidden_state[0]
            best = truth.lm_head(states).max(-1)
        np.testing.assert_allclose(shard["states"][row, :length].float(), states, atol=0.03)
        np.testing.assert_allclose(shard["scores"][row, :length, 0].float(), best.values, atol=0.01)
        assert (shard["choices"][row, :length, 0] == best.indices).all()


def test_the_openings_are_varied_and_some_are_spanish():
    random, source = Random(0), Openings([b" harbour", b" Lisbon", b"ingly", b" the", b" \xc3"])
    openings = [source.pick(random)[0] for _ in range(2000)]
    assert all(sum(word in text for text in openings) > 50 for word in ("harbour", "Lisbon"))
    assert not any("ingly" in text for text in openings)
    assert len(set(openings)) > 800  # with only these two words
    assert not any("{" in text for text in openings)
    spanish = [text for text in openings if re.search("español|¿|Escribe", text)]
    assert 0.08 < len(spanish) / 2000 < 0.2


def test_held_out_prompts_and_the_validation_split_stay_out_of_training(tiny, tiny_heads):
    target, files = (
        spec(tiny.target),
        sorted(tiny_heads.glob("training/*/texts-*.safetensors")),
    )

    def prompts(texts):
        spelled = (
            map(target.vocabulary.spell, t.tensors["tokens"][: t.answer.start].tolist())
            for t in texts
        )
        return {b"".join(each).decode(errors="replace") for each in spelled}

    whole = Corpus(files, target, [])
    assert whole.validation
    assert not prompts(whole.training) & prompts(whole.validation)
    chosen = next(
        prompt for prompt in sorted(prompts(whole.training)) if "Python function" in prompt
    )
    rest = Corpus(files, target, [chosen.upper()])
    assert chosen not in prompts(rest.training + rest.validation)
    assert len(rest.training) > 0.8 * len(whole.training)


def test_an_interrupted_run_ends_with_the_same_weights(tiny, texts_written, monkeypatch):
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    target, seen = spec(tiny.target), []
    card, file = (job := TrainingJob(target, "cpu", 20_000, [])).train("eagle", 1, quietly)
    expected = {name: tensor.clone() for name, tensor in load_file(file).items()}
    for stale in (file, *job.folder.glob("*.checkpoint")):
        stale.unlink()

    def interrupt(done, total):
        seen.append(done)
        if len(seen) == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        TrainingJob(target, "cpu", 20_000, []).train("eagle", 1, interrupt)
    assert not file.exists()
    TrainingJob(target, "cpu", 20_000, []).train("eagle", 1, interrupt)
    assert seen[5:8] == [5, 5, 6]
    assert read_card(file).accuracy == card.accuracy
    assert all(tensor.equal(expected[name]) for name, tensor in load_file(file).items())


def test_training_further_begins_with_the_heads_in_use(tiny, tiny_heads, texts_written, tmp_path):
    job = TrainingJob(spec(tiny.target), "cpu", 20_000, [], further=True)
    with refused("wrong_heads"):
        job.check("eagle")
    shutil.copytree(tiny_heads / "heads", tmp_path / "heads")
    (file,) = tmp_path.glob("heads/*/eagle.safetensors")

    def fuse():
        return dequantise(load_file(file))["fuse.weight"].flatten()

    card, _ = job.train("eagle", 1, quietly)
    once = fuse()
    job.train("eagle", 1, quietly)  # not the finished checkpoint again
    twice = fuse()
    TrainingJob(spec(tiny.target), "cpu", 20_000, []).train("eagle", 1, quietly)
    assert card.recipe.starts_from == "eagle"
    assert not once.equal(twice)
    assert once.dist(twice) < fuse().dist(twice)


def test_the_tables_of_heads_and_of_drafters_agree():
    assert set(KINDS) == set(MODULES) == set(TRAINED)
    assert STARTS_FROM["dspark"] == "eagle"
    # `draftlab train` goes in this order.
    assert all(TRAINED.index(first) < TRAINED.index(name) for name, first in STARTS_FROM.items())


def test_a_kind_of_heads_learns_by_one_class_and_one_entry(tiny, texts_written, monkeypatch):
    class Tuned(Eagle):
        epochs = 2
        starts_from = "eagle"

    monkeypatch.setitem(MODULES, "tuned", Tuned)
    job = TrainingJob(spec(tiny.target), "cpu", 20_000, [])
    job.train("eagle", 1, quietly)
    card, _ = job.train("tuned", None, quietly)
    assert (card.drafter, card.recipe.epochs, card.recipe.starts_from) == ("tuned", 2, "eagle")
    assert job.has("tuned")


def test_only_missing_or_damaged_texts_are_written_again(tiny, texts_written):
    job = TrainingJob(spec(tiny.target), device.choose("auto"), 20_000, [])  # as they were written
    first, second, *_ = sorted(job.folder.glob("texts-*.safetensors"))
    for later in _:
        later.unlink()
    before, written_at = second.read_bytes(), first.stat().st_mtime_ns
    second.write_bytes(before[:999])
    job.write_texts(quietly)
    assert (second.read_bytes(), first.stat().st_mtime_ns) == (before, written_at)
    assert shards.written(job.folder, spec(tiny.target), 20_000)[1] >= 20_000


def test_another_architecture_can_be_trained_for(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path / "data"))
    folder = save_model(tmp_path / "gpt2", GPT2Config(**SIZES), dtype=torch.float32)
    job = TrainingJob(spec(folder), "cpu", 20_000, [])
    job.write_texts(quietly)
    card, _ = job.train("eagle", 1, quietly)
    run = race(plan_pair(PairChoice(folder, "")).load(), Request("Why?\n", 4, drafter="eagle"))
    assert (card.target, run.identical) == ("gpt2", True)
    assert run.passes_saved > 0


def test_no_room_and_no_folder_are_explained(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))
    with refused("training_disk"):
        TrainingJob(spec(tiny.target), "cpu", 10**15, []).write_texts(quietly)
    (tmp_path / "file").touch()
    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path / "file"))
    with refused("cannot_write"):
        TrainingJob(spec(tiny.target), "cpu", 1000, []).write_texts(quietly)
