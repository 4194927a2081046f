"""Against real corpora and published outputs, where ../shared has them."""

import json
import shutil

import pytest

from helpers import Workplace, lines, noisymt, save
from noisymt.core.layout import Layout
from noisymt.experiment.analyses.noise_ratio import noise_ratio
from noisymt.text.languages import Languages

SIZES = {"crapbank": 777, "mtnt": 1022, "news": 3003, "pmumt": 399, "newsdiscuss": 1500}
# The news has 18,068 pairs, of which three are in `newsdiscuss` and three in `subtitles`.
SIZES |= {"mmtc-blind": 2000, "tweets": 2485 + 2000, "news-train": 18_068 - 6}
SIZES |= {"tweets-dev": 400, "posts": 736 + 4485 - 400}


@pytest.fixture(scope="module")
def corpora(shared, tmp_path_factory):
    workplace = Workplace(tmp_path_factory.mktemp("laptop"))
    targets = [f"results/laptop/corpora/{name}" for name in SIZES]
    workplace.snakemake(*targets, "--config", "experiment=laptop", f"mirror={shared}/mirror")
    return workplace.root / "results/laptop/corpora"


def scores(reference, *outputs, stdin=""):
    found = json.loads(noisymt("score", "--ref", reference, *outputs, "--json", stdin=stdin).stdout)
    return [[round(file[metric], 2) for metric in ("bleu", "bleu-intl", "chrf")] for file in found]


def test_sizes(corpora):
    assert {name: len(lines(corpora / name / "target.txt")) for name in SIZES} == SIZES


@pytest.mark.parametrize(("test", "bleu"), [("crapbank", 15.62), ("mtnt", 5.32), ("pmumt", 12.13)])
def test_the_copied_source(corpora, test, bleu):
    assert scores(corpora / test / "target.txt", corpora / test / "noisy.txt")[0][0] == bleu


def test_four_published_outputs(corpora, shared):
    names = ("bilstm", "fconv", "bilstm-ft", "ft20")
    outputs = [shared / "checks" / f"mtnt-test.{name}.en" for name in names]
    assert scores(corpora / "mtnt/target.txt", *outputs) == [
        [24.24, 23.92, 47.69],
        [24.90, 24.43, 47.79],
        [30.14, 31.17, 52.00],
        [33.98, 35.44, 55.64],
    ]


def test_laptops_outside_systems_are_read_from_a_mirror(shared, tmp_path):
    rows = [row.split("\t") for row in lines(shared / "outputs/SOURCES.tsv")[1:]]
    for file, _, url in rows:
        save(
            tmp_path.joinpath("mirror", *url.split("/")[-3:]),
            (shared / "outputs" / file).read_bytes(),
        )
    shutil.copy(shared / "mirror/pfsmb.tar.gz", tmp_path / "mirror")
    laptop = Layout(tmp_path / "results/laptop")
    outputs = [laptop.translation(name, "crapbank-blind") for name in ("nllb-3.3b", "tower-7b")]
    targets = [str(file.relative_to(tmp_path)) for file in outputs]
    Workplace(tmp_path).snakemake(*targets, "--config", "experiment=laptop", "mirror=mirror")
    found = scores(laptop.corpus("crapbank-blind") / "target.txt", *outputs)
    assert [bleu for bleu, *_ in found] == [37.06, 45.59]


def test_the_published_outputs_on_mmtc(shared, tmp_path):
    laptop = Layout(tmp_path / "results/laptop")
    outputs = [laptop.translation(name, "mmtc-blind") for name in ("nllb-3.3b", "tower-7b")]
    targets = [str(file.relative_to(tmp_path)) for file in outputs]
    config = "--config", "experiment=laptop", f"mirror={shared}/mirror"
    Workplace(tmp_path).snakemake(*targets, *config)
    found = scores(laptop.corpus("mmtc-blind") / "target.txt", *outputs)
    assert [round(bleu, 1) for bleu, *_ in found] == [52.8, 59.8]


def test_the_published_transformers_noise_ratio(corpora, shared):
    outputs = [shared / f"checks/pmumt-{text}.transformer.en" for text in ("noisy", "corrected")]
    texts = map(lines, [corpora / "pmumt/noisy.txt", corpora / "pmumt/clean.txt", *outputs])
    ratio = noise_ratio("pmumt", *texts, Languages(source="fr", target="en"))["noise-ratio"]
    assert round(ratio, 3) == 1.097


def test_replacing_unknowns_beats_deleting_them(corpora, shared):
    output = shared / "checks" / "pmumt-noisy.seq2seq-unk.en"
    repaired = noisymt("replace-unk", corpora / "pmumt/noisy.txt", output).stdout
    assert "<unk>" not in repaired
    assert scores(corpora / "pmumt/target.txt", "-", stdin=repaired)[0][0] > 19.93
