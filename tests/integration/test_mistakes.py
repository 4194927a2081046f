"""Mistakes that would cost hours, and names that are no mistake, through the real workflow."""

import pickle

import pytest
import torch

from helpers import Workplace, save, scores_in
from noisymt.core.errors import InputError, explaining_a_lack_of_memory
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.neural.weights import WEIGHTS, read_weights

EXPERIMENT = """
languages: {source: French, target: Thai}
sources: {fr: {path: "in {1}.txt"}, th: {path: ref.txt}, out: {path: "out {v2}.txt"}}
corpora:
  posts: &pairs {read: {noisy: {source: fr}, target: {source: th}}}
  pairs: *pairs
tests: {posts: {}}
systems: {Llama-3.1: {kind: translations, files: {posts: {source: out}}}}
tables: {bleu: {kind: scores, title: BLEU, systems: [Llama-3.1]}}
claims: {best: {says: S, tests: [posts], above: {Llama-3.1: [copy-source]}}}
"""


@pytest.fixture
def workplace(tmp_path):
    for name, text in {"in {1}": "le chat", "ref": "แมวเหนหมา", "out {v2}": "แมวเหนหมู"}.items():
        save(tmp_path / f"data {{x}}/{name}.txt", f"{text}\n")
    return Workplace(tmp_path)


def test_a_dot_in_a_systems_name_and_braces_in_a_files(workplace):
    file = save(workplace.root / "data {x}/mine {2}.yaml", EXPERIMENT)
    workplace.snakemake("--config", f"experiment={file}")
    bleu = scores_in(workplace.root / "results/mine (2)")["Llama-3.1", "posts", "bleu"]
    assert bleu == pytest.approx(100 * (8 / 9 * 7 / 8 * 6 / 7 * 5 / 6) ** 0.25)  # By characters.
    assert not workplace.jobs("--config", f"experiment={file}")


@pytest.mark.skipif(wants_a_gpu("auto"), reason="this machine has a GPU")
def test_a_full_size_model_is_refused_without_a_gpu(workplace):
    text = EXPERIMENT + "comparison: {train: pairs, size: base}"
    config = "--config", f"experiment={save(workplace.root / 'data {x}/big.yaml', text)}"
    assert "takes hours to weeks without a GPU" in workplace.snakemake(*config, fails=True)
    assert not (workplace.root / "results/big/corpora").exists()
    assert workplace.jobs("--dry-run", *config, "device=gpu")["train_neural"] == 3


def test_weights_that_hold_code_get_one_sentence(tmp_path):
    save(tmp_path / WEIGHTS, pickle.dumps(print, protocol=2))
    with pytest.raises(InputError, match=r"weights\.pt: it holds more than weights"):
        read_weights(tmp_path)


def test_torchs_lack_of_memory_gets_one_sentence():
    with pytest.raises(InputError, match="not enough memory"), explaining_a_lack_of_memory():
        torch.empty(2**50)
