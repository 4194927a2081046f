"""Filled columns, tags and the systems trained on triples, mostly in the real demo."""

import re

import pytest
import sacrebleu

from helpers import lines, noisymt, opened, scores_in
from noisymt.core.lines import read_json
from noisymt.corpora.build import build
from noisymt.corpora.settings import Corpus, Fill
from noisymt.corpora.store import read_rows, write_rows
from noisymt.robust.drafts import Segment
from noisymt.systems import jobs
from noisymt.systems.base import Access
from noisymt.systems.neural.ctranslate import CpuDecoder
from noisymt.systems.neural.output import to_segment
from noisymt.systems.neural.weights import load_model


def built(folder, shards=(), **declaration):
    build(Corpus(**declaration), {}, [], list(shards), None, 1, folder.parent, folder)
    return list(read_rows(folder))


def test_tagged_clean_and_noisy_corpora_join_into_one(tmp_path):
    write_rows(tmp_path / "a", [{"clean": "oui", "target": "yes"}])
    write_rows(tmp_path / "b", [{"noisy": "ouaip", "target": "yep"}])
    built(tmp_path / "edited", concat=["a"], tag="edited")
    built(tmp_path / "posts", concat=["b"], tag="posts")
    assert built(tmp_path / "both", concat=["edited", "posts"]) == [
        {"noisy": "oui", "target": "yes", "tag": "edited"},
        {"noisy": "ouaip", "target": "yep", "tag": "posts"},
    ]
    # A tag in common is no overlap.
    write_rows(tmp_path / "other", [{"clean": "non", "target": "no", "tag": "edited"}])
    assert len(built(tmp_path / "rest", concat=["both"], remove=["other"])) == 2


def test_the_chrf_filter_counts_what_it_drops(tmp_path):
    noisy = ["bonjour à tous", "bonjour a tous", "xyz", ""]
    write_rows(tmp_path / "all", ({"clean": noisy[0], "noisy": n, "target": "t"} for n in noisy))
    chrf = sacrebleu.sentence_chrf(noisy[1], noisy[:1]).score
    for name, limit, kept in (("low", int(chrf), 2), ("high", int(chrf) + 1, 1)):
        rows = built(tmp_path / name, concat=["all"], filter={"min_chrf": limit})
        assert [row["noisy"] for row in rows] == noisy[:kept]
        dropped = read_json(tmp_path / name / "record.json")["dropped"]
        assert dropped == {f"noisy side under {limit} chrF": 3 - kept, "an empty side": 1}


@pytest.mark.parametrize("shards", [1, 3, 9])
def test_rows_stay_aligned_whatever_a_model_writes(demo, tmp_path, monkeypatch, shards):
    def erratic(self, sources):
        return [Segment(s, [] if len(s) % 2 else ["<unk>", *s], []) for s in sources]

    monkeypatch.setattr(CpuDecoder, "decode", erratic)
    targets = ["the", "the the", "", "the the the", "the the the the"]
    write_rows(tmp_path / "raw", ({"clean": str(n), "target": t} for n, t in enumerate(targets)))
    built(tmp_path / "base", concat=["raw"])
    fill = Fill(corpus="base", column="noisy", system="noiser", shards=shards)
    files = [tmp_path / f"{shard}.txt" for shard in range(shards)]
    for shard, file in enumerate(files, 1):
        manifest = demo.demo / "systems/noiser/system.json"
        jobs.fill_shard(manifest, tmp_path / "base", fill, shard, "cpu", None, Access(), file)
    rows = built(tmp_path / "filled", files, fill=fill)
    assert [row["target"] for row in rows] == targets
    assert [row["noisy"] for row in rows] == ["", "the the", "", "", "the the the the"]


def test_the_tag_steers_the_reverse_model_and_is_never_written(demo):
    english, french = (lines(demo.demo / f"corpora/clean/{c}.txt") for c in ("target", "clean"))
    edited_words = {
        word for line in lines(demo.demo / "corpora/train/clean.txt") for word in line.split()
    }
    strange, chrf = {}, {}
    for tag in ("edited", "posts"):
        output = list(opened(demo.demo / "systems/noiser", tag=tag, beam=1).translate(english))
        strange[tag] = sum(not set(line.split()) <= edited_words for line in output) / len(output)
        chrf[tag] = sacrebleu.corpus_chrf(output, [french]).score
        assert not any(mark in "".join(output) for mark in ("<", "tag:", tag))
    assert strange["posts"] > 0.15
    assert strange["posts"] > 2.5 * strange["edited"]
    assert chrf["edited"] > chrf["posts"] > 60


def test_a_tag_is_dropped_if_a_model_writes_it_and_is_text_if_a_user_does(demo):
    noiser = opened(demo.demo / "systems/noiser")
    dictionary = load_model(noiser.folder, noiser.system).decoder.dictionary
    assert dictionary.index("<tag:posts>") >= len(dictionary) - 2
    assert to_segment(["▁the"], ["<tag:posts>", "▁la", "</s>"]).output == ["▁la"]
    assert "<tag:posts>" not in noiser.subwords.split("<tag:posts> the table")
    refused = noisymt("translate", noiser.folder, "--tag", "post")
    assert "no tag 'post'; did you mean 'posts'?" in refused.stderr


@pytest.mark.parametrize(
    ("route", "origin"), [("route-1", "train"), ("route-2", "posts"), ("route-3", "untranslated")]
)
def test_each_route_keeps_its_real_columns_and_adds_matching_ones(demo, route, origin):
    triples, real = (list(read_rows(demo.demo / "corpora" / name)) for name in (route, origin))
    assert len(triples) > 0.95 * len(real)
    assert {"noisy", "clean", "target"} <= set(triples[0])
    remaining = iter(real)
    assert all(any(row.items() <= triple.items() for row in remaining) for triple in triples)
    noisy, clean = ([triple[column] for triple in triples] for column in ("noisy", "clean"))
    assert 60 < sacrebleu.corpus_chrf(noisy, [clean]).score < 98


def test_a_phrase_based_system_trains_and_tunes_in_reverse(moved_demo):
    settings = "kind: phrase-based, train: edited, dev: dev, vocabulary: bpe, tuning: {rounds: 1}"
    moved_demo.edit_demo("\nsystems:", f"\nsystems:\n  back: {{{settings}, direction: reverse}}")
    log = moved_demo.snakemake("results/demo/systems/back/system.json")
    assert max(map(float, re.findall(r"development BLEU ([\d.]+)", log))) > 40
    folder = moved_demo.demo / "systems/back"
    assert read_json(folder / "system.json")["languages"]["source"] == "English"
    assert "facile" in noisymt("translate", folder, stdin="It's so easy.").stdout


def test_the_systems_of_table_1_train_on_the_same_rows(demo):
    def side(system, name):
        return (demo.demo / f"work/systems/{system}/train/pieces.{name}").read_text()

    assert (
        side("vanilla", "target") == side("multitask", "target") == side("vanilla-noisy", "target")
    )
    assert side("vanilla", "source") == side("multitask", "denoised") != side("multitask", "source")
    assert side("vanilla-noisy", "source") == side("multitask", "source")


def test_multitask_beats_vanilla_on_noise_and_its_denoiser_cleans(demo):
    scores = scores_in(demo.demo)
    assert scores["multitask", "noisy", "bleu"] > scores["vanilla", "noisy", "bleu"]
    clean = [lines(demo.demo / "corpora/noisy/clean.txt")]
    before, after = (
        sacrebleu.corpus_chrf(lines(demo.demo / file), clean).score
        for file in ("corpora/noisy/noisy.txt", "translations/multitask/noisy.denoised.txt")
    )
    assert after > before
    assert scores["multitask", "noisy", "source-chrf-noisy"] == pytest.approx(before)
    assert scores["multitask", "noisy", "source-chrf-denoised"] == pytest.approx(after)
    assert scores["multitask", "noisy", "bleu-swapped"] < scores["multitask", "noisy", "bleu"]
    row = lines(demo.demo / "tables/denoiser.tsv")[1].split("\t")
    assert row[4:6] == [f"{before:.1f}", f"{after:.1f}"]


def test_the_command_prints_the_denoised_source_and_the_translation(demo):
    text = (demo.demo / "corpora/noisy/noisy.txt").read_text()
    result = noisymt("translate", demo.demo / "systems/multitask", "--denoised", stdin=f"\n{text}")
    blank, *rows = (row.split("\t") for row in result.stdout.splitlines())
    assert blank == ["", ""]
    for printed, name in zip(zip(*rows, strict=True), ("noisy.denoised", "noisy"), strict=True):
        assert list(printed) == lines(demo.demo / f"translations/multitask/{name}.txt")
        # Emoji are unknown to the model, so both of its outputs had them put back.
        assert sum(character >= "😀" for character in "".join(printed)) > 20
    refused = noisymt("translate", demo.demo / "systems/vanilla", "--denoised", stdin=text)
    assert "only a multitask system" in refused.stderr


def test_outputs_stand_side_by_side(demo):
    rows = [row.split("\t") for row in lines(demo.demo / "tables/outputs.tsv")]
    second = {label: text for _, label, text in rows[-7:]}
    for label, file in {
        "source": "corpora/noisy/noisy.txt",
        "reference": "corpora/noisy/target.txt",
        "vanilla": "translations/vanilla/noisy.txt",
        "multitask, denoised source": "translations/multitask/noisy.denoised.txt",
    }.items():
        assert second[label] == lines(demo.demo / file)[15]


def test_both_losses_are_in_the_training_log(demo):
    log = (demo.demo / "logs/train/multitask.log").read_text()
    assert "denoising_loss" in log
    assert "translation_loss" in log
