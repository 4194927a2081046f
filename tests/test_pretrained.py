"""Pretrained systems, through the real DAG: they fill a column, and are scored."""

import io
import itertools
import json
import shutil
import tarfile
from contextlib import chdir

import huggingface_hub
import pytest
from huggingface_hub import errors as hub_errors
from sacremoses import MosesTokenizer
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from helpers import Checkout, lines, noisymt, save, scores_in
from noisymt.errors import InputError
from noisymt.corpora.settings import Source
from noisymt.systems.pretrained import Pretrained
from noisymt.subwords.pieces import join
from noisymt.subwords.words import WholeWords, as_pieces
from noisymt.systems.neural.options import configuration
from noisymt.systems.neural.pretrained.archive import unpack
from noisymt.systems.neural.pretrained.huggingface import Decoder, fetch
from noisymt.systems.translate import Translator

# isort: split
from fairseq import options
from fairseq_cli import preprocess, train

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
tables: {bleu: {kind: scores, title: BLEU}}
"""


def run(folder, pairs, system, source=""):
    for language, side in zip(("en", "fr"), zip(*pairs, strict=True), strict=True):
        save(folder / f"{language}.txt", "".join(f"{line}\n" for line in side))
    path = save(folder / "mine.yaml", EXPERIMENT % {"system": system, "source": source})
    checkout = Checkout.create(folder / "checkout")
    checkout.snakemake("all", "results/mine/corpora/filled", "--config", f"experiment={path}")
    results = checkout.root / "results/mine"
    output = lines(results / "translations/given/test.txt")
    assert lines(results / "corpora/filled/target.txt") == output
    assert ("given", "test", "overlap") not in scores_in(results)
    assert "‡" in (results / "tables/bleu.md").read_text()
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

    shutil.copytree(results / "systems/given/model", tmp_path / "b/mon modèle")
    assert run(tmp_path / "b", pairs, f"model: {{folder: mon modèle}}, {decoding}")[1] == output


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="T5's tokeniser has it as a piece")
def test_a_users_end_mark_reaches_t5_as_text(hub, tmp_path):
    """T5 translates past an end mark too, so only its input shows the difference."""
    system, read = Pretrained(kind="pretrained", model={"name": T5}), []
    fetch(system.model, None, tmp_path / "model")
    decoder = Decoder(tmp_path, system, "cpu")
    decoder.model.get_encoder().embed_tokens.register_forward_pre_hook(
        lambda _, given: read.extend(given[0].flatten().tolist())
    )
    decoder.decode([WholeWords().split("I like it </s> a lot.")])
    assert read.count(decoder.tokeniser.eos_token_id) == 1


SUBJECTS = {"The friend": "L'ami", "The child": "L'enfant", "The bird": "L'oiseau"}
VERBS = {"sings": "chante", "doesn't sing": "ne chante pas", "eats": "mange"}
ENDS = {
    "over there.": "là-bas.",
    "again & again.": "encore & encore.",
    "here, today.": "ici, ce jour.",
}
PAIRS = [
    tuple(" ".join(side) for side in zip(*parts, strict=True))
    for parts in itertools.product(SUBJECTS.items(), VERBS.items(), ENDS.items())
]


def make_archive(folder):
    """A model trained by fairseq's own commands, laid out as its WMT14 download is."""
    folder.mkdir()
    tokenised = {
        language: [
            MosesTokenizer(language).tokenize(line, aggressive_dash_splits=True, return_str=True)
            for line in side
        ]
        for language, side in zip(("en", "fr"), zip(*PAIRS, strict=True), strict=True)
    }
    codes = io.StringIO()
    learn_bpe(io.StringIO("\n".join(tokenised["en"] + tokenised["fr"])), codes, 45)
    save(folder / "bpecodes", codes.getvalue())
    for language, text in tokenised.items():
        split = map(BPE(codes).process_line, text)
        save(folder / f"text.{language}", "".join(f"{line}\n" for line in split))
    assert "@@ " in (folder / "text.fr").read_text()
    assert all(mark in " ".join(tokenised["fr"]) for mark in ("&apos;", "&amp;", "@-@"))
    shape = {
        f"{side}-{name}": value
        for side in ("encoder", "decoder")
        for name, value in {"layers": 1, "embed-dim": 32, "ffn-embed-dim": 32}.items()
    }
    with chdir(folder):
        words = "-s en -t fr --trainpref text --validpref text --joined-dictionary --destdir ."
        preprocess.main(options.get_preprocessing_parser().parse_args(words.split()))
        settings = {"arch": "transformer_vaswani_wmt_en_fr_big", "dropout": 0, **shape}
        settings |= {"encoder-attention-heads": 2, "decoder-attention-heads": 2, "cpu": True}
        settings |= {"optimizer": "adam", "lr": 0.005, "max-update": 160, "max-tokens": 4000}
        settings |= {"save-dir": ".", "save-interval": 999, "disable-validation": True}
        settings |= {"num-workers": 0, "required-batch-size-multiple": 1, "log-format": "none"}
        train.main(configuration(".", settings | {"source-lang": "en", "target-lang": "fr"}))
    (folder / "checkpoint_last.pt").rename(folder / "model.pt")
    with tarfile.open(folder / "en-fr.tar.bz2", "w:bz2") as archive:
        for name in ("model.pt", "bpecodes", "dict.en.txt", "dict.fr.txt"):
            archive.add(folder / name, f"toy.en-fr.joined-dict.transformer/{name}")
    return folder / "en-fr.tar.bz2"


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
    assert len(list(Translator(folder).translate(["\x01", "", "x" * 3000]))) == 3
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
    assert join(WholeWords().split(text)) == join(as_pieces(text, None)) == text
    assert "<unk>" not in WholeWords().split(text)
    assert join(p for p in as_pieces("a <?> b<?>c", "<?>") if p != "<unk>") == "a bc"
