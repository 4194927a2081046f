"""`learn` and `normalise`, on posts whose errors are known."""

import json
import random
import shutil
import subprocess
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wordfreq import top_n_list

import noisymt
from helpers import NOISYMT, save
from helpers import noisymt as command
from noisymt import InputError
from noisymt.api.learning import learn_from_files
from noisymt.api.normalising import normalised_file
from noisymt.normaliser.learning import learn
from noisymt.normaliser.model import Normaliser
from noisymt.normaliser.posts import warn_of_another_language
from noisymt.text.corrections import aligned
from noisymt.text.spans import spans

OPENINGS = ["To be honest, you", "I think you", "People", "Maybe you", "They", "Your friends"]
# Real posts have many words only once, from which a normaliser learns to trust its rewrites.
RARE_VERBS = [w for w in top_n_list("en", 4000)[500:] if w.endswith("ing") and w[0] not in "cp"]
VERBS = ["making", "taking", "fixing", "buying"] * 40 + RARE_VERBS
THINGS = ["something", "the café", "a house", "the garden", "your car", "a table", "the window"]
ENDINGS = ["in London", "tomorrow", "with people", "in Paris", "today", "for you"]
SHORTHAND = {"to be honest,": "tbh", "you ": "u ", "people": "ppl", "ing ": "in ", "é": "e"}


def pairs(count=300):
    """Two posts in three are careless."""
    generator = random.Random(1)
    for _ in range(count):
        opening, verb, thing, ending = map(generator.choice, (OPENINGS, VERBS, THINGS, ENDINGS))
        noisy = clean = f"{opening} are {verb} {thing} {ending}."
        if generator.random() < 2 / 3:
            noisy = clean.lower().rstrip(".").replace("something", "some thing")
            for full, short in SHORTHAND.items():
                noisy = noisy.replace(full, short) if generator.random() < 0.7 else noisy
        yield noisy, clean


def as_lines(texts):
    return "".join(f"{text}\n" for text in texts)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = tmp_path_factory.mktemp("normaliser")
    noisy, clean = zip(*pairs(), strict=True)
    save(files / "noisy.txt", as_lines(noisy))
    save(files / "clean.txt", as_lines(clean))
    given = ["--noisy", files / "noisy.txt", "--clean", files / "clean.txt"]
    run = command("learn", *given, "--language", "English", "--out", files / "english")
    assert "Learnt from 300 posts" in run.stderr
    return files / "english"


@pytest.fixture(scope="module")
def normaliser(folder):
    return Normaliser(folder)


pytestmark = pytest.mark.xdist_group("normaliser")


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("tbh u are makin a table in london", "To be honest, you are making a table in London."),
        ("ppl are fixin the cafe today", "People are fixing the café today."),
        ("they are buyin some thing for you", "They are buying something for you."),
        # No post had these verbs.
        ("they are paintin a house today", "They are painting a house today."),
        ("maybe u are cleanin the window", "Maybe you are cleaning the window."),
        ("@u ppl are makin #ppl today", "@u People are making #ppl today."),
        (" ppl are fixin the cafe today \t", "People are fixing the café today."),
    ],
)
def test_it_mends_spelling_marks_and_case(normaliser, post, expected):
    [output] = normaliser.normalise([post])
    assert output.replace("honest you", "honest, you") == expected


@pytest.mark.parametrize(
    "line",
    [
        "People are making a table in London.",
        "The U.S. and the U.N. met Martin in Brussels.",
        "She said “no”, and left for the BBC’s office (twice!).",
        "",
    ],
)
def test_clean_text_is_left_alone(normaliser, line):
    assert list(normaliser.normalise([line])) == [line]


@pytest.mark.parametrize("path", ["/home/u/ppl", "C:\\ppl\\u", "~/ppl", "u/o", "ppl/makin.txt"])
def test_a_path_is_left_alone_though_a_slash_may_part_two_words(normaliser, path):
    [output] = normaliser.normalise([f"ppl are fixin {path} and makin/takin a table"])
    assert output == f"People are fixing {path} and making/taking a table."


PIECES = [
    *("u", "ppl", "makin", "some thing", "tbh", "U.S.", "é", "中文", "İ", "ß", "'", '"', "(", ")"),
    *(",", ".", "!!!", "@u", "#ppl", "u.com/ppl", "u@ppl.org", "😂", ":)", "xD", "2", "3.5", "*u*"),
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])))))
def test_a_line_gives_a_line_and_its_spans_whole(normaliser, lines):
    posts = ["".join(piece + space for piece, space in line) for line in lines]
    outputs = list(normaliser.normalise(posts))
    assert len(outputs) == len(posts)
    for post, output in zip(posts, outputs, strict=True):
        kept = iter(span.text for span in spans(output))
        assert all(span.text in kept for span in spans(post))
        assert "\n" not in output


def test_a_file_as_windows_or_a_mac_saves_it_gives_the_same_lines(folder, tmp_path):
    text = "ppl are fixin the café today\n\nmaybe u are takin a table\n"
    odd = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n").rstrip()
    (tmp_path / "odd.txt").write_bytes(odd.encode())
    expected = "People are fixing the café today.\n\nMaybe you are taking a table.\n"
    assert command("normalise", folder, stdin=text).stdout == expected
    assert as_lines(normalised_file(folder, str(tmp_path / "odd.txt"))) == expected


def test_a_norm_file_gives_its_own_words_with_new_forms(folder, tmp_path):
    words = ["ppl", "are", "buyin", "some", "thing", "!", "", "@u", "?"]
    save(tmp_path / "dev.norm", as_lines(word and f"{word}\tunread" for word in words))
    forms = ["People", "are", "buying", "something", "", "!", "", "@u", "?"]
    expected = [word and f"{word}\t{form}" for word, form in zip(words, forms, strict=True)]
    assert list(normalised_file(folder, str(tmp_path / "dev.norm"))) == [*expected, ""]
    piped = as_lines(word and f"{word}\t{word}" for word in words)
    assert command("normalise", folder, stdin=piped).stdout == as_lines([*expected, ""])


def test_the_folder_is_text_and_has_the_noise_too(folder):
    for file in filter(lambda file: file.is_file(), folder.iterdir()):
        text = file.read_text()
        assert text.startswith("tree\n") or json.loads(text)
    noised = noisymt.add_noise(["People are making a table."] * 50, model=folder)
    assert any(line.startswith("ppl are makin ") for line in noised)


def test_python_opens_the_folder(folder):
    outputs = noisymt.load(folder).translate(["ppl are fixin the cafe today"])
    assert list(outputs) == ["People are fixing the café today."]


def test_a_changed_file_is_named(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "copy")
    save(tmp_path / "copy/case.trees", "tree\n")
    with pytest.raises(InputError, match=r"case\.trees: it has changed"):
        Normaliser(tmp_path / "copy")


def test_a_language_with_no_dictionary_learns_from_its_text_and_repeats_itself(tmp_path):
    posts = [aligned(noisy, clean) for noisy, clean in pairs()]
    text = [f"They are {verb} a table today." for verb in [*RARE_VERBS, "zorbling"]] * 4
    for name in ("first", "second"):
        learn(posts, "Klingon", text, tmp_path / name)
    first, second = (tmp_path / name / "normaliser.json" for name in ("first", "second"))
    assert first.read_text() == second.read_text()  # It has every file's checksum.
    [output] = Normaliser(tmp_path / "first").normalise(["ppl are zorblin a house today"])
    assert output == "People are zorbling a house today."


NOISY, CLEAN = map(list, zip(*pairs(40), strict=True))
OTHER = [f"Why not ask {number} of us on Friday?" for number in range(20)]


@pytest.mark.parametrize(
    ("noisy", "clean", "message"),
    [
        (NOISY[:5], CLEAN[:5], "5 corrected posts are too few"),
        (NOISY, CLEAN[:-1], "has 40 lines but .* has 39 lines"),
        (NOISY, CLEAN[:20] + OTHER, "line 21: from here on"),
        (CLEAN, CLEAN, "hardly a word is corrected"),
        (CLEAN, NOISY, "the wrong way round"),
        (CLEAN[:25], NOISY[:25], "the wrong way round"),
    ],
)
def test_posts_that_would_teach_the_wrong_thing_are_refused(tmp_path, noisy, clean, message):
    files = [str(save(tmp_path / n, as_lines(t))) for n, t in (("a", noisy), ("b", clean))]
    with pytest.raises(InputError, match=message):
        learn_from_files(None, *files, [], "en", tmp_path / "out", 1)
    assert not (tmp_path / "out/normaliser.json").exists()


def test_a_table_of_posts_is_not_taken_for_a_norm_file(tmp_path):
    table = save(tmp_path / "posts.tsv", as_lines(map("\t".join, pairs(40))))
    with pytest.raises(InputError, match="its lines are whole posts"):
        learn_from_files(str(table), None, None, [], "en", tmp_path / "out", 1)


@pytest.mark.parametrize(("language", "warnings"), [("English", 0), ("fr", 1)])
def test_posts_in_another_language_get_a_warning(caplog, language, warnings):
    warn_of_another_language([aligned(*pair) for pair in pairs(40)], language, "posts")
    assert caplog.text.count("seem to be in 'en'") == warnings


def test_scoring_refuses_sides_that_are_swapped():
    assert noisymt.score_normalisers({"out": NOISY}, CLEAN, source=NOISY)
    with pytest.raises(InputError, match=r"the reference: .* seems to be the raw side"):
        noisymt.score_normalisers({"out": NOISY}, NOISY, source=CLEAN)
    with pytest.raises(InputError, match=r"the training posts: .* seems to be the raw side"):
        noisymt.score_normalisers(
            {"out": NOISY}, CLEAN, source=NOISY, train=NOISY, train_source=CLEAN
        )


def test_labels_never_replace_the_text_that_is_read(folder, tmp_path):
    text = save(tmp_path / "text", "People are here.\n")
    arguments = [NOISYMT, "add-noise", "--model", folder, "--labels", text]
    for named in ([], [text]):
        with text.open() as given:
            run = subprocess.run([*arguments, *named], stdin=given, capture_output=True, text=True)
        assert "would be lost" in run.stderr
        assert text.read_text() == "People are here.\n"


@pytest.mark.parametrize(
    ("noisy", "clean", "words"),
    [
        ("ppl lik this", "people like this", ["people", "like", "this"]),
        ("tbh u cant", "To be honest, you can’t", ["To be honest", "you", "can’t"]),
        ("some thing new", "something new", ["something", "", "new"]),
        ("hope u win", "I hope that you win", ["hope", "you", "win"]),  # Nothing is added.
        ("so so good", "so good", ["so", "so", "good"]),  # Nor is anything removed.
    ],
)
def test_each_word_is_aligned_with_its_correction(noisy, clean, words):
    assert [correction.text for correction in aligned(noisy, clean)] == words
