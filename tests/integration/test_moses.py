"""Moses as an engine. Set MOSES to an install's folder, or MOSES_IMAGE to an image, to run it."""

import os
import random
import shutil

import pytest

from helpers import WORDS, Checkout, lines, noisymt, save, scores_in
from noisymt.core.errors import InputError
from noisymt.systems.moses.decoder import check_configuration, parse
from noisymt.systems.moses.install import PROGRAMS

EXPERIMENT = """
languages: {source: fr, target: en}
sources: {text: {path: text.tsv}}
corpora:
  all:
    read:
      clean: {source: text, format: tsv, field: 1}
      target: {source: text, format: tsv, field: 2}
  dev: {concat: [all], sample: {rows: 30}}
  test: {concat: [all], sample: {rows: 30}}
  train: {concat: [all], remove: [dev, test]}
tests: {test: {}}
vocabularies: {bpe: {corpus: train, size: 60, min_count: 2}}
systems:
  pbsmt: {kind: phrase-based, train: train, dev: dev, vocabulary: bpe, tuning: {rounds: 2}}
tables: {bleu: {kind: scores, title: BLEU}}
"""


@pytest.fixture
def checkout(tmp_path):
    generator = random.Random(0)
    sentences = [generator.sample(list(WORDS), 4) for _ in range(600)]
    rows = [f"{' '.join(words)}\t{' '.join(map(WORDS.get, words))}\n" for words in sentences]
    save(tmp_path / "text.tsv", "".join([*rows, "chat Ω\tcat Ж\n"]))
    save(tmp_path / "toy.yaml", EXPERIMENT)
    return Checkout.create(tmp_path / "a checkout")


def config(tmp_path, *settings):
    return "--config", f"experiment={tmp_path}/toy.yaml", f"results={tmp_path}/out", *settings


@pytest.fixture(params=["MOSES", "MOSES_IMAGE"])
def moses(request):
    """Snakemake's options, its setting, and the same as an option of `noisymt translate`."""
    if not (place := os.environ.get(request.param)):
        pytest.skip(f"Moses is not here: {request.param} is not set")
    key = request.param.lower()
    options = ["--sdm", "apptainer"] if key == "moses_image" else []
    return options, f"{key}={place}", [f"--{key.replace('_', '-')}", place]


def test_moses_learns_awkward_text_and_its_folder_can_be_moved(checkout, moses, tmp_path):
    options, setting, place = moses
    command = (*options, *config(tmp_path, "engine=moses", setting))
    checkout.snakemake(*command)
    results = tmp_path / "out/toy"
    assert scores_in(results)["pbsmt", "test", "bleu"] > 90
    assert lines(results / "tables/bleu.tsv")[1].startswith("pbsmt\tMoses\t")
    assert [path.name for path in (results / "work/systems/pbsmt/moses").glob("*/*.gz")] == []
    assert "Nothing to be done" in checkout.snakemake(*config(tmp_path, "engine=moses"))
    assert "was built with engine=moses" in checkout.snakemake(*config(tmp_path), fails=True)

    save(tmp_path / "toy.yaml", EXPERIMENT.replace("tuning:", "decoding: {beam: 9}, tuning:"))
    again = checkout.jobs(*command)
    assert (again["decode"], again["tune_moses"], again["align_for_moses"]) == (1, 0, 0)

    folder = shutil.move(results / "systems/pbsmt", tmp_path / "ailleurs: é, là")
    shutil.rmtree(results)
    assert str(tmp_path) not in (folder / "model/moses.ini").read_text()
    text = "chat ||| <3 NULL\n\n<unk> 🦆 </s> [rit]\n"
    translated = noisymt("translate", folder, *place, stdin=text)
    assert translated.stdout == "cat ||| <3 NULL\n\n<unk> 🦆 </s> [laughs]\n", translated.stderr
    assert "give --moses DIR" in noisymt("translate", folder, stdin=text).stderr


def test_a_run_that_needs_moses_and_has_none_starts_no_job(checkout, tmp_path):
    output = checkout.snakemake(*config(tmp_path, "engine=moses"), fails=True)
    assert "this run needs Moses" in output
    assert not (tmp_path / "out/toy/corpora").exists()


def test_an_incomplete_install_fails_first_and_names_what_it_lacks(checkout, tmp_path):
    for program in set(PROGRAMS) - {"bin/lmplz"}:
        save(tmp_path / "moses" / program, "").chmod(0o755)
    settings = config(tmp_path, "engine=moses", f"moses={tmp_path}/moses")
    output = checkout.snakemake(*settings, fails=True)
    assert "lacks: bin/lmplz." in output
    assert not (tmp_path / "out/toy/corpora").exists()


@pytest.mark.parametrize(
    "line",
    [
        "PhraseDictionaryMemory name=TranslationModel0 path=table;id.gz",
        "PhraseDictionaryMemory name=TranslationModel0 path=$(id)",
        "PhraseDictionaryMemory name=TranslationModel0 input-factor=`id` path=table.gz",
        "LexicalReordering name=LexicalReordering0 path=id|",
        "KENLM name=LM0 path=../elsewhere",
        "KENLM name=LM0 path=-x",
        "Distortion\rRuleTable path=a;b",
        "[n-best-list]",
    ],
)
def test_a_received_configuration_can_name_no_command_and_no_outside_file(tmp_path, line):
    ours = "[feature]\nKENLM name=LM0 factor=0 path=ngrams.bin order=5\n\n[weight]\nLM0= -5e-02 1\n"
    check_configuration(save(tmp_path / "moses.ini", ours))
    with pytest.raises(InputError, match=r"moses\.ini, line 6: "):
        check_configuration(save(tmp_path / "moses.ini", f"{ours}{line}\n"))


def test_copied_pieces_are_linked_to_their_source():
    line = "▁the ▁cat |1-2| %%😀 |0-0| ▁a %% |3-3| "
    segment = parse(["😀", "▁le", "▁chat", "▁un"], line)
    assert segment.output == ["▁the", "▁cat", "<unk>", "▁a", "<unk>"]
    assert segment.links == [(0, 2)]


def test_estimation_is_not_repeated_when_its_training_text_is_only_made_again(checkout, tmp_path):
    """These programs stand in for Moses's, and write files of the right names."""
    tables = "for f in phrase-table reordering-table.x; do echo $$ | gzip >model/$f.gz; done"
    bodies = {"lmplz": "touch ngrams.arpa", "build_binary": "touch model/ngrams.bin"}
    bodies["train-model.perl"] = f"{tables}; touch model/moses.ini"
    for program in PROGRAMS:
        body = bodies.get(program.rpartition("/")[2], "exit 1")
        save(tmp_path / "moses" / program, f"#!/bin/sh\n{body}\n").chmod(0o755)
    save(tmp_path / "toy.yaml", EXPERIMENT.replace("rounds: 2", "rounds: 0"))
    settings = config(tmp_path, "engine=moses", f"moses={tmp_path}/moses")
    system, work = tmp_path / "out/toy/systems/pbsmt", tmp_path / "out/toy/work/systems/pbsmt"
    assert checkout.jobs(system / "system.json", *settings)["estimate_moses"] == 1
    assert (system / "model/phrase-table.gz").exists()
    assert not (work / "moses/untuned").exists()
    shutil.rmtree(work / "train")
    assert checkout.jobs(system / "system.json", work / "train", *settings) == {
        "apply_vocabulary": 1
    }
