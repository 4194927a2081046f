"""Pretrained systems, through the real DAG: they fill a column, and are scored."""

import json
import shutil
import tarfile

import huggingface_hub
import pytest
from huggingface_hub import errors as hub_errors

from fairseq_archive import PAIRS, make_archive
from helpers import Workplace, lines, noisymt, opened, save, scores_in
from noisymt.core.errors import InputError
from noisymt.corpora.settings import Source
from noisymt.subwords import WholeWords
from noisymt.subwords.pieces import join
from noisymt.systems.neural.pretrained.archive import unpack
from outside import outside

# isort: split

T5 = "google-t5/t5-small"
EXPERIMENT = """
languages: {source: English, target: French}
sources: {en: {path: en.txt}, fr: {path: fr.txt}%(source)s}
corpora:
  test: {read: {clean: {source: en}, target: {source: fr}}}
  english: {concat: [test], columns: [clean]}
  filled: {fill: {corpus: english, column: target, system: given, shards: 1}}
tests: {test: {}}
systems:
  given: {kind: pretrained, %(system)s}
  other: {extends: given, max_pieces: 60}
tables: {bleu: {kind: scores, title: BLEU}}
"""


def run(folder, pairs, system, source=""):
    for language, side in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        save(folder / f"{language}.txt", "".join(f"{line}\n" for line in side))
    path = save(folder / "mine.yaml", EXPERIMENT % {"system": system, "source": source})
    workplace = Workplace(folder / "workplace")
    workplace.snakemake("all", "results/mine/corpora/filled", "--config", f"experiment={path}")
    results = workplace.root / "results/mine"
    output = lines(results / "translations/given/test.txt")
    assert lines(results / "corpora/filled/target.txt") == output
    assert ("given", "test", "overlap") not in scores_in(results)
    assert "‡" in (results / "tables/bleu.md").read_text()
    for file in (results / "systems/given/model").glob("[!.]*"):
        assert file.samefile(results / "systems/other/model" / file.name)
    stored = [file for file in (results / "systems/given").rglob("*") if file.is_file()]
    assert not any(str(folder).encode() in file.read_bytes() for file in stored)
    return results, output


@pytest.fixture
def hub():
    try:
        huggingface_hub.hf_hub_download(T5, "config.json")
    except (hub_errors.LocalEntryNotFoundError, hub_errors.HTTPError) as error:
        pytest.skip(f"{T5} cannot be downloaded here: {type(error).__name__}")


def test_t5_translates_by_name_and_then_from_a_folder(hub, tmp_path):
    pairs = [("The house is very big.", "La maison est très grande."), ("", "")]
    pairs += [("Thank you for the book.", "Merci pour le livre."), ("I like 😀 it </s> a lot.", "")]
    decoding = "decoding: {beam: 2, prefix: 'translate English to French: '}"
    results, output = run(tmp_path / "a", pairs, f"model: {{name: {T5}}}, {decoding}")
    assert output[0].startswith("La maison est très ")
    assert output[1] == ""
    assert "livre" in output[2]
    assert "beaucoup" in output[3]
    assert "<unk>" not in output[3]
    assert T5 in (results / "tables/bleu.tsv").read_text()
    [commit] = lines(results / "systems/given/model/revision.txt")
    assert len(commit) == 40 and commit in (results / "report.html").read_text()

    shutil.copytree(results / "systems/given/model", tmp_path / "b/mon modèle")
    assert run(tmp_path / "b", pairs, f"model: {{folder: mon modèle}}, {decoding}")[1] == output


def test_a_users_end_mark_reaches_t5_as_text(hub, tmp_path):
    """T5 translates past an end mark too, so only its input shows the difference."""
    backend = outside(tmp_path, {"kind": "pretrained", "model": {"name": T5}}).backend
    assert backend._tokens("I like it </s> a lot.").count(backend.tokeniser.eos_token_id) == 1


@pytest.mark.filterwarnings("ignore")  # fairseq's own commands warn of many things.
def test_a_fairseq_archive_reads_and_writes_raw_text(tmp_path):
    archive = make_archive(tmp_path / "made")
    system, source = "model: {archive: toy, trusted: true}", f", toy: {{path: '{archive}'}}"
    results, output = run(tmp_path, PAIRS, system, source)
    french = [line for _, line in PAIRS]
    assert set(output) <= set(french)
    assert sum(map(str.__eq__, output, french)) > 0.8 * len(french)
    folder = results / "systems/given"
    assert not (folder / "model/model.pt").exists()
    assert json.loads((folder / "model/settings.json").read_text())["languages"] == ["en", "fr"]
    assert len(list(opened(folder).translate(["\x01", "", "x" * 3000]))) == 3
    refused = noisymt("replace-unk", tmp_path / "en.txt", tmp_path / "fr.txt", "--system", folder)
    assert "has no aligner" in refused.stderr


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a/model.pt", "a/dict.en.txt"], "needs a file named bpecodes"),
        (["a/model.pt", "b/model.pt"], "two files named model.pt"),
        (["../model.pt", "bpecodes", "dict.en.txt"], "could not load its model"),
    ],
)
@pytest.mark.filterwarnings("ignore:Environment variable")
def test_a_wrong_archive_is_refused(tmp_path, monkeypatch, names, message):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "0")  # So that it is put back after.
    with tarfile.open(path := tmp_path / "wrong.tgz", "w:gz") as archive:
        for name in names:
            archive.add(save(tmp_path / "text", "words"), name)
    with pytest.raises(InputError, match=message):
        unpack(path, Source(path=path), tmp_path / "system/model")
    assert not (tmp_path / "system/model.pt").exists()


def test_text_passes_through_whole_words_unchanged():
    text = f"50% a▁b <unk> [x] non\u00a0! {'é|' * 40}"
    assert join(WholeWords().split(text)) == text
    assert "<unk>" not in WholeWords().split(text)
