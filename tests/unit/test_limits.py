"""Input that is too large or too deep is refused quickly, and large honest input is not."""

import bz2
import gzip
import io
import lzma
import random
import resource
import tarfile
import time
import tracemalloc
import zipfile
from contextlib import contextmanager
from itertools import repeat

import openpyxl
import pytest

from helpers import INPUTS, column, save
from noisymt.core.errors import InputError
from noisymt.core.lines import in_step
from noisymt.core.validation import parse_yaml, read_yaml
from noisymt.corpora.archives import lines_of
from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.experiment.load import load_experiment
from noisymt.systems.inline import folder_of
from noisymt.text.slang import read_slang

BOMBS = INPUTS / "yaml-bombs"
EXPERIMENT = """\
languages: {source: French, target: English}
sources: {text: {path: text}}
tests: {c0: {}}
"""
CORPUS = "corpora:\n  c0: {read: {noisy: {source: text}}}\n"
SHEET = "xl/worksheets/sheet1.xml"


@contextmanager
def refused_quickly(message):
    """By the processor's time, which other tests do not lengthen."""
    start, peak = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with pytest.raises(InputError, match=message):
        yield
    assert time.process_time() - start < 2
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak < 350_000  # In KB.


def numbered(pattern, count):
    return "".join(pattern.format(n=n, last=n - 1) + "\n" for n in range(1, count + 1))


def grammar_rows(file, rows=1):
    return list(generate(file, Generation(grammar="g", start="r0", rows=rows), "1"))


def extended(file):
    return load_experiment(save(file.with_name("child.yaml"), f"extends: {file.name}"))


def inline(file):
    with folder_of("{kind: command, run: " + file.read_text() + "}", ["en", "de"]):
        pass


@pytest.mark.parametrize("read", [load_experiment, extended, read_slang, grammar_rows])
@pytest.mark.parametrize("name", ["alias", "merge", "deep"])
def test_each_sort_of_yaml_file_refuses_a_bomb(read, name, tmp_path):
    file = save(tmp_path / f"{name}.yaml", (BOMBS / f"{name}.yaml").read_bytes())
    with refused_quickly(rf"{name}\.yaml.*: .* than the limit of"):
        read(file)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 5000, "50 levels"),
        ("&loop [*loop]", "50 levels"),
        ("[&a0 [x]," + numbered("&a{n} [*a{last}],", 60) + "]", "50 levels"),
        ("[&a0 [x]," + numbered("&a{n} [*a{last}, *a{last}],", 30) + "]", "1,000,000 characters"),
        (f"[&a {'x' * 50_000}" + ", *a" * 30 + "]", "1,000,000 characters"),
    ],
    ids=["brackets", "a loop", "deep aliases", "doubled aliases", "a repeated text"],
)
@pytest.mark.parametrize("read", [read_yaml, inline])
def test_aliases_count_as_if_written_out(read, text, message, tmp_path):
    file = save(tmp_path / "f.yaml", text)
    with refused_quickly(message):
        read(file)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("f.yaml", "- a line\n", "1,000,000 characters"),
        ("f.yaml.gz", "- a line\n", "1,000,000 characters"),
        ("f.yaml", "a", "line 1: longer than the limit of 100,000"),
        ("f.yaml", "- ", "line 1: longer than the limit of 100,000"),
    ],
)
def test_a_huge_yaml_file_is_not_parsed(name, text, message, tmp_path):
    content = text.encode() * 3_000_000
    file = save(tmp_path / name, gzip.compress(content, 1) if name.endswith("gz") else content)
    with refused_quickly(message):
        read_yaml(file)


def test_yaml_within_the_limits_is_read():
    assert str(parse_yaml("[" * 50 + "]" * 50, "f")) == "[" * 50 + "]" * 50
    with pytest.raises(InputError, match="50 levels"):
        parse_yaml("- " * 51 + "x", "f")
    assert parse_yaml(f"[&a {'x' * 50_000}" + ", *a" * 18 + "]", "f") == ["x" * 50_000] * 19


@pytest.mark.parametrize("text", ["? [[a]]\n: 1", "!!bool x", "%YAML 1.3\n---\na", "!!map ''"])
def test_odd_yaml_gives_a_message(text):
    with pytest.raises(InputError, match=r"^the file"):
        parse_yaml(text, "the file")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (numbered("  c{n}: {{concat: [c{last}, c{last}]}}", 40), "corpora.c9: .* 1,000 parts"),
        (numbered("  c{n}: {{concat: [c{last}]}}", 900), "corpora.c50: .* 50 steps"),
        ("systems:\n  s0: {}\n" + numbered("  s{n}: {{extends: s{last}}}", 900), "50 steps"),
        ("systems:\n  s0: {}\n" + numbered("  s{n}: {{parent: s{last}}}", 900), "50 steps"),
        ("systems:\n" + numbered("  s{n}: {{}}", 1001), "systems: .* 1,000 entries"),
        (
            f"systems:\n  s0: {{prompt: {'x' * 90_000}}}\n"
            + numbered("  s{n}: {{extends: s0}}", 900),
            "with all that they inherit: longer than",
        ),
    ],
    ids=["doubled corpora", "corpora", "extends", "parents", "entries", "inherited text"],
)
def test_names_cannot_do_what_aliases_may_not(rest, message, tmp_path):
    file = save(tmp_path / "e.yaml", EXPERIMENT + CORPUS + rest)
    with refused_quickly(message):
        load_experiment(file)


def test_a_long_chain_of_files(tmp_path):
    for number in range(60):
        save(tmp_path / f"{number}.yaml", f"extends: {number + 1}.yaml")
    with refused_quickly("50 steps"):
        load_experiment(tmp_path / "0.yaml")


@pytest.mark.parametrize(
    ("rule", "rewrites"),
    [("{{r{n}}}{{r{n}}}", 0), ("{{r{n}}} = {{r{n}}}{{r{n}}}", 0), ("{{r{n}}}", 40)],
)
def test_a_grammar_whose_rows_double_at_each_step(rule, rewrites, tmp_path):
    rules = numbered("  r{last}: ['" + rule + "']", 40) + "  r40: [a]"
    spelling = [{"pattern": "a", "to": ["aa"]}] * rewrites
    text = f"features: {{}}\nnoise: []\nspelling: {spelling}\nrules:\n{rules}"
    with refused_quickly("a row's rules and rewrites, .* 100,000 characters"):
        grammar_rows(save(tmp_path / "g.yaml", text))


def test_a_grammars_limit_is_for_each_row(tmp_path):
    text = f"features: {{}}\nnoise: []\nspelling: []\nrules: {{r0: [{'A' * 1000}]}}"
    rows = grammar_rows(save(tmp_path / "g.yaml", text), 500)
    assert [row["clean"] for row in rows] == ["A" * 1000] * 500


@pytest.mark.parametrize(
    ("ending", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)]
)
def test_a_compressed_flood_of_lines_is_refused_before_its_first(ending, compress, tmp_path):
    """Streams may be joined, so this is 10 GB of text."""
    file = save(tmp_path / f"big.{ending}", compress(b"a line\n" * 150_000) * 10_000)
    with refused_quickly("expands past the limit of 100 times"):
        next(lines_of(file))


def test_a_large_honest_corpus_streams(tmp_path):
    generator = random.Random(1)
    block = "".join(generator.randbytes(500).hex() + "\n" for _ in range(1000)).encode()
    file = save(tmp_path / "train.gz", gzip.compress(block, 1) * 150)
    tracemalloc.start()
    assert sum(map(len, lines_of(file))) == 150_000_000
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60_000_000


def test_a_tar_archive_of_countless_members(tmp_path):
    header = tarfile.TarInfo("empty").tobuf()
    file = save(tmp_path / "a.tar", header * 30_000)
    with refused_quickly("limit of 20,000 members"):
        next(lines_of(file, "f"))


def test_a_tar_archive_with_an_endless_name(tmp_path):
    name = tarfile.TarInfo("name")
    name.type, name.size = tarfile.GNUTYPE_LONGNAME, 10**9
    content = gzip.compress(name.tobuf(tarfile.GNU_FORMAT)) + gzip.compress(b"a" * 10**6) * 1000
    file = save(tmp_path / "a.tgz", content)
    with refused_quickly("damaged"):
        next(lines_of(file, "f"))


@pytest.mark.parametrize("name", ["f.txt", "f.tsv", "f.csv", "f.jsonl", "f.sgm"])
def test_one_endless_line(name, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.write(b"a" * 200_000)
        file.truncate(10**10)  # The rest takes no room on the disk.
    field = {} if name.endswith(("txt", "sgm")) else {"field": "text"}
    with refused_quickly("line 1: longer than the limit of 100,000"):
        column(tmp_path / name, **field)


def test_quotes_that_make_one_endless_row(tmp_path):
    file = save(tmp_path / "f.csv", 'id,text\n1,"a\n' + '","a\n' * 3_000_000)
    with refused_quickly("line 2: its quotes make a row longer than the limit"):
        column(file, field="text")


def test_the_longer_of_two_texts_is_not_read_to_its_end():
    with refused_quickly("short has 60 lines but long has over 50,060 lines"):
        list(in_step([("short", ["a"] * 60), ("long", repeat("a"))]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<doc>" * 100_000, "depth"),
        ("<doc><seg>" + "a" * 30_000_000 + "</seg></doc>", "XML|limit"),
        (
            '<!DOCTYPE doc [<!ENTITY e0 "a">'
            + numbered('<!ENTITY e{n} "&e{last};&e{last};">', 35)
            + "]><doc><seg>&e35;</seg></doc>",
            "entity|not expanded",
        ),
    ],
    ids=["deep", "one text", "entities"],
)
def test_xml_that_is_too_deep_or_too_long(text, message, tmp_path):
    file = save(tmp_path / "f.xml", text)
    with refused_quickly(message):
        column(file)


def workbook(path, rows="", padding=0):
    """A heading and a cell, and then `rows` as XML."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["text"], ["one"]):
        book.active.append(row)
    book.save(content)
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            more = rows.encode() if name == SHEET else b""
            new.writestr(name, old.read(name).replace(b"</sheetData>", more + b"</sheetData>"))
        for number in range(padding):
            new.writestr(f"padding{number}", bytes(15_000_000), compresslevel=1)
    return path


def row(number, text="two"):
    return f'<row r="{number}"><c r="A{number}" t="inlineStr"><is><t>{text}</t></is></c></row>'


@pytest.mark.parametrize(
    ("rows", "padding", "message"),
    [
        (row(2_000_000_000), 0, "limit of 1,048,576 rows"),
        ("<row>" + "<c/>" * 20_000 + "</row>", 0, "16,384 columns"),
        (row(3, "a" * 200_000), 0, "row 3: longer than the limit"),
        (row(3, "a" * 30_000_000), 0, "expands past the limit"),
        ("<a>" * 100_000 + "</a>" * 100_000, 0, "depth"),
        ("", 14, "limit of 200 MB"),
    ],
    ids=["a far row", "a wide row", "a long cell", "a bomb", "deep", "many parts"],
)
def test_a_workbook_past_a_limit(rows, padding, message, tmp_path):
    file = workbook(tmp_path / "f.xlsx", rows, padding)
    with refused_quickly(message):
        column(file, field="text")


def test_a_workbook_may_skip_rows(tmp_path):
    assert column(workbook(tmp_path / "f.xlsx", row(5000)), field="text") == ["one", "two"]
