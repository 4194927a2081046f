"""A tiny model in the layout of fairseq's own downloads."""

import io
import itertools
import tarfile
from contextlib import chdir

from sacremoses import MosesTokenizer
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from helpers import save
from noisymt.systems.neural.options import configuration

# isort: split
from fairseq import options
from fairseq_cli import preprocess, train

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
