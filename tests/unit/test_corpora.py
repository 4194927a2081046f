import random
import tracemalloc
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import lines, make_corpus, save
from noisymt.core.errors import InputError
from noisymt.core.lines import read_json
from noisymt.corpora import compression
from noisymt.corpora.build import build
from noisymt.corpora.grammar import generate
from noisymt.corpora.overlap import write_overlap
from noisymt.corpora.settings import Corpus, Generation, Source
from noisymt.corpora.steps import sample_rows
from noisymt.corpora.store import RECORD, read_pairs


def derive(folder, seed=1, **declaration):
    build(Corpus(**declaration), {}, [], [], None, seed, folder.parent, folder)
    return list(read_pairs(folder))


def numbered(folder, count):
    return make_corpus(folder, ((f"mot {'et ' * (n % 5)}{n}", f"word {n}") for n in range(count)))


def test_noise_by_rules_gives_a_clean_corpus_a_noisy_column(tmp_path):
    pairs = [("voilà une très belle journée", f"day {n}") for n in range(400)]
    make_corpus(tmp_path / "clean", pairs)
    noisy = derive(tmp_path / "noisy", concat=["clean"], noise=0.2)
    assert [target for _, target in noisy] == [target for _, target in pairs]
    assert lines(tmp_path / "noisy/clean.txt") == [source for source, _ in pairs]
    untouched = sum(map(tuple.__eq__, noisy, pairs)) / len(pairs)
    assert untouched == pytest.approx(0.8**5, abs=0.07)
    assert derive(tmp_path / "noisy", concat=["clean"], noise=0.2) == noisy
    assert derive(tmp_path / "noisy", seed=2, concat=["clean"], noise=0.2) != noisy


def test_each_dropped_row_is_counted_under_its_reason(tmp_path):
    make_corpus(tmp_path / "a", [("un", "one"), ("", "two"), ("un", "one"), ("a b c d", "long")])
    make_corpus(tmp_path / "b", [("vu  ici", "x"), ("y", "seen"), ("un", "a"), ("z", " ")])
    make_corpus(tmp_path / "test", [("vu ici", "seen"), ("", "")])
    steps = {"filter": {"distinct": True, "max_words": 3}, "remove": ["test"]}
    assert derive(tmp_path / "c", concat=["a", "b"], **steps) == [("un", "one"), ("un", "a")]
    assert read_json(tmp_path / "c" / RECORD) == {
        "kept": 2,
        "dropped": {"an empty side": 2, "a repeat": 1, "over 3 words": 1, "also in test": 2},
    }


def test_a_talks_metadata_is_filtered_and_counted(tmp_path):
    rows = [
        ("<talkid>7</talkid>",) * 2,
        ("<title>Un</title>", "<title>A</title>"),
        ("<b>a</b>",) * 2,
    ]
    make_corpus(tmp_path / "ted", rows)
    assert derive(tmp_path / "c", concat=["ted"], filter={}) == rows[2:]
    assert read_json(tmp_path / "c" / RECORD)["dropped"] == {"a talk's metadata": 2}


def test_holding_out_splits_a_corpus(tmp_path):
    everything = list(read_pairs(numbered(tmp_path / "all", 200)))
    test = derive(tmp_path / "test", concat=["all"], sample={"rows": 30})
    train = derive(tmp_path / "train", concat=["all"], remove=["test"])
    assert len(test) == 30
    assert sorted(test + train) == sorted(everything)
    for corpus, overlap in {"train": [], "all": list(range(30))}.items():
        write_overlap(tmp_path / "test", tmp_path / corpus, tmp_path / "overlap.json")
        assert read_json(tmp_path / "overlap.json") == overlap
    assert derive(tmp_path / "test", concat=["all"], sample={"rows": 30}) == test
    assert derive(tmp_path / "test", 2, concat=["all"], sample={"rows": 30}) != test


@given(st.integers(0, 40), st.integers(0, 40), st.integers())
def test_a_sample_has_the_wanted_size_and_keeps_the_order(wanted, extra, seed):
    rows = range(wanted + extra)
    sample = list(sample_rows(rows, lambda _: 1, wanted, len(rows), random.Random(seed), Counter()))
    assert len(sample) == wanted
    assert sample == sorted(set(sample))


def test_a_sample_is_uniform():
    generator, drawn = random.Random(0), Counter()
    for _ in range(2000):
        drawn.update(sample_rows(range(10), lambda _: 1, 3, 10, generator, Counter()))
    assert all(520 < drawn[row] < 680 for row in range(10))


def test_a_sample_can_match_the_words_of_another_corpus(tmp_path):
    numbered(tmp_path / "large", 2000)
    make_corpus(tmp_path / "other", [("a b c d e", "x")] * 200)
    small = derive(tmp_path / "small", concat=["large"], sample={"words_of": "other"})
    assert sum(len(source.split()) for source, _ in small) == pytest.approx(1000, abs=12)
    with pytest.raises(InputError, match=r"corpora\.big\.sample: 8,000 words .* only 1,000"):
        derive(tmp_path / "big", concat=["other"], sample={"words_of": "large"})


def test_memory_does_not_grow_with_the_corpus(tmp_path):
    def peak(rows):
        numbered(tmp_path / "all", rows)
        declaration = Corpus(concat=["all"], filter={"max_words": 5}, sample={"rows": rows // 2})
        tracemalloc.start()
        build(declaration, {}, [], [], None, 1, tmp_path, tmp_path / "sample")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(2000) + 200_000 > peak(20_000)


def test_a_test_set_keeps_its_blank_lines_and_characters(tmp_path):
    files = [save(tmp_path / "fr", "quoi\u00a0?\n\n2ᵉ ¼ …\n"), save(tmp_path / "en", "a\n \nb\n")]
    corpus = Corpus(read={"noisy": {"source": "fr"}, "target": {"source": "en"}})
    build(
        corpus,
        {file.name: Source(path=file) for file in files},
        files,
        [],
        None,
        1,
        tmp_path,
        tmp_path / "test",
    )
    assert lines(tmp_path / "test" / "noisy.txt") == ["quoi\u00a0?", "", "2ᵉ ¼ …"]


def test_the_grammar_agrees_reorders_and_adds_noise(tmp_path):
    grammar = """
        features: {n: 2}
        rules:
          start: ["[n:le|les] {noun} {colour} = the {colour} {noun}"]
          noun: ["âne[n:|s] = donkey[n:|s]"]
          colour: ["bleu[n:|s] = blue"]
        spelling: [{pattern: "le â", to: ["l'â"]}]
        noise: [{pattern: â, to: [a]}]
    """
    settings = Generation(grammar="g", start="start", rows=20, noise=True)
    rows = generate(save(tmp_path / "g.yaml", grammar), settings, "seed")
    assert {(row["clean"], row["noisy"], row["target"]) for row in rows} == {
        ("L'âne bleu", "L'ane bleu", "The blue donkey"),
        ("Les ânes bleus", "Les anes bleus", "The blue donkeys"),
    }


def test_the_shortest_rows_are_kept_in_their_order(tmp_path):
    sources = ["a b c", "d", "e f", "g h i j", "k l", "m"]
    make_corpus(tmp_path / "all", [(source, "x") for source in sources])
    kept = derive(tmp_path / "short", concat=["all"], sample={"shortest": 3})
    assert [source for source, _ in kept] == ["d", "e f", "m"]
    assert read_json(tmp_path / "short" / RECORD)["dropped"] == {"not among the shortest": 3}


def test_a_large_corpus_is_stored_compressed_and_reads_the_same(tmp_path, monkeypatch):
    pairs = list(read_pairs(numbered(tmp_path / "all", 500)))
    monkeypatch.setattr(compression, "LARGE_BYTES", 5000)
    assert derive(tmp_path / "first", concat=["all"]) == pairs
    assert derive(tmp_path / "second", concat=["first"]) == pairs
    stored = {file.name for file in (tmp_path / "second").iterdir()}
    assert stored == {"clean.txt.gz", "target.txt", RECORD}
    assert (tmp_path / "second/clean.txt.gz").read_bytes()[4:8] == bytes(4)  # The date.
