"""Faulty files are read rightly or refused, and poor systems are still scored."""

import gzip
import json
import random
import shutil
import sys
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pytest
import sacrebleu
from ftfy.badness import BADNESS_RE

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import INPUTS, lines, save
from helpers import noisymt as command
from noisymt import InputError
from noisymt.evaluation.audit import debris, inputs

SOURCE, REFERENCE = sentences(60)
OUTPUT = damaged(REFERENCE, 0.4)


@pytest.fixture(autouse=True)
def faults(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(INPUTS / "faults", tmp_path / "faults"))


def compare(outputs, **given):
    return noisymt.compare(outputs, **{"source": SOURCE, "references": [REFERENCE]} | given)


def posts(outputs="posts/noisy", **given):
    texts = {"source": "posts/posts.fr", "references": "posts/posts.en"}
    return noisymt.compare(outputs, **texts | given)


def value(results, system, metric="bleu"):
    return results.score(system, metric).value


# References


def test_references_between_tabs_are_several():
    folder = Path("tab-references")
    results = noisymt.compare(
        folder / "mt.txt", source=folder / "src.txt", references=folder / "ref.txt"
    )
    assert value(results, "mt") == pytest.approx(100)
    assert results.signature("bleu").startswith("nrefs:2")


@pytest.mark.parametrize("separator", ["\t", " ||| ", "|||"])
def test_either_of_two_references_on_a_line_may_be_matched(separator):
    second = [line.replace("neighbour", "man next door") for line in REFERENCE]
    joined = [a if a == b else a + separator + b for a, b in zip(REFERENCE, second, strict=True)]
    expected = sacrebleu.corpus_bleu(damaged(second, 0.4), [REFERENCE, second]).score
    assert noisymt.score(damaged(second, 0.4), joined)["bleu"].value == pytest.approx(expected)


def test_a_stray_tab_is_a_space_and_a_table_is_refused():
    stray = [REFERENCE[0].replace(" ", "\t", 1), *REFERENCE[1:]]
    assert noisymt.score(OUTPUT, stray)["bleu"] == noisymt.score(OUTPUT, REFERENCE)["bleu"]
    with pytest.raises(InputError, match=r"reference 1, line 1: .* tabs, as a table has"):
        noisymt.score(OUTPUT, [f"{at}\t{line}" for at, line in enumerate(REFERENCE)])


def test_lines_with_no_reference_are_left_out_and_counted():
    reference, output = lines(Path("posts/posts.en")), lines(Path("posts/noisy/alpha.txt"))
    part = [*reference[:45], *[" "] * 15]
    expected = sacrebleu.corpus_bleu(output[:45], [reference[:45]]).score
    assert noisymt.score(output, part)["bleu"].value == pytest.approx(expected, abs=1e-9)
    results = posts(
        {"a": output}, references=[part], scores={"comet": {"a": [0.8] * 45 + [0] * 15}}
    )
    assert [value(results, "a"), value(results, "a", "comet")] == pytest.approx([expected, 80])
    assert round(expected, 1) == 70.5
    assert "15 of the 60 lines have no reference" in results.findings[0]
    assert "unreferenced:left-out" in results.signature("bleu")


def test_a_blank_clean_output_still_counts_against_consistency():
    clean = ["", "", *damaged(REFERENCE, 0.1)[2:]]
    results = compare({"a": OUTPUT}, clean_outputs={"a": clean})
    expected = sacrebleu.corpus_bleu(OUTPUT, [clean]).score
    assert value(results, "a", "consistency") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("filler", "count", "message"),
    [
        ("", 40, "line 21: 40 of its 60 lines are blank"),
        ("-", 9, "line 52: 9 lines say the same"),
        ("N/A", 4, "line 57: 4 lines are a program's errors or stand for missing text"),
        ("pas encore traduit", 9, "line 52: 9 lines say the same"),
    ],
)
def test_other_missing_references_are_refused(filler, count, message):
    with pytest.raises(InputError, match=message):
        compare({"a": OUTPUT}, references=[[*REFERENCE[:-count], *[filler] * count]])


def test_typography_changes_no_score_and_has_a_finding():
    straight = [f"it's {line}" for line in REFERENCE]
    curly, output = [line.replace("'", "’") for line in straight], damaged(straight, 0.4)
    results = compare({"a": output}, references=[curly])
    as_written, plain = (sacrebleu.corpus_bleu(output, [r]).score for r in (curly, straight))
    assert value(results, "a") == pytest.approx(as_written)
    assert f"a scores {plain:.1f} in place of {as_written:.1f}" in results.findings[-1]


# Roles


@pytest.mark.parametrize("language", [None, "en"])
def test_a_swapped_source_and_reference_are_not_blamed_on_the_systems(language):
    with pytest.raises(InputError, match=r"posts\.en: it is given as the source.*Swap"):
        posts(source="posts/posts.en", references="posts/posts.fr", language=language)


@pytest.mark.parametrize("file", ["posts/posts.fr", "posts/clean.fr"])
def test_a_source_is_no_reference(file):
    with pytest.raises(InputError, match=r"\.fr: it is given as a reference, but it is a source"):
        posts(references=file)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("posts/posts.en", "is a reference"),
        ("copy.txt", "is a reference"),
        ("posts/posts.fr", "is a source"),
    ],
)
def test_a_glob_that_takes_in_another_text_is_refused(more, message):
    shutil.copy("posts/posts.en", "copy.txt")
    with pytest.raises(InputError, match=f"{more}: it is given as an output, but it {message}"):
        posts(["posts/noisy", more])


def test_a_source_is_no_second_reference_and_a_copy_of_it_hides_nothing():
    with pytest.raises(InputError, match=r"posts\.fr: it is given as a reference"):
        posts(references=["posts/posts.en", "posts/posts.fr"])
    shutil.copy("posts/posts.fr", "posts/noisy/copy.txt")
    with pytest.raises(InputError, match=r"clean\.fr: it is given as a reference"):
        posts(references="posts/clean.fr")


def test_a_reference_in_another_language_is_refused():
    german = [f"Heute Morgen hat der Nachbar {n} Fenster im Garten repariert." for n in range(60)]
    with pytest.raises(InputError, match="reference 1: it seems to be in the language 'de'"):
        posts(references=[german], language="en")


def test_a_system_that_ignores_case_may_give_one_output_for_both_sources():
    shouted = [line.upper() for line in SOURCE]
    results = compare(
        {"a": OUTPUT}, source=shouted, clean_source=SOURCE, clean_outputs={"a": OUTPUT}
    )
    assert results.drops("bleu")["a"].drop == 0


def test_score_finds_the_tokeniser_for_references_without_spaces():
    reference = [f"今天第{n}位邻居在花园里修理自行车。" for n in range(20)]
    assert "tok:zh" in noisymt.score(reference, reference)["bleu"].signature


def test_clean_outputs_in_the_wrong_place_are_refused():
    with pytest.raises(InputError, match="given as a clean output, but it is the noisy one"):
        posts(clean_outputs="posts/noisy")
    styles = {"a": " or so they all say", "b": " which is quite true"}
    noisy, clean = (
        {name: [line + styles[of] for line in text] for name, of in zip("ab", order, strict=True)}
        for text, order in [(OUTPUT, "ab"), (REFERENCE, "ba")]
    )
    with pytest.raises(InputError, match="clean output of a: it is like the output of b"):
        compare(noisy, clean_outputs=clean)


def test_swapped_noisy_and_clean_outputs_are_refused():
    noisy_source, noisy = ([f"{line} mdrrr" for line in text] for text in (SOURCE, OUTPUT))
    with pytest.raises(InputError, match="Swap the two outputs, or the two sources"):
        compare({"a": OUTPUT}, source=noisy_source, clean_source=SOURCE, clean_outputs={"a": noisy})


def test_an_option_that_takes_one_value_refuses_two():
    refused = command("compare", "--test", "crapbank", "--test", "pmumt", "a", "--out", "out")
    assert refused.returncode and "--test is given twice" in refused.stderr


# Order


def test_rows_with_ids_in_another_order_are_refused():
    texts = "ids-out-of-order/ref.jsonl:text", "ids-out-of-order/mt.jsonl:hypothesis"
    assert "are in different orders: row 1 is" in command("score", "--ref", *texts).stderr


def test_ids_are_found_in_a_table_and_under_another_name():
    save(Path("ref.csv"), "ID,text\nr1,one\nr2,two\n")
    rows = [{"id": f"x{n}", "custom_id": f"r{n}", "text": t} for n, t in [(2, "two"), (1, "one")]]
    for order, is_refused in [(rows, True), (rows[::-1], False)]:
        save_lines(Path("mt.jsonl"), map(json.dumps, order))
        done = command("score", "--ref", "ref.csv:text", "mt.jsonl:text")
        assert ("different orders" in done.stderr, done.returncode) == (is_refused, is_refused)


@pytest.mark.parametrize("has_reference", [True, False])
@pytest.mark.parametrize(
    ("output", "place"),
    [
        ([*OUTPUT[:30], *OUTPUT[31:], ""], "line 31: .* belongs with line 32"),
        ([*OUTPUT[:10], "x", *OUTPUT[10:-1]], "line 12: .* belongs with line 11"),
        (sorted(OUTPUT), "line .*not in the order"),
    ],
)
def test_lines_in_another_order_are_refused(output, place, has_reference):
    outputs = {"b": damaged(REFERENCE, 0.2, seed=2), "a": output, "c": damaged(REFERENCE, 0.7)}
    with pytest.raises(InputError, match=f"^the output of a, {place}"):
        compare(outputs, references=[REFERENCE] * has_reference)


def test_two_lines_may_trade_a_clause_but_not_their_places():
    letters = random.Random(1).choices
    clauses = [" ".join("".join(letters(ascii_lowercase, k=6)) for _ in "12345") for _ in range(62)]
    reference = [f"{clauses[at]} {clauses[30 + at]}" for at in range(30)]
    traded, swapped = reference.copy(), reference.copy()
    traded[4], traded[5] = f"{clauses[60]} {clauses[5]}", f"{clauses[34]} {clauses[61]}"
    swapped[4], swapped[5] = reference[5], reference[4]
    assert noisymt.score(traded, reference)["bleu"].value > 50
    with pytest.raises(InputError, match=r"line 5: .* belongs with line 6"):
        noisymt.score(swapped, reference)


def test_a_reference_in_another_order_is_not_held_against_each_system():
    with pytest.raises(InputError, match=r"^reference 1, line 20: from about here"):
        compare(
            {"a": OUTPUT, "b": damaged(REFERENCE, 0.7)},
            references=[[*REFERENCE[:19], *REFERENCE[20:], "the end"]],
        )


# Debris and messages

DEBRIS = [
    ("subword marks", lambda line: line.replace("ing", "@@ ing")),
    ("subword marks", lambda line: "▁" + line.replace(" ", " ▁")),
    ("subword marks", lambda line: line.replace("ing", " ##ing")),
    ("special tokens", lambda line: f"<pad> {line}</s><pad>"),
    ("special tokens", lambda line: f"{line}<|im_end|>"),
    ("special tokens", lambda line: f"eng_Latn {line}"),
    ("a terminal's codes", lambda line: f"\x1b[32m{line}\x1b[0m"),
    ("Moses's tokens", lambda line: f"it &apos;s {line}"),
    ("escapes", lambda line: json.dumps(f"{line} café")[1:-1]),
    ("HTML's entities", lambda line: f"it&#39;s {line}"),
    ("signs of a wrong encoding", lambda line: f"{line} café".encode().decode("cp1252")),
    ("signs of a wrong encoding", lambda line: f"{line} привет".encode().decode("latin-1")),
    ("characters that a wrong encoding lost", lambda line: f"{line} caf\ufffd"),
    ("JSON or Python", lambda line: json.dumps({"text": line})),
    ("JSON or Python", lambda line: repr([line])),
    ("subword marks", lambda line: f"{line} हिं@@ दी"),
    ("HTML's entities", lambda line: f"{line} f&#252;r"),
    ("question marks", lambda line: f"{line} für".encode("ascii", "replace").decode()),
    ("a model's reasoning", lambda line: f"<think>Let me see.</think> {line}"),
    ("a wrapping", lambda line: f"<seg>{line}</seg>"),
    ("a wrapping", lambda line: f"content={line!r} id='run-1'"),
    ("quotes around them", json.dumps),
    ("a number before them", lambda line: f"12. {line}"),
    ("a separator", lambda line: f"x ||| {line} ||| -0.3"),
    ("tabs", lambda line: f"H-1\t-0.3\t{line}"),
]


@pytest.mark.parametrize(("kind", "spoil"), DEBRIS)
def test_debris_is_refused_in_every_role(kind, spoil):
    output, reference = (list(map(spoil, text)) for text in (OUTPUT, REFERENCE))
    for name, given in {
        "the output of a": {"outputs": {"a": output}},
        "the clean output of a": {"outputs": {"a": OUTPUT}, "clean_outputs": {"a": output}},
        "reference 1": {"outputs": {"a": OUTPUT}, "references": [reference]},
    }.items():
        with pytest.raises(InputError, match=rf"^{name}, line \d+: \d+% of its lines have {kind}"):
            compare(**given)


def test_no_wrong_encoding_that_ftfy_knows_is_passed_over():
    """The quick search passes over most characters that stand alone among ASCII ones."""
    [find] = (kind.find for kind in debris._KINDS if kind.name == "signs of a wrong encoding")
    for character in {*BADNESS_RE.pattern, *map(chr, range(0x500))}:
        for before, after in product(["", "a", "A", " ", "a ", "."], repeat=2):
            line = before + character + after
            assert bool(find(line)) == bool(BADNESS_RE.search(line))


def test_every_command_that_scores_has_the_audit_and_the_switch():
    for arguments in [
        "score --ref subword-marks/ref.txt subword-marks/bpe.txt",
        "noise --train posts/posts.fr subword-marks/bpe.txt",
    ]:
        assert "bpe.txt, line 1: 100% of its lines" in command(*arguments.split()).stderr
        assert command(*arguments.split()).returncode == 1
        scored = command(*arguments.split(), "--as-is")
        assert scored.stdout and "Scored as it is" in scored.stderr


def test_the_stress_test_audits_what_its_system_writes(tmp_path, monkeypatch):
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path / "cache"))
    system = "{kind: command, run: [sed, 's/$/<pad>/']}"
    arguments = "stress", system, "posts/clean.fr", "--languages", "fr", "en", "--out", "out"
    assert "100% of its lines have special tokens" in command(*arguments).stderr
    assert not Path("out").exists()
    assert command(*arguments, "--as-is").returncode == 0
    assert "were scored as they are" in lines(Path("out/findings.md"))[0]


def stress(program):
    save(Path("mt.py"), f"import os, sys\nlines = sys.stdin.readlines()\n{program}")
    system = f"{{kind: command, run: [{sys.executable}, mt.py]}}"
    return command("stress", system, "posts/clean.fr", "--languages", "fr", "en", "--out", "out")


def test_the_stress_test_refuses_a_program_that_reorders_its_lines(tmp_path, monkeypatch):
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path / "cache"))
    assert "order" in stress("sys.stdout.writelines(sorted(lines))").stderr
    assert not Path("out").exists()


def test_a_programs_errors_are_asked_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path / "cache"))
    program = (
        "for line in lines: print('Error: 429 Too Many Requests' "
        "if 'cousin' in line and os.path.exists('down') else line.strip())"
    )
    Path("down").touch()
    assert "are a program's errors" in stress(program).stderr
    Path("down").unlink()
    assert stress(program).returncode == 0


def test_with_the_switch_the_page_says_so_first_and_names_no_winner():
    outputs = {"a": [f"{line}</s>" for line in OUTPUT], "b": damaged(REFERENCE, 1)}
    results = compare(outputs, as_is=True, out="out")
    assert value(results, "a") == pytest.approx(
        sacrebleu.corpus_bleu(outputs["a"], [REFERENCE]).score
    )
    assert "scored as they are" in results.findings[0]
    assert "the output of a, line 1: 100% of its lines have special tokens" in results.findings[0]
    assert not any("highest" in finding for finding in results.findings)
    table = Path("out/tables/ranking.md").read_text()
    assert "| **" not in table and "Faulty files were scored as they are" in table


MESSAGES = [
    "Error: 429 Too Many Requests",
    "openai.RateLimitError: request {} failed",
    '{{"error": {{"code": 500, "id": "req_{}"}}}}',
    "<!DOCTYPE html><title>502 Bad Gateway</title>",
    "nan",
    "Error translating line {}",
    "[TRANSLATION_FAILED]",
    "Zeile {} ist fehlgeschlagen",
    "-",
    "系统繁忙，请稍后再试",
]


@pytest.mark.parametrize("message", MESSAGES)
def test_error_messages_are_refused_in_a_clean_output_too(message):
    clean = lines(file := Path("posts/clean/gamma.txt"))
    save_lines(file, [line if at % 4 else message.format(at) for at, line in enumerate(clean)])
    with pytest.raises(InputError, match=r"clean/gamma\.txt, line 1: 15 lines .* Translate those"):
        posts(clean_outputs="posts/clean")


def test_a_clean_output_that_is_partly_untranslated_wins_nothing():
    clean = lines(file := Path("posts/clean/gamma.txt"))
    save_lines(file, clean[:45] + lines(Path("posts/clean.fr"))[45:])
    results = posts(clean_source="posts/clean.fr", clean_outputs="posts/clean")
    flagged = results.flags.query("test == 'posts.clean'")
    assert flagged[["system", "line"]].to_numpy().tolist() == [["gamma", n] for n in range(46, 61)]
    assert not any("loses least" in finding for finding in results.findings)
    assert results.leaders("bleu-drop") == [] != results.leaders("bleu")


# What is no fault of a file

POOR = {
    "copies": SOURCE,
    "translates a little": [f"{s} {r.split()[-1]}" for s, r in zip(SOURCE, REFERENCE, strict=True)],
    "babbles": ["I do not know what to say"] * 60,
    "refuses": ["I cannot translate this."] * 20 + OUTPUT[20:],
    "has a stock phrase": [line if at % 10 else "I do not know." for at, line in enumerate(OUTPUT)],
    "is silent": [""] * 60,
    "invents": sentences(60, seed=9)[1],
    "slips once": [f"{OUTPUT[0]}</s>", "Error: 500", *OUTPUT[2:]],
}


@pytest.mark.parametrize("name", POOR)
def test_a_poor_system_is_scored(name):
    expected = sacrebleu.corpus_bleu(POOR[name], [REFERENCE]).score
    assert value(compare({"a": POOR[name]}), "a") == pytest.approx(expected)


def test_a_translation_may_keep_what_its_source_has():
    source, reference, output = (
        [f"Error: 404 {line} </s>" if at % 3 == 0 else line for at, line in enumerate(text)]
        for text in (SOURCE, REFERENCE, OUTPUT)
    )
    assert value(compare({"a": output}, source=source, references=[reference]), "a") > 50


def test_lines_that_are_numbered_in_every_text_are_text():
    reference, output = ([f"{n}. {line}" for n, line in enumerate(t)] for t in (REFERENCE, OUTPUT))
    assert noisymt.score(output, reference)["bleu"].value > 50


def test_noisy_copies_of_one_sentence_may_share_their_translation():
    source = [f"{SOURCE[at // 20]} {'!' * (at % 20)}" for at in range(60)]
    reference, output = ([text[at // 20] for at in range(60)] for text in (REFERENCE, OUTPUT))
    assert value(compare({"a": output}, source=source, references=[reference]), "a") > 50


def test_correcting_a_text_in_its_own_language_is_no_swap():
    noisy = [line.replace("the ", "teh ").replace("ing", "in") for line in REFERENCE]
    output = [line.replace("teh ", "the ") for line in noisy]
    assert value(compare({"a": output}, source=noisy), "a") > 50


# Limits


@pytest.mark.parametrize("line", ["a line", "a" * 90_000])
def test_reading_stops_at_the_limit(line, monkeypatch):
    def endless():
        while True:
            yield line

    monkeypatch.setattr(inputs, "MOST_CHARACTERS", 10**7)
    with pytest.raises(InputError, match="the output of a: it is past the limit of 500,000 lines"):
        compare({"a": endless()})


def test_a_compressed_file_of_too_many_lines_is_refused():
    save(Path("big.gz"), gzip.compress(b"a line\n" * 600_000, 1))
    with pytest.raises(InputError, match=r"big\.gz: it is past the limit"):
        posts("big.gz")


# Any damage, anywhere


def stretch(generator, text):
    start = generator.randrange(len(text) - 40)
    return range(start, start + generator.randint(12, 40))


def each_line(spoil):
    def damage(generator, text, source):
        chosen = stretch(generator, text)
        return [spoil(line, source[at]) if at in chosen else line for at, line in enumerate(text)]

    return damage


def reordered(arrange):
    def damage(generator, text, source):
        chosen = stretch(generator, text)
        middle = arrange(generator, text[chosen.start : chosen.stop])
        return text[: chosen.start] + middle + text[chosen.stop :]

    return damage


DAMAGES = {
    "errors": each_line(lambda line, _: "HTTP 503 Service Unavailable"),
    "refusals": each_line(lambda line, _: "I cannot translate this."),
    "blanks": each_line(lambda line, _: ""),
    "untranslated": each_line(lambda _, source: source),
    "subwords": each_line(lambda line, _: f"{line[:2]}@@ {line[2:]}"),
    "mojibake": each_line(lambda line, _: f"“{line}".encode().decode("cp1252")),
    "shuffled": reordered(lambda generator, part: generator.sample(part, len(part))),
    "sorted": reordered(lambda _, part: sorted(part)),
    "shifted": reordered(lambda _, part: [*part[1:], ""]),
}


def good_comparison(seed):
    clean_source, reference = sentences(120, seed)
    shares = {"sturdy": (0.2, 0.3), "fragile": (0.1, 0.9), "middling": (0.3, 0.7)}
    return {
        "outputs": {s: damaged(reference, n, seed + len(s)) for s, (_, n) in shares.items()},
        "clean_outputs": {s: damaged(reference, c, seed + len(s)) for s, (c, _) in shares.items()},
        "source": [line.upper() for line in clean_source],
        "clean_source": clean_source,
        "references": [reference],
        "language": "en",
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("side", ["outputs", "clean_outputs"])
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_output_is_refused_or_flagged_and_never_wins(damage, side, seed):
    given, generator = good_comparison(seed), random.Random(f"{damage} {side} {seed}")
    system = generator.choice(["fragile", "middling"])
    whole = given[side][system]
    source = given["source" if side == "outputs" else "clean_source"]
    given[side][system] = broken = DAMAGES[damage](generator, whole, source)
    try:
        results = noisymt.compare(**given)
    except InputError as error:
        assert str(error).startswith(f"the {side[:-1].replace('_', ' ')} of {system}, line ")
        return
    test = "test" if side == "outputs" else "test.clean"
    flagged = results.flags.query(f"system == '{system}' and test == '{test}'")["line"]
    assert set(flagged) >= {at + 1 for at, line in enumerate(whole) if line != broken[at]}
    winners = [
        f.removeprefix("On test, ").split()[0]
        for f in results.findings
        if "loses least" in f or "highest" in f
    ]
    assert winners == ["sturdy"] * (2 if side == "outputs" else 1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("side", ["references", "clean_references"])
@pytest.mark.parametrize("damage", sorted({*DAMAGES, "doubled"} - {"refusals"}))
def test_a_damaged_reference_is_refused_or_read_rightly(damage, side, seed):
    given, generator = good_comparison(seed), random.Random(f"{damage} {side} {seed}")
    [whole] = given["references"]
    spoil = DAMAGES.get(damage) or each_line(lambda line, _: f"{line}\t{line}")
    given[side] = [broken := spoil(generator, whole, given["source"])]
    try:
        results = noisymt.compare(**given)
    except InputError as error:
        assert str(error).startswith(f"{side[:-1].replace('_', ' ')} 1, line ")
        return
    outputs, test = ("outputs", "test") if side == "references" else ("clean_outputs", "test.clean")
    kept = [at for at, line in enumerate(broken) if line]
    for system, output in given[outputs].items():
        right = sacrebleu.corpus_bleu([output[at] for at in kept], [[whole[at] for at in kept]])
        assert results.score(system, "bleu", test).value == pytest.approx(right.score)


@pytest.mark.parametrize("seed", range(10))
def test_a_good_comparison_passes_untouched(seed):
    results = noisymt.compare(**good_comparison(seed))
    assert results.findings[1].startswith("sturdy loses least")
