import math
import random
from collections import Counter, defaultdict
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thot.common import NGramLanguageModel

from helpers import lines, save
from noisymt.alignment.fast_align import BACKWARD, FORWARD, Aligner, save_direction
from noisymt.alignment.phrases import extract
from noisymt.corpora.compression import compress_large, unpack
from noisymt.systems.thot.language_model import write_language_model
from noisymt.systems.thot.mert import Candidates, optimise
from noisymt.systems.thot.phrase_table import write_phrase_table


def save_aligner(aligner, folder):
    save_direction(aligner.forward, folder / FORWARD)
    save_direction(aligner.backward, folder / BACKWARD)


def test_the_aligner_learns_a_crossing_and_survives_saving(tmp_path):
    generator = random.Random(0)
    pairs = [([], ["x"])]
    for _ in range(400):
        first, noun, adjective = generator.sample(range(30), 3)
        source = [f"s{first}", f"s{noun}", f"s{adjective}"]
        pairs.append((source, [f"t{first}", f"t{adjective}", f"t{noun}"]))
    save_aligner(Aligner.train(pairs), tmp_path)
    aligner = Aligner.load(tmp_path)
    assert aligner.align(["s1", "s2", "s3"], ["t1", "t3", "t2"]) == [(0, 0), (1, 2), (2, 1)]
    assert aligner.align([], ["t1"]) == []


@given(st.sets(st.tuples(st.integers(0, 4), st.integers(0, 5))), st.integers(1, 4))
def test_extraction_agrees_with_its_definition(links, longest):
    source, target = list("abcde"), list("ABCDEF")
    expected = []
    spans = [combinations_with_replacement(range(len(side)), 2) for side in (source, target)]
    for (a, b), (c, d) in product(*spans):
        inside = [(a <= i <= b, c <= j <= d) for i, j in links]
        consistent = (True, True) in inside and all(left == right for left, right in inside)
        if consistent and max(b - a, d - c) < longest:
            expected.append((" ".join(source[a : b + 1]), " ".join(target[c : d + 1])))
    assert sorted(extract(source, target, list(links), longest)) == sorted(expected)


def test_the_phrase_table_discounts_counts_and_omits_unknowns(tmp_path):
    pairs = [("a", "X")] * 3 + [("a", "Y"), ("a <unk>", "X"), ("b c d e f", "X")]
    write_phrase_table(pairs, tmp_path / "table")
    assert lines(tmp_path / "table") == [
        "X ||| a ||| 4 2.3",
        "Y ||| a ||| 1 0.3",
        "<UNUSED_WORD> ||| a ||| 0 1.4",
    ]


def test_the_phrase_table_keeps_a_few_likely_translations_and_all_of_the_total(tmp_path):
    pairs = [("▁a", f"A{count}") for count in range(1, 8) for _ in range(count)]
    pairs += [("▁b", "B")] * 100 + [("▁b", "rare")]
    pairs += [("▁c ▁d e", "once"), ("▁c ▁d ▁e", "once"), *[("▁c ▁d ▁e", "twice")] * 2]
    write_phrase_table(pairs, tmp_path / "table")
    kept, totals = defaultdict(list), Counter()
    for target, source, counts in (line.split(" ||| ") for line in lines(tmp_path / "table")):
        kept[source] += [target] * (target != "<UNUSED_WORD>")
        totals[source] += float(counts.split()[1])
    best = ["A7", "A6", "A5", "A4", "A3"]
    assert kept == {"▁a": best, "▁b": ["B"], "▁c ▁d e": ["once"], "▁c ▁d ▁e": ["twice"]}
    assert totals == pytest.approx(Counter(source for source, _ in pairs))


def test_a_saved_aligner_leaves_out_only_pairs_that_it_would_never_link(tmp_path):
    generator = random.Random(0)
    sentences = [generator.sample(range(60), 8) for _ in range(600)]
    pairs = [([f"s{n}" for n in own], [f"t{n}" for n in own]) for own in sentences]
    save_aligner(whole := Aligner.train(pairs), tmp_path)
    assert (tmp_path / "forward.fa_lexnd").stat().st_size < 16 * 60**2 / 10
    pruned = Aligner.load(tmp_path)
    assert [pruned.align(*pair) for pair in pairs] == [whole.align(*pair) for pair in pairs]


def test_a_packed_file_is_unpacked_as_it_was(tmp_path):
    texts = {"table.ttable": "▁a\n" * 1000, "small": "b"}
    for name, text in texts.items():
        save(tmp_path / "model" / name, text)
    compress_large(tmp_path / "model", over=100)
    assert {file.name for file in tmp_path.glob("model/*")} == {"table.ttable.gz", "small"}
    for file in tmp_path.glob("model/*"):
        unpack(file, tmp_path)
    assert {name: (tmp_path / name).read_text() for name in texts} == texts


def test_thot_reads_our_language_model_as_kneser_ney(tmp_path):
    write_language_model([["a", "b"], ["a", "b"], ["b"]], 2, tmp_path / "lm")
    model = NGramLanguageModel()
    assert model.load(str(tmp_path / "lm"))
    # By hand, with discounts of 0.5, 1 and 1.5. Distinct predecessors: a 1, b 2, </s> 1.
    uniform = 1 / 6  # Thot's four reserved words, a and b.
    a, b, end = (kept / 4 + 0.5 * uniform for kept in (0.5, 1, 0.5))
    seen = (1 / 3 + 0.5 * a) * (1 / 2 + 0.5 * b) * (1.5 / 3 + 0.5 * end)
    unseen = (0.5 / 3 + 0.5 * b) * (0.5 * a) * (0.5 * end)
    for sentence, probability in ((["a", "b"], seen), (["b", "a"], unseen)):
        found = model.get_sentence_log_probability(sentence)
        assert found == pytest.approx(math.log10(probability), abs=1e-3)


def test_tuning_finds_weights_that_pick_the_right_candidates():
    generator = np.random.default_rng(0)
    features = generator.normal(size=(200, 8, 3))
    right = (features @ [1, -0.8, 0.3]).argmax(axis=1)
    statistics = np.tile([10.0, 10, 5, 3, 2, 1, 10, 9, 8, 7], (200, 8, 1))
    statistics[np.arange(200), right, 2:6] = [10, 9, 8, 7]
    weights, gain = optimise(Candidates(features, statistics), np.ones(3), [1, 2], generator)
    assert gain > 10
    assert weights[0] == 1
    assert ((features @ weights).argmax(axis=1) == right).mean() > 0.95
