"""The document of each line of a test."""

import io
from collections import Counter

import pytest
import yaml
from sacrebleu import DATASETS, utils

from helpers import lines, make_corpus, save
from noisymt.core.errors import InputError
from noisymt.corpora.annotations import checked_documents, read_documents
from noisymt.corpora.arguments import file_text
from noisymt.corpora.jobs import import_documents
from noisymt.corpora.named import fetch_test
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Reading, Source
from noisymt.corpora.test_sets import Documents
from noisymt.experiment.load import load_experiment

TOKENS = "doc\tline\ttoken\nx\t0\ta\nx\t0\tb\ny\t1\tc\n\t1\td\nx\t2\te\n"


def sgm(**documents):
    return "".join(
        f'<doc docid="{name}" origlang="en">\n'
        + "".join(f'<seg id="{n}">{name} {n}</seg>\n' for n in range(1, count + 1))
        + "</doc>\n"
        for name, count in documents.items()
    )


def wmt_document(name, domain, *translations):
    source = "".join(f'<seg id="{n}">{name} {n}</seg>' for n in range(1, len(translations) + 1))
    target = "".join(f'<seg id="{n}">{text}</seg>' for n, text in enumerate(translations, 1))
    return (
        f'<doc id="{name}" origlang="en" domain="{domain}"><src lang="en">{source}</src>'
        f'<ref lang="de" translator="refA">{target}</ref></doc>'
    )


# The second segment of `b` has no translation, and so is no line of the test.
WMT = "<dataset>{}{}{}</dataset>".format(
    wmt_document("a", "news", "eins"),
    wmt_document("b", "social", "zwei", "", "drei"),
    wmt_document("c", "social", "vier"),
)


def declared(path, **keys):
    return read_documents(Documents(source="f", **keys), {"f": Source(path=path)})


def test_names_lose_their_spaces_and_may_recur():
    assert checked_documents([" a", "b\t", "a "], "f") == ["a", "b", "a"]
    assert checked_documents(["", " "], "f") == ["", ""]
    with pytest.raises(InputError, match=r"ids\.txt: line 2 has no document"):
        checked_documents(["a", " ", "b"], "ids.txt")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("f.sgm", sgm(a=2, b=1), ["a", "a", "b"]),
        ("f.xml", f"<mteval><srcset>{sgm(a=1, b=2)}</srcset></mteval>", ["a", "b", "b"]),
        ("f.xml", WMT, ["a", "b", "b", "c"]),
        ("f.sgm", sgm(a=3), None),
        ("f.sgm", "<seg>alone</seg>\n" + sgm(a=1, b=1), None),
        ("f.txt", "a\nb\n", None),
    ],
)
def test_a_file_brings_its_documents(tmp_path, name, text, expected):
    assert file_text(save(tmp_path / name, text)).documents() == expected


def test_xliffs_files_are_documents_only_on_request(tmp_path):
    unit = '<file original="{}"><trans-unit id="1"><source>a</source></trans-unit></file>'
    for name in ("f.xlf", "f.xml"):
        path = save(tmp_path / name, f"<xliff>{unit.format('x')}{unit.format('y')}</xliff>")
        assert file_text(path).documents() is None
        assert declared(path) == ["x", "y"]


def test_documents_follow_the_rows_that_are_taken(tmp_path):
    sources = {
        "f": Source(path=save(tmp_path / "f.sgm", sgm(a=2, b=3, c=1))),
        "m": Source(path=save(tmp_path / "m", "-\nend\nend\n-\nend\nend\n")),
    }
    groups = {"marks": "m", "closed_by": "end", "take": "last"}
    text = FileText(Reading(source="f", groups=groups, rows=[3, 4]), sources)
    assert (list(text), text.documents()) == (["b 3", "c 1"], ["b", "c"])


def test_standard_input_is_read_once(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sgm(a=1, b=1).encode())))
    text = FileText(Reading(source="f", format="sgm"), {"f": Source(path="-")})
    assert (list(text), text.documents()) == (["a 1", "b 1"], ["a", "b"])


def test_a_files_documents_as_an_argument(tmp_path):
    assert list(file_text(save(tmp_path / "f.xml", WMT), "documents")) == ["a", "b", "b", "c"]
    table = save(tmp_path / "f.tsv", "7\ta\n9\tb\n")
    assert list(file_text(f"{table}:1", "documents")) == ["7", "9"]


def test_a_table_with_several_rows_for_each_line(tmp_path):
    path = save(tmp_path / "f.tsv", TOKENS)
    assert declared(path, field="doc", rows_by="line") == ["x", "y", "x"]
    assert declared(path, field="doc", rows_by="line", rows=[2, 3]) == ["y", "x"]
    save(path, TOKENS + "z\t2\tf\n")
    with pytest.raises(InputError, match="rows of line 3 are in both 'x' and 'z'"):
        declared(path, field="doc", rows_by="line")


def test_numbers_are_names_and_blanks_can_be_filled_down(tmp_path):
    path = save(tmp_path / "f.tsv", "7\ta\n\tb\n9\tc\n")
    assert declared(path, field=1, fill_down=True) == ["7", "7", "9"]
    with pytest.raises(InputError, match=r"f\.tsv: line 2 has no document"):
        declared(path, field=1)


@pytest.fixture
def sacrebleu_cache(tmp_path, monkeypatch):
    """Two of its tests, with made-up text, as if they had been downloaded."""
    monkeypatch.setattr(utils, "SACREBLEU_DIR", str(tmp_path))
    for name in ("wmt24", "wmt14"):
        monkeypatch.setattr(DATASETS[name], "_outdir", str(tmp_path / name))
        monkeypatch.setattr(DATASETS[name], "_rawdir", str(tmp_path / name / "raw"))
        monkeypatch.setattr(DATASETS[name], "maybe_download", lambda: None)
    save(tmp_path / "wmt24/raw/xml/wmttest2024.en-de.all.xml", WMT)
    for file in DATASETS["wmt14"].langpairs["en-fr"]:
        save(tmp_path / "wmt14/raw" / file, sgm(a=1, b=2))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("wmt24-en-de", ["a 1", "b 1", "b 3", "c 1"]),
        ("wmt24-en-de-social", ["b 1", "b 3", "c 1"]),
        ("wmt14-en-fr", ["a 1", "b 1", "b 2"]),
    ],
)
def test_sacrebleus_tests_bring_theirs(sacrebleu_cache, name, source):
    fetched = fetch_test(name)
    assert (fetched.source, fetched.documents) == (source, [line[0] for line in source])


@pytest.mark.parametrize(
    ("name", "count", "largest"), [("mtnt-fr-en", 479, 23), ("mtnt-en-fr", 415, 11)]
)
def test_mtnts_comments(shared, name, count, largest):
    fetched = fetch_test(name, shared / "mirror")
    sizes = Counter(fetched.documents)
    assert (sizes.total(), len(sizes), max(sizes.values())) == (len(fetched.source), count, largest)


def test_rocs_mts_posts(shared):
    documents = fetch_test("rocs-mt-en-de", shared / "mirror").documents
    assert (len(documents), len(set(documents))) == (1922, 452)


@pytest.fixture
def experiment(tmp_path):
    files = {
        "three.txt": "a\nb\nc\n",
        "two.txt": "a\nb\n",
        "same.txt": "a\na\na\n",
        "news.sgm": sgm(x=1, y=2),
        "talk.sgm": sgm(x=3),
    }
    plain = {"read": {"noisy": {"source": "three"}}}
    corpora = {
        "plain": plain,
        "declared": plain,
        "short": plain,
        "one-declared": plain,
        "by-reference": {"read": plain["read"] | {"target": {"source": "news"}}},
        "one": {"read": {"noisy": {"source": "talk"}}},
        "sampled": {"read": {"noisy": {"source": "news"}}, "sample": {"rows": 2}},
        "joined": {"concat": ["by-reference"]},
    }
    documents = {"declared": "three", "short": "two", "one-declared": "same"}
    whole = {
        "languages": {"source": "en", "target": "de"},
        "sources": {name[:-4]: {"path": str(save(tmp_path / name, files[name]))} for name in files},
        "corpora": corpora,
        "tests": {name: {} for name in [*corpora, "rocs-mt-en-de", "wmt24-en-de"]}
        | {name: {"documents": {"source": source}} for name, source in documents.items()},
    }
    return load_experiment(save(tmp_path / "e.yaml", yaml.safe_dump(whole)))


def test_which_tests_of_an_experiment_have_documents(experiment):
    without = {name for name in experiment.tests if not experiment.has_documents(name)}
    assert without == {"plain", "sampled", "joined"}


def test_the_file_that_an_experiment_gets(experiment, tmp_path):
    sources = {name: source for name, source in experiment.sources.items() if source.path}
    files = [source.path for source in sources.values()]
    test = make_corpus(tmp_path / "posts", [("a", "b")] * 3)
    save(test / "record.json", '{"kept": 3}')

    def written(name):
        file = tmp_path / "documents"
        import_documents(
            experiment.tests[name], experiment.corpora[name], sources, files, test, file
        )
        return lines(file)

    assert written("declared") == ["a", "b", "c"]
    assert written("by-reference") == ["x", "y", "y"]
    assert written("one") == written("one-declared") == ["", "", ""]
    with pytest.raises(InputError, match=r"two\.txt has 2 lines but the test 'posts' has 3"):
        written("short")
