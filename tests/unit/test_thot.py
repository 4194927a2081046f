import math
import random
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from thot.common import NGramLanguageModel

from helpers import lines
from noisymt.alignment.fast_align import Aligner
from noisymt.systems.thot.language_model import write_language_model
from noisymt.systems.thot.mert import Candidates, optimise
from noisymt.systems.thot.phrase_table import extract, write_phrase_table


def test_the_aligner_learns_a_crossing_and_survives_saving(tmp_path):
    generator = random.Random(0)
    pairs = [([], ["x"])]
    for _ in range(400):
        first, noun, adjective = generator.sample(range(30), 3)
        source = [f"s{first}", f"s{noun}", f"s{adjective}"]
        pairs.append((source, [f"t{first}", f"t{adjective}", f"t{noun}"]))
    Aligner.train(pairs).save(tmp_path)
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
        "X ||| a ||| 4 2.30",
        "Y ||| a ||| 1 0.30",
        "<UNUSED_WORD> ||| a ||| 0 1.40",
    ]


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
    weights = optimise(Candidates(features, statistics), np.ones(3), [1, 2], generator)
    assert weights[0] == 1
    assert ((features @ weights).argmax(axis=1) == right).mean() > 0.95
