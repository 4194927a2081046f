"""BERTScore's values, and what makes an experiment compute a learnt metric again."""

import csv
import shutil
import sys

import huggingface_hub
import pytest
import torch
import transformers as hf

from helpers import Workplace, edit, lines, save, scores_in
from noisymt.core.errors import InputError
from noisymt.evaluation import learnt

ROBERTA = "FacebookAI/roberta-base"
PAIRS = [
    ("Unbelievable, it rains again", "Incredible: it is raining again."),
    ("lol ok", "Haha, okay."),
    ("@lou thanks for the pics!!", "Thanks for the photos, @lou!"),
]
# By bert-score 0.3.13 on transformers 4.57.6, whose slow tokeniser still puts the space first.
PUBLISHED = [0.893851, 0.860483, 0.925081]
EXPERIMENT = """
languages: {source: French, target: English}
sources: {fr: {path: fr.txt}, en: {path: en.txt}, alpha: {path: alpha.txt}}
corpora: {posts: {read: {noisy: {source: fr}, target: {source: en}}}}
tests: {posts: {}}
systems: {alpha: {kind: translations, files: {posts: {source: alpha}}}}
metrics: [%s]
"""
COMET = f"""#!{sys.executable}
import json, sys
given = dict(zip(sys.argv, sys.argv[1:]))
score = float(open(given["--model"]).read()) / 1
json.dump({{"t": [{{"COMET": score}} for _ in open(given["-t"])]}}, open(given["--to_json"], "w"))
"""
RUN = ("results/mine/scores.tsv", "--config", "experiment=mine.yaml")


@pytest.fixture(scope="module")
def roberta():
    try:
        huggingface_hub.hf_hub_download(ROBERTA, "model.safetensors")
    except OSError:
        pytest.skip(f"{ROBERTA} cannot be downloaded here")


def bertscore(model):
    return learnt._bertscore([("", *pair) for pair in PAIRS], model, "en")


def test_bertscore_on_roberta_follows_the_published_method(roberta):
    """Zhang et al. 2020: each token is matched to the other text's most similar."""
    tokeniser, model = (
        hf.AutoTokenizer.from_pretrained(ROBERTA),
        hf.AutoModel.from_pretrained(ROBERTA),
    )

    def embedded(text):
        output = model(**tokeniser(f" {text}", return_tensors="pt"), output_hidden_states=True)
        return torch.nn.functional.normalize(output.hidden_states[10][0].detach())

    expected = []
    for output, reference in PAIRS:
        cosines = embedded(output) @ embedded(reference).T
        precision, recall = (cosines.amax(side)[1:-1].mean().item() for side in (1, 0))
        expected.append(2 * precision * recall / (precision + recall))
    values, _ = bertscore(f"{ROBERTA}:10")
    assert values == pytest.approx(expected, abs=1e-5)
    assert values == pytest.approx(PUBLISHED, abs=1e-5)


def save_encoder(folder, seed):
    torch.manual_seed(seed)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "it", "the", "cat", "dog", "thanks"]
    tokeniser = hf.BertTokenizer({word: at for at, word in enumerate(words)})
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    model = hf.BertModel(hf.BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes))
    for part in (tokeniser, model):
        part.save_pretrained(folder)


def test_a_folders_name_and_place_change_no_bertscore(tmp_path):
    save_encoder(tmp_path / "encoder", 1)
    shutil.copytree(tmp_path / "encoder", tmp_path / "checkpoint500")  # Its name has "t5" in it.
    values, origin = bertscore(f"{tmp_path}/encoder:1")
    again, renamed = bertscore(f"{tmp_path}/checkpoint500:1")
    assert again == pytest.approx(values)
    assert origin.startswith("bertscore:encoder_L1_")
    assert renamed == origin.replace("encoder", "checkpoint500")


def experiment(folder, metric):
    for name, line in {"fr": "le chat {}", "en": "the cat is {} years old"}.items():
        save(folder / f"{name}.txt", "".join(f"{line.format(n)}\n" for n in range(20)))
    outputs = (f"the {'dog' if n % 3 else 'cat'} is {n} years old\n" for n in range(20))
    save(folder / "alpha.txt", "".join(outputs))
    save(folder / "mine.yaml", EXPERIMENT % metric)
    return Workplace(folder)


def row(folder, metric):
    rows = csv.DictReader(lines(folder / RUN[0]), delimiter="\t")
    return next(row for row in rows if (row["system"], row["metric"]) == ("alpha", metric))


def test_comets_checkpoint_settings_program_and_version_are_inputs(tmp_path, monkeypatch):
    workplace = experiment(tmp_path, "comet=my/checkpoints/model.ckpt")
    program = save(tmp_path / "env/bin/comet-score", COMET)
    program.chmod(0o755)
    monkeypatch.setenv(learnt.COMET_VARIABLE, str(program))
    assert "there is no file" in workplace.snakemake(*RUN, fails=True)

    def comet():
        workplace.snakemake(*RUN)
        return scores_in(tmp_path / "results/mine")["alpha", "posts", "comet"]

    def is_outdated_by(file, text):
        save(tmp_path / file, text)
        is_outdated = "run_learnt_metrics" in workplace.jobs("-n", *RUN)
        (tmp_path / file).unlink()
        return is_outdated

    checkpoint = save(tmp_path / "my/checkpoints/model.ckpt", "0.5")
    assert comet() == 50
    save(checkpoint, "0.9")
    assert comet() == 90
    edit(program, "/ 1", "/ 2")
    assert comet() == 45
    assert not is_outdated_by("my/notes.txt", "It is ours.")
    assert is_outdated_by("my/hparams.yaml", "class_identifier: regression_metric")
    installed = "env/lib/python3.12/site-packages/unbabel_comet-9.dist-info/METADATA"
    assert is_outdated_by(installed, "Name: unbabel-comet\nVersion: 9\n")


def test_a_checkpoints_size_is_not_taken_for_text_to_score(tmp_path, monkeypatch):
    workplace = experiment(tmp_path, "comet=my.ckpt")
    monkeypatch.setenv(learnt.COMET_VARIABLE, sys.executable)
    save(tmp_path / "my.ckpt", bytes(10**7))
    workplace.snakemake("results/mine/translations/alpha/posts.txt", *RUN[1:])
    assert "mem_mb=12000," in workplace.snakemake("-n", *RUN)


def test_a_replaced_bertscore_folder_is_scored_again(tmp_path):
    workplace, rows = experiment(tmp_path, "'bertscore=encoder:1'"), []
    for seed in (1, 2):
        save_encoder(tmp_path / "encoder", seed)
        workplace.snakemake(*RUN)
        rows.append(row(tmp_path, "bertscore"))
    assert all(rows[0][key] != rows[1][key] for key in ("value", "signature"))


def test_the_seed_of_the_resampling_is_an_input(tmp_path, monkeypatch):
    workplace, rows = experiment(tmp_path, ""), []
    for seed in ("1", "2"):
        monkeypatch.setenv("SACREBLEU_SEED", seed)
        workplace.snakemake(*RUN)
        rows.append(row(tmp_path, "chrf"))
        assert f"seed:{seed}" in rows[-1]["signature"]
    assert rows[0]["value"] == rows[1]["value"]
    assert rows[0] | {"signature": ""} != rows[1] | {"signature": ""}
    assert not workplace.jobs(*RUN)
    monkeypatch.setenv("SACREBLEU_SEED", "x")
    assert "Error: SACREBLEU_SEED: 'x'" in workplace.snakemake(*RUN, fails=True)


def test_comets_messages_give_the_setuptools_that_it_needs(monkeypatch):
    monkeypatch.setenv(learnt.COMET_VARIABLE, "false")
    with pytest.raises(InputError, match=r"pkg_resources, run .* 'setuptools<82'"):
        learnt._comet([("a", "b", "c")], "", "en")
    monkeypatch.setenv(learnt.COMET_VARIABLE, "no-such-program")
    with pytest.raises(InputError, match="unbabel-comet 'setuptools<82'"):
        learnt.check("comet", has_references=True)
