"""Learnt noise, and `add-noise`."""

import json
import random
import re
import tarfile
import unicodedata
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import noisymt
from helpers import lines, save
from helpers import noisymt as command
from noisymt import InputError
from noisymt.core.lines import batches
from noisymt.corpora.formats.norm import as_post, norm_posts
from noisymt.noise.copies import stressed
from noisymt.noise.kinds import kinds_between_lines
from noisymt.noise.learning import estimate_noise, learn_noise
from noisymt.noise.model import Noiser, read_noise, write_noise
from noisymt.noise.settings import NOISES, Stress
from noisymt.text.corrections import aligned
from noisymt.text.slang import Slang
from noisymt.text.spans import spans

CLEAN = "To be honest, you just can’t see the café."
CARELESS = "tbh u just cant seeee the cafe"
# One writer in four makes every error, and the others make none.
MODEL = learn_noise([aligned(CARELESS, CLEAN), *[aligned(CLEAN, CLEAN)] * 3] * 100, "en")
FRENCH = learn_noise([aligned("c est pas vrai,toi", "Ce n’est pas vrai, toi !")] * 9, "fr")
FRENCH = FRENCH.model_copy(
    update={"habits": {r"\bne |,": ""}, "errors": FRENCH.errors | {"informal": {"": {"": 0.9}}}}
)


def noised(model, line, count=2000):
    noiser = Noiser(model, random.Random(1))
    return [noiser.add(line) for _ in range(count)]


def share(pattern, texts):
    return fmean(bool(re.search(pattern, text)) for text in texts)


@pytest.fixture
def folder(tmp_path):
    write_noise(MODEL, tmp_path / "model")
    return tmp_path / "model"


def test_errors_come_as_often_as_in_the_posts_and_go_together():
    texts = noised(MODEL, CLEAN)
    for error in ("^tbh", r"\bu+ ", "cant", "cafe", r"[^.]$"):
        assert share(error, texts) == pytest.approx(0.25, abs=0.03)
    # Errors that were drawn apart would meet in one line of 64.
    assert share(r"^tbh+ u+ just+ cant", texts) > 0.2
    assert fmean(text == CLEAN for text in texts) > 0.7


def test_an_error_that_many_words_have_once_spreads_to_unseen_words():
    verbs = [a + b + "ing" for a in ("walk", "talk", "read", "cook") for b in "bcdfgklmp"]
    model = learn_noise(
        [aligned(f"We are {verb[:-1]}.", f"We are {verb}.") for verb in verbs], "en"
    )
    assert set(noised(model, "We are singing.", 99)) <= {"We are singin.", "We are singing."}
    assert share("singin\\b", noised(model, "We are singing.")) > 0.9


def test_a_norm_file_gives_its_raw_sides_stops_and_first_letters():
    rows = ["you\tyou", "r\tare", "late\tlate", "", "You\tYou", "are\tare", ".\t.", ""] * 100
    model = learn_noise([as_post(post)[0] for post in norm_posts(rows, "posts")], "en")
    texts = noised(model, "They are here.")
    for error in ("^they", " r ", "here$"):
        assert share(error, texts) == pytest.approx(0.5, abs=0.05)


def test_raw_posts_show_their_missing_accents_apostrophes_and_typos():
    posts = ["Perche lacqua è cosi difficle, sì o no?", "Perché l'acqua è così difficile, sì o no?"]
    texts = noised(estimate_noise(posts * 50, "Italian"), "Perché l'uomo è difficile, si dice?")
    for error in ("luomo", "difficle"):
        assert share(error, texts) == pytest.approx(0.5, abs=0.05)
    assert share("Perche", texts) > 0.2
    assert share("sì", texts) == 0  # `sì` is rarer than `si`, but is no misspelling of it.


def test_listed_misspellings_are_used_unless_they_are_rewordings():
    listed = ["", "apparemment: apparament, visiblement", "seul"]
    texts = noised(estimate_noise(["bcp de gens"] * 9, "fr", listed), "Apparemment, beaucoup.")
    assert share("(?i)apparament", texts) > 0.1 and share("(?i)visiblement", texts) == 0
    assert share("bcp", texts) > 0.8  # From the slang file.


def test_a_language_with_no_word_list_learns_from_its_posts_and_says_so(caplog):
    posts = ["Mae dŵr yma."] * 80 + ["mae dwr yma"] * 20
    texts = noised(estimate_noise(posts, "Welsh"), "Mae tŷ yma.")
    assert share("^mae ty yma$", texts) == pytest.approx(0.2, abs=0.05)
    assert "no list of frequent words for 'Welsh'" in caplog.text


PIECES = ["To be honest", "you", "can’t", "ne", "café", "It", "x", "D", "*", "(", ")", "中文", "İ"]
PIECES += ["@you", "#café", "http://a.fr/you", "a@b.fr", ":)", "😂", "3,5", "<b>", "cafe\u0301"]
JOINTS = st.sampled_from([" ", " ", ", ", ". ", ".", " !", "", "\t", "’"])
LINES = st.lists(st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), JOINTS).map("".join))


@given(LINES.map("".join), st.integers(0, 99), st.sampled_from([MODEL, FRENCH, *NOISES]))
def test_a_line_gives_a_line_with_its_spans_whole(text, seed, noise):
    line = " ".join(re.sub("[\0\x1f\ufeff]", "", text).splitlines())
    if isinstance(noise, str):
        [noisy] = noisymt.add_noise([line], kind=noise, rate=1, language="en", seed=seed)
    else:
        noisy = Noiser(noise, random.Random(seed), strength=100).add(line)
    assert len(f"{noisy}.".splitlines()) == 1 and bool(noisy.strip()) == bool(line.strip())
    after = (span.text for span in spans(noisy))
    assert all(span.text in after for span in spans(line))


@pytest.mark.parametrize(
    ("noisy", "clean", "kinds"),
    [
        ("Some peolpe.", "Some people.", ["typos"]),
        ("Good nite.", "Good night.", ["phonetic"]),
        ("See you tmrw.", "See you tomorrow.", ["vowels"]),
        ("Un cafe.", "Un café.", ["accents"]),
        ("So goooood.", "So good.", ["stretching"]),
        ("I dont know alot.", "I don’t know a lot.", ["spacing"]),
        ("in london", "In London.", ["case", "punctuation"]),
        ("At uni.", "At university.", ["abbreviations"]),
        ("No, tbh.", "No, to be honest.", ["acronyms"]),
        ("No.", "No.", []),
    ],
)
def test_labels_name_the_kinds_of_noise(noisy, clean, kinds):
    assert kinds_between_lines(noisy, clean) == set(kinds)


def test_a_lines_labels_are_the_errors_that_it_was_given():
    noiser = Noiser(MODEL, random.Random(1))
    labels = dict(noiser.labelled(CLEAN) for _ in range(200))
    assert labels[CLEAN] == []
    kinds = ["phonetic", "accents", "spacing", "punctuation", "acronyms"]
    assert labels["tbh u just cant see the cafe"] == kinds


def test_the_command_follows_its_seed_and_writes_labels_that_compare_reads(folder, tmp_path):
    clean, labels = [f"{CLEAN} It has {n} seats." for n in range(60)], tmp_path / "labels.txt"
    text = save(tmp_path / "clean.txt", "\n".join(clean) + "\n")
    noisy = command("add-noise", text, "--model", folder, "--labels", labels).stdout.splitlines()
    assert noisy == list(noisymt.add_noise(clean, model=folder))
    assert noisy != list(noisymt.add_noise(clean, model=folder, seed=2))
    assert [bool(label) for label in lines(labels)] == list(map(str.__ne__, noisy, clean))
    results = noisymt.compare(
        {"copy": noisy}, source=noisy, references=[clean], labels=lines(labels), as_is=True
    )
    assert any(test.endswith("/acronyms") for test in results.scores["test"])
    refused = command("add-noise", text, "--model", folder, "--labels", text)
    assert "would be lost" in refused.stderr and lines(text) == clean


def test_one_kind_changes_its_share_of_words():
    clean = ["one two three four five six seven"] * 1000
    pairs = list(noisymt.add_noise(clean, kind="case", rate=0.1, labels=True))
    words = [word for line, _ in pairs for word in line.split()]
    assert fmean(map(str.isupper, words)) == pytest.approx(0.1, abs=0.01)
    assert all(kinds == ["case"] * (line != clean[0]) for line, kinds in pairs)


def test_strength_and_decomposed_accents(folder):
    assert set(noisymt.add_noise([CLEAN] * 99, model=folder, strength=0)) == {CLEAN}
    apart = [unicodedata.normalize("NFD", CLEAN)] * 99
    assert [*noisymt.add_noise(apart, model=folder)] == noised(MODEL, CLEAN, 99)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "give one of model, like and kind"),
        ({"kind": "typo", "rate": 0.1}, "did you mean 'typos'"),
        ({"kind": "typos"}, "rate: give the share"),
        ({"kind": "acronyms", "rate": 0.1, "language": "de"}, "comes from a slang file"),
        ({"like": ["hi"]}, "language: say which"),
        ({"like": ["hi"], "language": "en", "rate": 0.1}, "rate: this does not apply"),
        ({"like": ["", "😂 12"], "language": "en"}, "no words to learn"),
        ({"like": ["hi"], "language": "en", "misspellings": ["teh"]}, "no line with a word"),
        ({"like": ["hi"], "language": "en-de"}, "is a pair of languages"),
        ({"model": "nowhere"}, "nowhere: it has no noise.json"),
    ],
)
def test_bad_options_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        noisymt.add_noise(["A line."], **keys)


def test_a_model_is_read_back_unless_it_is_damaged_or_for_another_language(folder):
    assert read_noise(folder, "English") == MODEL
    with pytest.raises(InputError, match="is for 'en', and not 'de'"):
        read_noise(folder, "de")
    content = json.loads((folder / "noise.json").read_text())
    faults = {"damaged": [], "only format 1": {"format": 2}, "writers": content | {"writers": []}}
    for message, fault in faults.items():
        save(folder / "noise.json", json.dumps(fault))
        with pytest.raises(InputError, match=message):
            read_noise(folder)


def test_a_stress_test_takes_each_kind_from_the_model():
    _, *copies = batches(stressed([CLEAN], Stress(rates=[1]), Slang(), 1, "text", MODEL), 1)
    noisy = {kind: line for kind, [line] in zip(NOISES, copies, strict=True)}
    assert noisy["acronyms"] == "Tbh, you just can’t see the café."
    assert noisy["phonetic"] == "To be honest, u just can’t see the café."
    assert noisy["spacing"] == "To be honest, you just cant see the café."
    assert noisy["punctuation"] == "To be honest you just can’t see the café"
    assert noisy["typos"] == CLEAN != noisy["emoji"]


def test_the_stress_command_takes_posts(tmp_path, own_cache):
    posts = save(tmp_path / "posts.txt", "u cant see it\nYou can't see it.\n" * 20)
    text = save(tmp_path / "clean.txt", "".join(f"So you can't see all {n}.\n" for n in range(20)))
    system = "{kind: command, run: [cat]}", "--languages", "en", "de"
    done = command("stress", *system, text, "--like", posts, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert any("So u can't see" in line for line in lines(tmp_path / "out/lines.tsv"))
    assert "posts.txt" in (tmp_path / "out/report.html").read_text()


def habits(posts):
    """The shares of small first letters, of missing stops and of stretched words."""
    texts = [re.sub(r"^RT\b|[@#]\w+:?|https?://\S+", "", post) for post in posts]
    worded = [(text, words) for text in texts if (words := re.findall(r"[^\W\d_]+", text))]
    return (
        fmean(words[0][0].islower() for _, words in worded),
        1 - share(r"[.!?…][\W_]*$", [text for text, _ in worded]),
        share(r"(?i)(.)\1\1", [word for _, words in worded for word in words]),
    )


@pytest.mark.parametrize("language", ["en", "fr", "nl", "sl"])
def test_noise_like_real_posts_has_their_habits_within_a_quarter(shared, language):
    mirror = shared / "mirror"
    if language == "en":
        posts = lines(mirror / "RoCS-MT.src.raw-manseg.en")[:961]
        clean = lines(mirror / "newstest2013.eng")
    elif language == "fr":
        with tarfile.open(mirror / "mmtc.tar.gz") as archive:
            posts = archive.extractfile("mmtc/train.fr-en.fr").read().decode().splitlines()
        clean = lines(mirror / "newstest2013.fra") * 3  # Stretched words are rare.
    else:
        rows = list(norm_posts(lines(mirror / language / "train.norm"), language))
        posts = [" ".join(row.word for row in post) for post in rows]
        words = (
            [r.form for r in post if re.fullmatch(r"(?:(\w)(?!\1\1))+", r.form)] for post in rows
        )
        clean = [" ".join(post).capitalize() + "." for post in words if post] * 3
    noisy = list(noisymt.add_noise(clean, like=posts, language=language))
    assert habits(noisy) == pytest.approx(habits(posts), rel=0.25)
