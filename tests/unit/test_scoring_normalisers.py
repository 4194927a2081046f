import json
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import noisymt
from helpers import column, save
from helpers import noisymt as command
from noisymt import InputError
from noisymt.corpora.formats.norm import as_post, norm_posts
from noisymt.metrics.normalisation import line_outcomes

# Of ten words, five are wrong. The output puts three right, gives one another wrong form, leaves
# one, and changes the case of a right one.
ROWS = [
    [("u", "you", "you"), ("r", "are", "or"), ("late", "late", "Late"), ("!", "!", "!")],
    [("head", "headache", "headache"), ("ache", "", ""), ("again", "again", "again")],
    [("ima", "i'm going to", "ima"), ("go", "go", "go"), ("home", "home", "home")],
]
TRAIN = "u\tu\nu\tyou\nu\tyou\n\nr\tare\nr\tr\ngo\tgoes\n\n"
MEASURES = ("error-reduction", "word-precision", "word-recall", "word-accuracy")


def norm(side, posts=ROWS):
    return "".join("".join(f"{row[0]}\t{row[side]}\n" for row in rows) + "\n" for rows in posts)


def values(scored):
    return [scored.scores[measure].value for measure in MEASURES]


def scored(output, reference=None, **options):
    reference = (reference or norm(1)).split("\n")
    return noisymt.score_normalisers({"out": output.split("\n")}, reference, **options)


def test_the_measures_by_hand():
    rows = scored(norm(2), train=TRAIN.split("\n"))
    assert values(rows["out"]) == [40, 75, 60, 70]
    assert values(rows["leave-as-is"]) == pytest.approx([0, math.nan, 0, 50], nan_ok=True)
    assert values(rows["most-frequent-replacement"]) == pytest.approx([20, 200 / 3, 40, 60])
    assert values(scored(norm(2), ignore_case=True)["out"]) == [60, 100, 60, 80]


@pytest.mark.parametrize(
    ("source", "output", "reference", "fixed_spoilt_missed"),
    [
        ("u r late", "you r late", "you are late", (1, 0, 1)),
        ("idk why", "I don't know why", "I don't know why", (1, 0, 0)),
        ("a head ache", "a headache", "a headache", (2, 0, 0)),
        ("go 2 bed", "go to bed", "go to bed", (1, 0, 0)),
        ("it is very late", "it is late", "it is very late", (0, 1, 0)),
        ("it is late", "Sure it is late my friend", "it is late", (0, 3, 0)),
        ("it is late", "it is cold", "it is late", (0, 1, 0)),
        ("it is late", "", "it is late", (0, 3, 0)),
        ("see @bob now", "see now", "see @bob now", (0, 1, 0)),
        ("going home", "am going home", "I am going home", (1, 0, 1)),
        ("it is late", "it is late", "It is late.", (0, 0, 2)),
        ("so, why???", "so why?", "so, why?", (1, 1, 0)),
        ("so , why ?", "so,  why?", "so , why ?", (0, 0, 0)),
        ("fine lol.", "fine.", "fine.", (1, 0, 0)),
        ("", "hello", "", (0, 1, 0)),
    ],
)
def test_every_edit_of_a_line_counts(source, output, reference, fixed_spoilt_missed):
    assert line_outcomes(source, output, reference)[:3] == fixed_spoilt_missed


LINES = st.lists(
    st.sampled_from(["u", "you", "You", "2", "a", "head", "ahead", "@bob", ",", "!!", "’", "é"]),
    max_size=8,
).map(" ".join)


@given(LINES, LINES, LINES)
def test_only_the_reference_is_without_fault_and_no_output_changes_the_task(source, output, right):
    left, perfect, any_ = (line_outcomes(source, line, right) for line in (source, right, output))
    assert left[:2] == (0, 0)
    assert perfect == (left.missed, 0, 0, left.words)
    assert (any_.fixed + any_.missed, any_.words) == (left.missed, left.words)
    if not (any_.spoilt or any_.missed):
        assert sorted("".join(output.split())) == sorted("".join(right.split()))


def test_the_baseline_of_plain_lines_replaces_words_and_marks():
    rows = noisymt.score_normalisers(
        {"out": ["u ok!!!"]},
        ["you okay!"],
        source=["u ok!!!"],
        train=["you too!", ""],
        train_source=["u too!!!", "u u"],
    )
    assert values(rows["most-frequent-replacement"])[:3] == pytest.approx([200 / 3, 100, 200 / 3])


def test_typography_is_no_error_in_plain_lines():
    outputs = {"plain": ["it's ok... i don't"], "curly": ["it’s ok… i dont"]}
    rows = noisymt.score_normalisers(outputs, ["it’s ok… i don’t"], source=["it's ok... i dont"])
    assert [values(rows[name])[0] for name in outputs] == [100, 0]


def test_intervals_are_the_binomial_ones_and_stay_within_bounds():
    draw = random.Random(1).random
    posts = [[("u", "you", "you" if draw() < 0.6 else "u"), ("ok", "ok", "ok")] for _ in range(400)]
    posts[0][1] = ("ok", "ok", "OK")
    rows = scored(norm(2, posts), norm(1, posts))
    value, _, low, high = rows["out"].scores["word-recall"]
    assert (high - low) / 2 == pytest.approx(1.96 * math.sqrt(value * (100 - value) / 400), rel=0.1)
    assert rows["out"].scores["word-precision"].high == 100
    assert rows["leave-as-is"].against_first["error-reduction"].p < 0.001


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        str.strip,
        lambda text: "\n" + text.replace("\n\n", "\n\t\n\n"),
        lambda text: text.replace("\t\n", "\n"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, saved):
    reference, output = (save(tmp_path / f"{side}.norm", saved(norm(side))) for side in (1, 2))
    assert values(noisymt.score_normalisers(output, reference)[str(output)]) == [40, 75, 60, 70]
    assert column(reference, field="noisy")[1] == "head ache again"
    assert column(reference, field="clean")[1:] == ["headache again", "i'm going to go home"]


def test_a_stripped_tab_still_joins_words_but_a_list_of_words_has_no_forms():
    [joined], [bare] = (norm_posts(rows, "") for rows in (["a\tab", "b"], ["a", "b"]))
    assert [[word.text for word in as_post(rows)[0]] for rows in (joined, bare)] == [
        ["ab", ""],
        ["a", "b"],
    ]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (norm(2).replace("r\tor\n", ""), "line 2: it has 'late' where .*, line 2, has 'r'"),
        (norm(2).replace("!\n\n", "!\n"), "line 5: it has 'head' where .* the end of a post"),
        (norm(2, ROWS[:2]), "line 9: it has no more posts where .*, line 10, has 'ima'"),
        (norm(2, ROWS * 2), "line 14: it has 'u' where .* has no more posts"),
        (norm(2).replace("\t", "    "), "line 1: expected a word, a tab and its form"),
        ("u\tyou\nr\nlate\t\n", "line 2: this word and most others have no form"),
        ("\n", "it has no text"),
    ],
)
def test_an_output_that_does_not_match_is_refused(tmp_path, output, message):
    with pytest.raises(InputError, match=rf"out\.norm[,:] {message}"):
        noisymt.score_normalisers(save(tmp_path / "out.norm", output), norm(1).split("\n"))


def test_lines_that_are_shifted_or_translated_are_refused():
    draw = random.Random(1).choices
    posts, others = (
        [" ".join("".join(draw("abcdefgh", k=5)) for _ in range(8)) for _ in range(40)]
        for _ in range(2)
    )
    with pytest.raises(InputError, match=r"out, line 2[01]: from about here"):
        noisymt.score_normalisers({"out": [*posts[:19], *posts[20:], "x"]}, posts, source=posts)
    with pytest.raises(InputError, match="the reference: most of its lines have little in common"):
        noisymt.score_normalisers({"out": others}, others, source=posts)
    assert noisymt.score_normalisers({"out": others}, others, source=posts, as_is=True)


def test_a_norm_file_is_never_scored_as_a_translation(tmp_path):
    reference, output = (norm(side, ROWS * 4).split("\n") for side in (1, 2))
    with pytest.raises(InputError, match="each word beside its form"):
        noisymt.score(output, reference)
    with pytest.raises(InputError, match="choose `field: noisy` or `field: clean`"):
        column(save(tmp_path / "dev.norm", norm(1)))


def test_plain_text_that_is_named_norm_stays_plain(tmp_path):
    file = save(tmp_path / "corpus.norm", "This is a whole sentence.\n")
    assert column(file) == ["This is a whole sentence."]
    assert json.loads(command("score", "--ref", file, file, "--json").stdout)[0]["chrf"] == 100


def test_the_command_scores_a_piped_output_beside_both_baselines(tmp_path):
    files = "--ref", save(tmp_path / "dev.norm", norm(1)), "--train", save(tmp_path / "t", TRAIN)
    rows = json.loads(command("score", *files, "-", "--json", stdin=norm(2)).stdout)
    assert [(row["file"], row["error-reduction"]) for row in rows] == [
        ("-", 40),
        ("leave-as-is", 0),
        ("most-frequent-replacement", 20),
    ]
    assert rows[1]["word-precision"] is None


@pytest.mark.parametrize(
    ("language", "posts", "published"),
    [("en", 590, 61.9), ("de", 573, 30.2), ("nl", 308, 29.8), ("sl", 1557, 54.6)],
)
def test_the_baseline_on_multilexnorm_is_that_of_its_own_script(shared, language, posts, published):
    dev, name = shared / "mirror" / language / "dev.norm", f"multilexnorm-{language}"
    test = f"{name}-lines-1-{posts}"
    rows = noisymt.score_normalisers(dev, test=test, mirror=shared / "mirror")
    assert [round(values(row)[0], 1) for row in rows.values()] == [100, 0, published]
    assert len(column(dev, field="noisy")) == posts


def test_a_named_tests_files_are_written_out_and_overwrite_nothing(shared, tmp_path):
    arguments = "tests", "multilexnorm-nl", "--mirror", shared / "mirror", "--out", tmp_path
    command(*arguments)
    for name in ("dev.norm", "train.norm"):
        assert (tmp_path / name).read_bytes() == (shared / "mirror/nl" / name).read_bytes()
    save(tmp_path / "train.norm", TRAIN)
    assert "train.norm is there already" in command(*arguments).stderr


def test_a_test_of_one_task_is_refused_for_the_other():
    with pytest.raises(InputError, match="use `noisymt score --test multilexnorm-de`"):
        noisymt.compare({"out": ["a"]}, test="multilexnorm-de")
    with pytest.raises(InputError, match="use `noisymt compare --test`"):
        noisymt.score_normalisers({"out": ["a"]}, test="pmumt")
