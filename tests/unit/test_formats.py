"""Tables with named columns, JSON Lines, TMX and XML."""

import bz2
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import column, save
from noisymt.core.errors import InputError

SENTENCES = ['Il a dit "non", hier', "un; deux", "été"]
TMX = """<?xml version="1.0" encoding="{}"?>{}
<tmx version="1.4"><header/><body>
<tu><tuv xml:lang="FR-ca"><seg>un <bpt>&lt;b></bpt>été<ept>&lt;/b></ept> &amp;
<hi>toi</hi></seg></tuv><tuv xml:lang="en"><seg>a summer</seg></tuv></tu>
<tu><tuv xml:lang="en"><seg>alone{}</seg></tuv></tu>
</body></tmx>"""


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(("format", "separator"), [*(("csv", s) for s in ",;\t"), ("tsv", "\t")])
@pytest.mark.parametrize("above", [[], [["Mes phrases, 2019", "", ""], ["", "", ""]], [["Text"]]])
def test_a_spreadsheets_file_reads_as_a_clean_one(tmp_path, format, separator, above):
    rows = [[number, text, "x"] for number, text in enumerate(SENTENCES)]
    saved = table([*above, ["", " TEXT ", "note"], *rows, [], ["", "", ""]], delimiter=separator)
    assert column(save(tmp_path / "f", f"\ufeff{saved}"), format=format, field="text") == SENTENCES


@given(st.lists(st.text(st.sampled_from('a,;"\t\n é'), max_size=8)), st.sampled_from(",;"))
def test_any_cell_comes_back_as_one_line(tmp_path_factory, cells, separator):
    saved = table([["id", "text"], *enumerate(cells)], delimiter=separator)
    texts = column(save(tmp_path_factory.mktemp("csv") / "f.csv", saved), field="text", quotes=True)
    assert [*map(str.lstrip, texts)] == [cell.replace("\n", " ").lstrip() for cell in cells]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,texte\n1,a\n", "no column is headed 'text'; did you mean 'texte'"),
        ("text,Text\na,b\n", "line 1: two columns are headed 'text'"),
        ("id,text\n1,a\n2,oui, bon\n", "line 3: 3 fields, where the header has 2"),
        ("id,text,note\n1,a\n", "line 2: 2 fields, where the header has 3"),
        ('id,text\n1,a\n2,"Zut\n3,b\n', "line 3: a quoted field does not end"),
        ("id,text,\n1,oui, bon\n", "line 2: 3 fields, where the header has 2"),
        ("id,text,note\n1,oui, bon,\n", "line 2: 4 fields, where the header has 3"),
        ("text\nun\nok, text\n", "line 3: 2 fields, where the header has 1"),
        ('text\tid\n"un\t1\ndeux"\t2\n', "line 2: a quote here joins 2 lines"),
        ("Pair,text,note\n,,\nid,note,text\n1,a,b\n", "line 1 or line 3 could be the header"),
        ("Text\nFrom 2019\n\ntext;note\na;b\n", "line 1 or line 4 could be the header"),
        ("A, text, 2019;;\nid;text;note\n1;a;b\n", "where the header has 3 on line 1"),
        ("id,text\n1,#NOM?\n", "line 2: a spreadsheet took this text for a formula"),
        ("id,kind,post\n1,link,a\n2,text,b\n3,link,c\n", "no column is headed 'text'"),
        ("", "no column is headed 'text'"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        column(save(tmp_path / "f", text), format="csv", field="text")


def test_a_value_may_be_a_heading(tmp_path):
    path = save(tmp_path / "f", "from,to,fr,en\nfr,en,oui,yes\nfr,en,en,in\nfr,en,non,no\n")
    assert column(path, format="csv", field="en") == ["yes", "in", "no"]
    path = save(tmp_path / "f", "fr,en\nen,in\nnon,no\n")
    assert column(path, format="csv", field="en") == ["in", "no"]


def test_quotes_can_be_text(tmp_path):
    path = save(tmp_path / "f", 'fr\ten\n"Zut\t"Darn\n')
    assert column(path, format="tsv", field="en", quotes=False) == ['"Darn']


@pytest.mark.parametrize(("ending", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_each_compression(tmp_path, ending, packer):
    packed = packer.compress(TMX.format("utf-8", "", "").encode())
    assert column(save(tmp_path / f"f.{ending}", packed), format="tmx", field="en")[1] == "alone"
    for damaged in (packed[:-20], b"plain text"):
        with pytest.raises(InputError, match="damaged"):
            column(save(tmp_path / f"f.{ending}", damaged))


def test_json_lines(tmp_path):
    text = '\ufeff{"pair": {"fr": "a\\nb"}}\r\n\n{"pair": {"fr": null}}\n{"pair": {"fr": 1.50}}'
    assert column(save(tmp_path / "f", text), format="jsonl", field="pair.fr") == [
        "a b",
        "",
        "1.50",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[", "this is not JSON"),
        ('{"txt": "a"}', "there is no key 'text'; did you mean 'txt'"),
        ('{"text": {}}', "'text' is not text"),
        ('{"text": "\\ud83d"}', "it holds a NUL or half of a character"),
    ],
)
def test_a_bad_json_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=f"line 2: {message}"):
        column(save(tmp_path / "f", f'{{"text": ""}}\n{line}'), format="jsonl", field="text")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_tmx(tmp_path, encoding):
    text = TMX.format(encoding, '<!DOCTYPE tmx SYSTEM "tmx14.dtd">', "")
    path = save(tmp_path / "f", text.encode(encoding))
    assert column(path, format="tmx", field="fr") == ["un été & toi", ""]
    with pytest.raises(InputError, match="no text is in 'de'; choose from: en, fr-ca"):
        column(path, format="tmx", field="de")


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    private = save(tmp_path / "private", "hidden words")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(10))
    for declared in (f'<!ENTITY e0 SYSTEM "{private.as_uri()}">', f'{laughs}<!ENTITY e10 "ha">'):
        path = save(tmp_path / "f", TMX.format("utf-8", f"<!DOCTYPE tmx [{declared}]>", "&e0;"))
        with pytest.raises(InputError, match=r"not expanded|not well-formed") as error:
            column(path, format="tmx", field="en")
        assert "hidden words" not in str(error.value)


def test_a_fault_in_xml_is_told_in_one_line(tmp_path):
    with pytest.raises(InputError, match=r"not well-formed XML: .*line 2") as error:
        column(save(tmp_path / "f", "<a>\n<seg>a\0b</seg></a>"), format="xml")
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("around", [1, 9000])
def test_an_undeclared_entity_is_named_with_its_line(tmp_path, around):
    good = "<seg>a</seg>\n" * around
    assert len(column(save(tmp_path / "f", f"<a>{good}</a>"), format="xml")) == around
    with pytest.raises(InputError, match=f"line {around + 1}: .*nbsp"):
        column(save(tmp_path / "f", f"<a>{good}<seg>&nbsp;</seg>{good}</a>"), format="xml")


def test_xml_has_one_set_of_segments(tmp_path):
    one = (
        '<refset><doc><title>T</title><seg id="1">  R&amp;D </seg></doc><doc><seg/></doc></refset>'
    )
    assert column(save(tmp_path / "f", f"<mteval>{one}</mteval>"), format="xml") == ["R&D", ""]
    with pytest.raises(InputError, match="a second set of segments"):
        column(save(tmp_path / "f", f"<mteval>{one * 2}</mteval>"), format="xml")


@pytest.mark.parametrize(("year", "segments"), [(2016, 1159), (2017, 1455)])
def test_iwslts_own_files(shared, year, segments):
    member = f"fr-en/IWSLT17.TED.tst{year}.fr-en.fr.xml"
    texts = column(shared / "checks/iwslt-fr-en.tgz", member=member, format="xml")
    assert len(texts) == segments
    assert all(line and line == line.strip() for line in texts)
