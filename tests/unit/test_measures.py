"""Each measure, against a value worked out by hand or by other code."""

import json
import math
import random
from functools import partial

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from comparing import all_metrics
from helpers import noisymt, save
from noisymt.evaluation import test_set
from noisymt.experiment.analyses.corpora import corpus_size
from noisymt.experiment.analyses.distance import START, STOP, TrainingText, bpe_stability
from noisymt.experiment.analyses.jobs import measure_system
from noisymt.experiment.analyses.noise_kinds import error_losses
from noisymt.metrics import Bleu, count
from noisymt.text.repetition import runaway


def test_kl_by_hand():
    # Training has aba twice and bab once. With abc, and one added to each: 3, 2 and 1 of 6.
    expected = 1 / 2 * math.log2(1 / 2 / (2 / 6)) + 1 / 2 * math.log2(1 / 2 / (1 / 6))
    assert TrainingText(["ababa"], []).kl(["babc"]) == pytest.approx(expected)


def test_no_character_trigram_spans_two_lines():
    # Training has abc once, and the test has 😀bc too. With one added to each: 2 and 1 of 3.
    expected = 1 / 2 * math.log2(1 / 2 / (2 / 3)) + 1 / 2 * math.log2(1 / 2 / (1 / 3))
    found = TrainingText(["abc", "d", "", "ef"], []).kl(["abc", "x", "😀bc"])
    assert found == pytest.approx(expected)


def test_oov_counts_tokens_and_keeps_case():
    assert TrainingText(["le chat, dort"], []).oov(["Le chat dort, zzz", "zzz"]) == 50


def test_perplexity_by_hand():
    # Of 6 training tokens of 4 types, a and the end occur twice; so alone they get 3/11.
    first = ((3 / 11 + 1) / 2 + 1) / 2
    unknown = 1 / 11 / 2 / 2
    end = 3 / 11  # Nothing is known of what follows an unknown word.
    found = TrainingText(["a b", "a c"], [["a z"]]).perplexity(["a z"])
    assert found == pytest.approx((first * unknown * end) ** (-1 / 3))


@given(st.lists(st.text("abc ", max_size=9), min_size=1), st.sampled_from(["", "a", "b a", "z a"]))
def test_the_language_models_probabilities_sum_to_one(lines, history):
    words = [*{word for line in lines for word in line.split()}, "unknown"]
    training = TrainingText(lines, [[history, *(f"{history} {word}" for word in words)]])
    context = [START, START, *history.split()][-2:]
    assert sum(training.probability(*context, word) for word in [*words, STOP]) == pytest.approx(1)


def test_bpe_stability_by_hand():
    # a: 3 times, with b, b, c. b: twice, with a, a. c: once, with a. d has no neighbour.
    expected = (3 * 2 / 3 + 2 * 1 / 2 + 1 * 1 / 1) / 7
    assert bpe_stability([["a", "b"], ["a", "b"], ["a", "c"], ["d"]]) == pytest.approx(expected)


def test_the_noise_command(tmp_path):
    train, noisy = "le chat dort\nle chien dort\n" * 9, "le chaaat dor\n"
    files = save(tmp_path / "train", train), save(tmp_path / "noisy", noisy)
    clean, found = json.loads(
        noisymt("noise", "--train", "-", *files, "--json", stdin=train).stdout
    )
    assert (clean["oov"], round(found["oov"])) == (0, 67)
    assert all(found[measure] > clean[measure] for measure in ("kl", "perplexity", "bpe_stability"))
    refused = noisymt("noise", "--train", files[0], save(tmp_path / "blank", " \n"))
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "blank: there is no text" in refused.stderr


def test_thai_is_measured_by_its_characters(tmp_path):
    train, test = save(tmp_path / "train", "แมวเห็นหมา\n" * 9), save(tmp_path / "t", "หมาเห็นแมว\n")
    measured = noisymt("noise", "--train", train, test, "--language", "Thai", "--json")
    assert json.loads(measured.stdout)[0]["oov"] == 0


@pytest.mark.parametrize(
    ("source", "output", "excess"),
    [
        ("je sais", "I know, I know. I KNOW", 2),
        ("je sais", "I know, I know", 0),
        ("non non non", "no, no, no, no", 0),
        ("non non non", "no no no no no no", 3),
        ("un chat", "a cat and a dog and a hen and a cow", 0),
        ("mdr", "lol" + "ha" * 12, 11),
        ("n" + "o" * 9 + "n", "n" + "o" * 18, 0),
        ("Grandfather said so.", "मेरे नाना ने यह कहा।", 0),
        ("Grandfather", "नाना नाना नाना", 2),
        ("", "", 0),
    ],
)
def test_runaway_repetition_is_what_the_source_lacks(source, output, excess):
    assert runaway(source, output) == excess


def test_shares_of_failures_by_hand():
    references = ["everyone understands photography #e"] * 4
    outputs = ["all", "everyone understands", "nobody " * 6, "everyone here understands it #e"]
    found = all_metrics(["tout le monde comprend la photographie #e"] * 4, outputs, [references])
    assert "links-kept" not in found
    assert (found["shortened"], found["runaway"], found["hashtags-kept"]) == (25, 25, 25)
    assert found["length-ratio"] == (1 + 2 + 6 + 6) / 20


def test_a_blank_output_is_not_shortened():
    rates = all_metrics(
        ["tout le monde comprend la photographie"] * 2,
        ["", "all"],
        [["everybody here understands photography"] * 2],
    )
    assert (rates["flagged-blank"], rates["shortened"]) == (50, 50)


def test_a_costs_interval_is_that_of_resampling_sentences_with_all_their_rows():
    generator = random.Random(0)
    references = [f"this is the sentence with number {n} in it" for n in range(30)]
    noisy = [" ".join(line.split()[: generator.randint(4, 9)]) for line in references]
    # The 30 corrections come first, and then five like rows with an error for each.
    counted = partial(count, Bleu(), references + noisy * 5, [references * 6])
    errors = [("typo", row, row % 30) for row in range(30, 180)]
    calls = {"system": [partial(error_losses, counted, errors, "cost-")]}
    read = partial(test_set.TestSet, "test", references, [], {})
    cost = measure_system("system", calls, read).score("system", "cost-typo")

    def lost(chosen):
        outputs, wanted = ([text[n] for n in chosen] for text in (noisy, references))
        return 100 - sacrebleu.corpus_bleu(outputs, [wanted]).score

    drawn = [lost(generator.choices(range(30), k=30)) for _ in range(400)]
    assert cost.value == pytest.approx(lost(range(30)))
    assert "resampled:groups" in cost.signature
    assert [cost.ci_low, cost.ci_high] == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=2)


def test_handing_back_the_source_is_counted():
    def share(source, output, reference):
        return all_metrics([source], [output], [[reference]])["untranslated"]

    source, reference = "@lou le chat dort ici", "@lou the cat sleeps here"
    assert share(source, "Le chat dort ici.", reference) == 100
    assert share(source, "@lou the chat sleeps ici", reference) == 0
    assert share("Lou Reed !", "Lou Reed!", "Lou Reed!") == 0


def test_a_corpus_size_by_hand():
    expected = {"sentences": 2, "tokens": 4, "mean_length": 2, "type_token_ratio": 0.75}
    assert corpus_size("c", ["a b a", "c"]).to_dict("records") == [{"corpus": "c", **expected}]
