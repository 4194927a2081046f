"""The real demo: what it learns, and how its systems treat awkward text."""

import json
import select
import shutil
import subprocess
import sys
from collections import Counter

import pandas as pd
import pytest
import sacrebleu
import torch

from helpers import lines, noisymt, opened, scores_in
from noisymt.subwords.pieces import join
from noisymt.systems.neural.attention import AttentionReader
from noisymt.systems.neural.data import indices

# isort: split
from fairseq.sequence_generator import SequenceGenerator

SYSTEMS = ("pbsmt", "seq2seq", "transformer", "multitask")
FAMILY = "👨\u200d👩\u200d👧"


@pytest.fixture(scope="module", params=SYSTEMS)
def translate(demo, request):
    translator = opened(demo.demo / "systems" / request.param)
    return lambda *lines: list(translator.translate(lines))


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_kind_learns_and_suffers_from_noise(demo, system):
    scores = scores_in(demo.demo)
    assert scores[system, "clean", "bleu"] > 50
    assert scores[system, "clean", "bleu"] > scores[system, "noisy", "bleu"]
    assert scores[system, "noisy", "bleu"] > scores["copy-source", "noisy", "bleu"]
    assert scores[system, "clean", "overlap"] == scores[system, "noisy", "overlap"] == 0


@pytest.mark.parametrize("system", SYSTEMS)
def test_unknowns_are_really_replaced(demo, system):
    scores = scores_in(demo.demo)
    before = lines(demo.demo / "translations" / system / "clean.unk.txt")
    after = lines(demo.demo / "translations" / system / "clean.txt")
    assert "".join(before).count("<unk>") == scores[system, "clean", "unknowns"]
    assert "<unk>" not in "".join(after)
    assert scores[system, "clean", "unknowns-linked"] > 10
    assert scores[system, "clean", "bleu"] > scores[system, "clean", "bleu-unk-kept"]


@pytest.mark.parametrize(
    ("robust", "plain"), [("robust", "pbsmt"), ("robust-transformer", "transformer")]
)
def test_the_options_help_on_noise_and_travel_with_the_folder(demo, robust, plain, tmp_path):
    scores = scores_in(demo.demo)
    assert scores[robust, "noisy", "bleu"] > scores[plain, "noisy", "bleu"] + 5
    assert scores[robust, "noisy", "emoji-kept"] == 100
    copy = shutil.copytree(demo.demo / "systems" / robust, tmp_path / "copy")
    found = noisymt("translate", copy, stdin="@lou CEST TROOOP FACILE!!! #été http://a.example/b")
    assert found.stdout == "@lou IT'S SO EASY!!! #été http://a.example/b\n"


def test_an_ablation_shows_differences_and_noise_lowers_bleu(demo):
    scores = scores_in(demo.demo)
    whole, less = (
        scores[f"robust-transformer{end}", "noisy", "bleu"] for end in ("", "-no-repair")
    )
    table = (demo.demo / "tables/ablation.md").read_text()
    assert f"| no-repair | **{less - whole:+.1f}** |" in table
    assert ("robust-transformer-no-repair", "clean", "bleu") not in scores
    curve = [scores["transformer", "clean", f"bleu{e}"] for e in ("", "-noised-0.1", "-noised-0.3")]
    assert curve[0] > curve[1] > curve[2]
    assert (demo.demo / "figures/noise-noise-rates.pdf").exists()


def test_scores_are_against_the_raw_reference(demo):
    output = lines(demo.demo / "translations/seq2seq/noisy.txt")
    expected = sacrebleu.corpus_bleu(output, [lines(demo.demo / "corpora/noisy/target.txt")])
    assert scores_in(demo.demo)["seq2seq", "noisy", "bleu"] == pytest.approx(expected.score)


def test_the_ranking_is_bold_where_significance_tsv_finds_no_difference(demo):
    every_family = pd.read_csv(demo.demo / "significance.tsv", sep="\t")
    tested = every_family.query("family == 'ranking:noisy:bleu'")
    table = lines(demo.demo / "tables/compare.ranking.md")
    rows = [row.strip("| ").split(" | ")[1:] for row in table if row.startswith("| noisy")]
    best, *rest = rows
    for system, bleu, *_ in rest:
        pair = tested[["system", "other"]].isin([best[0], system]).all(axis=1)
        [p] = tested[pair]["p_holm"]
        assert bleu.startswith("**") == (p >= 0.05)
    assert len(rest) == 12


def test_every_table_and_the_page_say_synthetic(demo):
    tables = [file for file in demo.demo.glob("tables/[!.]*") if file.stem != "cost"]
    assert {"corpora", "ablation", "claims", "compare.ranking"} < {file.stem for file in tables}
    assert all("synthetic" in file.read_text() for file in [*tables, demo.demo / "report.html"])


@pytest.mark.parametrize("name", SYSTEMS[1:3])
def test_drawn_attention_is_that_of_fairseqs_search(demo, name):
    translator = opened(demo.demo / "systems" / name)
    attention = AttentionReader(translator.folder)
    pieces = translator.subwords.split("Le voisin lave une table.")
    dictionary = attention.model.decoder.dictionary
    source = indices(dictionary, pieces)[None]
    batch = {"src_tokens": source, "src_lengths": torch.tensor([source.numel()])}
    search = SequenceGenerator([attention.model], dictionary, beam_size=5)
    expected = search.generate([], {"net_input": batch})[0][0]["attention"].T
    drawn = attention.weights(translator.decoder.decode([pieces]))
    assert torch.allclose(torch.tensor(drawn), expected, atol=1e-4)


def test_the_figures_are_drawn(demo):
    drawn = {file.stem for file in (demo.demo / "figures").glob("*.pdf")}
    assert drawn >= {"lengths-noisy", "curves-dev-bpe", "curves-dev-bpe-multitask"}
    assert drawn >= {f"attention-{system}-noisy-11" for system in SYSTEMS[1:]}


def test_verdicts_say_what_they_rest_on(demo):
    [row] = [r for r in lines(demo.demo / "tables/claims.tsv") if r.startswith("phrase-based")]
    assert row.split("\t")[1] == "reversed"
    assert "still improving: seq2seq, transformer. Rests on synthetic text" in row


def test_the_noise_ratio_is_that_of_sacrebleus_scores(demo):
    def distance(noisy, clean):
        return 100 - sacrebleu.corpus_bleu(lines(noisy), [lines(clean)]).score

    output, test = demo.demo / "translations/seq2seq", demo.demo / "corpora/noisy"
    expected = distance(output / "noisy.txt", output / "noisy.clean.txt")
    expected /= distance(test / "noisy.txt", test / "clean.txt")
    assert scores_in(demo.demo)["seq2seq", "noisy", "noise-ratio"] == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_copied_folder_translates_the_same(demo, system, tmp_path):
    copy = shutil.copytree(demo.demo / "systems" / system, tmp_path / "ailleurs: é")
    assert not any(b"results/demo" in f.read_bytes() for f in copy.rglob("*") if f.is_file())
    result = noisymt("translate", copy, stdin=(demo.demo / "corpora/noisy/noisy.txt").read_text())
    assert result.stdout == (demo.demo / "translations" / system / "noisy.txt").read_text()
    assert all(line.startswith(("translating", "searching")) for line in result.stderr.splitlines())


def test_a_transformer_answers_at_once_without_torch_and_in_int8(demo, tmp_path):
    folder = shutil.copytree(demo.demo / "systems/transformer", tmp_path / "copy")
    manifest = json.loads((folder / "system.json").read_text())
    manifest["system"]["decoding"]["precision"] = "int8"
    (folder / "system.json").write_text(json.dumps(manifest))
    assert opened(folder).decoder.translator.compute_type.startswith("int8")
    script = "import sys; sys.modules['torch'] = None; from noisymt.cli import main; main()"
    first, *rest = lines(demo.demo / "corpora/clean/clean.txt")
    command = [sys.executable, "-c", script, "translate", folder, "--device", "cpu"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as run:
        print(first, file=run.stdin, flush=True)
        assert select.select([run.stdout], [], [], 120)[0]  # While its input is still open.
        output = run.communicate("\n".join(rest))[0].splitlines()
    exact = lines(demo.demo / "translations/transformer/clean.txt")
    assert sacrebleu.corpus_bleu(output, [exact]).score > 95


def test_a_damaged_folder_or_a_later_format_is_refused(demo, tmp_path):
    folder = shutil.copytree(demo.demo / "systems/pbsmt", tmp_path / "copy")
    (folder / "model/thot.ttable.gz").write_text("")
    assert "thot.ttable.gz is damaged" in noisymt("translate", folder).stderr
    manifest = folder / "system.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    assert "has format 99" in noisymt("translate", folder).stderr
    assert "not a trained system" in noisymt("translate", tmp_path).stderr


def test_lines_stay_in_place(translate):
    short, long = "C'est trop facile.", "Demain, le voisin lave souvent une table verte."
    alone = translate(long)[0], translate(short)[0]
    assert alone[0] != alone[1]
    broken = "C'est\rtrop\u2028facile."
    found = translate(long, "", short, " \t", broken, long)
    assert found == [alone[0], "", alone[1], "", alone[1], alone[0]]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_line_of_2000_words_is_translated_in_parts(demo, system):
    line = "Le voisin lave une table. " * 400
    translator = opened(demo.demo / "systems" / system)
    [draft] = translator.draft([line])
    assert join(piece for part in draft for piece in part.source) == line.strip()
    assert all(len(part.source) <= 70 and part.output for part in draft)
    [output] = translator.finish([draft], Counter())
    # The neural systems have only ever seen one sentence at a time.
    assert output.count("neighbour") >= (400 if system == "pbsmt" else len(draft))


def test_cut_at_sets_where_a_line_is_cut(demo, tmp_path):
    folder = shutil.copytree(demo.demo / "systems/pbsmt", tmp_path / "copy")
    sentences = ["Le voisin lave une table.", "Demain, le voisin lave une table."]
    whole = opened(folder)
    manifest = json.loads((folder / "system.json").read_text())
    manifest["system"]["decoding"]["cut_at"] = len(whole.subwords.split(sentences[1]))
    (folder / "system.json").write_text(json.dumps(manifest))
    line = " ".join(sentences)
    [uncut], [cut] = whole.draft([line]), opened(folder).draft([line])
    assert [join(part.source) for part in uncut] == [line]
    assert [join(part.source) for part in cut] == sentences


def test_awkward_text_leaves_no_markup_and_no_broken_emoji(translate):
    awkward = ["x ||| y", "[mdr] <3 & cie", "<i>vite</i>", "<s> NULL </s> a▁b", "2ᵉ ¼ …\u00a0?"]
    for output in translate(*awkward, f"C'est trop drôle {FAMILY}"):
        assert not any(mark in output for mark in ("<unk>", "⁇", "%", "&amp;", "&#"))
        assert not set(output.replace(FAMILY, "")) & set(FAMILY)
    assert translate("C'est trop drôle 🦆") == ["It's so funny 🦆"]


def test_the_phrase_based_system_copies_characters_unchanged(demo):
    copied = ["|||", "<§>", "▁", "¼ ® …", "§\u00a0§", FAMILY]
    assert list(opened(demo.demo / "systems/pbsmt").translate(copied)) == copied


def test_a_system_lends_its_vocabulary_and_aligner_to_replace_unk(demo):
    translations = demo.demo / "translations" / "seq2seq"
    source, system = demo.demo / "corpora/clean/clean.txt", demo.demo / "systems/seq2seq"
    result = noisymt("replace-unk", source, translations / "clean.unk.txt", "--system", system)
    assert result.stdout.splitlines() == lines(translations / "clean.txt")
