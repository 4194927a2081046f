"""Files that translation tools are known to misread, in the pipeline's readers and the commands."""

import datetime
import json
import unicodedata

import openpyxl
import pytest

import noisymt as library
from helpers import INPUTS, column, lines, noisymt, save
from noisymt.core.errors import InputError, explaining_a_lack_of_memory
from noisymt.corpora.arguments import file_text
from noisymt.corpora.readers import side_by_side, texts_read
from noisymt.experiment.load import load_experiment
from noisymt.systems.jobs import import_translation
from noisymt.text.languages import Languages, chosen_tokeniser

FILES = INPUTS / "files"
OVEN, RAIN = ("Le four est chaud.", "The oven is hot."), ("Il pleut.", "It is raining.")

WMT = """<dataset><collection id="general">
<doc id="a">
<src lang="fr"><p><seg id="1">un</seg><seg id="2">deux</seg><seg id="3">x</seg></p></src>
<ref translator="A"><p><seg id="2">two</seg><seg id="1">one</seg></p></ref>
<ref translator="B"><p><seg id="1">1</seg></p></ref>
<hyp system="ONLINE-1.5"><p><seg id="1">a</seg><seg id="2">b</seg><seg id="3">c</seg></p></hyp>
</doc>
<doc id="b" testsuite="s"><src><seg id="1">y</seg></src>
<ref translator="A"><seg id="1">z</seg></ref>
</doc></collection></dataset>"""

XLIFF = {
    "1.2": """<file target-language="en"><body><group><trans-unit id="1">
        <source>un <g id="1">chat</g><x id="2"/>noir</source>
        <target>a <bpt id="1">&lt;b></bpt>black<ept id="1">&lt;/b></ept> cat</target>
        <alt-trans><source>non</source><target>no</target></alt-trans><note>n</note></trans-unit>
        </group><trans-unit id="2" translate="no"><source>v1</source></trans-unit>
        <trans-unit id="3"><source>seul</source>
        <target state="new">seul</target></trans-unit></body></file>""",
    "1.2 in sentences": """<file><body><trans-unit id="1"><source>un chat noir seul</source>
        <seg-source><g id="1"><mrk mtype="seg" mid="1">un chat noir</mrk></g>
        <mrk mtype="seg" mid="2">seul</mrk></seg-source>
        <target><g id="1"><mrk mtype="seg" mid="1">a black cat</mrk></g><mrk mtype="seg" mid="2"/>
        </target></trans-unit></body></file>""",
    "2.0": """<file><unit id="1"><originalData><data id="d">&lt;br/></data></originalData>
        <segment><source>un <pc id="1">chat</pc><ph id="2" dataRef="d"/>noir</source>
        <target>a <mrk mtype="x-sdl-deleted">red</mrk><mrk id="m">black</mrk> cat</target></segment>
        <ignorable><source> </source></ignorable><segment><source>seul</source></segment>
        </unit></file>""",
}


def rows_of(case):
    experiment = load_experiment(FILES / case / "e.yaml")
    return list(side_by_side(texts_read(experiment.corpora["c"], experiment.sources)))


def scores(*arguments):
    result = noisymt("score", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)[0]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_decomposed_accents_score_as_composed_ones():
    scored = scores("--ref", FILES / "nfc.txt", FILES / "nfd.txt")
    assert (scored["bleu"], scored["chrf"]) == pytest.approx((100, 100))
    assert scored["signatures"]["bleu"].endswith("|unicode:nfc")
    composed = lines(FILES / "nfc.txt")
    assert not all(unicodedata.is_normalized("NFC", line) for line in lines(FILES / "nfd.txt"))
    assert "nfc" not in library.score(composed, composed)["bleu"].signature


@pytest.mark.parametrize(
    ("file", "field", "message"),
    [
        ("stray-quotes.csv", "text", "line 2: a quote here joins 3 lines.*`quotes: false`"),
        ("spreadsheet-quoting.tsv", 3, "line 1: quotes enclose a field.*`quotes: true`"),
        ("formula-errors.csv", "text", r"line 3: .* a formula, and left #NAME\?"),
        ("table-as-lines.csv", None, "to read csv, name the text's field"),
    ],
)
def test_an_ambiguous_table_is_refused(file, field, message):
    with pytest.raises(InputError, match=message):
        column(FILES / file, field=field)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("stray-quotes.csv:text,quotes=false", ['"salut toi', "oui", 'un écran 24"', "bof"]),
        ("spreadsheet-quoting.tsv:3,quotes=true", ["hi, you", 'he says "no"']),
        ("spreadsheet-quoting.tsv:3,quotes=false", ['"hi, you"', '"he says ""no"""']),
        ("space-after-comma.csv:text", ["salut toi", "oui"]),
        ("table-as-lines.csv:field=en", ["hi"]),
        ("table-as-lines.csv:format=lines", ["text,en", "salut,hi"]),
    ],
)
def test_a_table_is_read_as_it_is_said_to_be(argument, expected):
    assert list(file_text(f"{FILES}/{argument}")) == expected


@pytest.mark.parametrize("other", ['il dit "non"', "oui"])
def test_quotes_that_no_spreadsheet_wrote_are_text(tmp_path, other):
    path = save(tmp_path / "f.tsv", f'1\t"Zut"\n2\t{other}\n')
    assert column(path, field=2) == ['"Zut"', other]


def test_a_destroyed_post_can_be_declared_missing(tmp_path):
    path = save(tmp_path / "f.csv", "text\n#NAME?\n#WIN!\n")
    assert column(path, field="text", missing=["#NAME?"]) == ["", "#WIN!"]


@pytest.mark.parametrize(
    ("case", "expected"),
    [("wmt21-xml", [OVEN, RAIN]), ("wmt21-xml-source-only", [OVEN, RAIN]), ("xliff", [OVEN])],
)
def test_a_bilingual_file_gives_each_column_its_side(case, expected):
    assert rows_of(case) == expected


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("sgm-order", "different orders: row 1 is segment 1 of the document 'a' in the first"),
        ("tmx-no-seg", "line 3: a <tuv> has no <seg>"),
        ("tmx-as-xml", "this is TMX; name one of its languages"),
    ],
)
def test_a_file_that_would_be_mispaired_is_refused(case, message):
    with pytest.raises(InputError, match=message):
        rows_of(case)


def test_an_output_in_another_order_is_refused(tmp_path):
    experiment = load_experiment(FILES / "sgm-order/e.yaml")
    readings = tuple(reversed(experiment.corpora["c"].readings()))
    files = [source.path for source in experiment.sources.values()]
    with pytest.raises(InputError, match="different orders"):
        import_translation(readings, experiment.sources, files, tmp_path, tmp_path / "out")
    assert "different orders" in noisymt("score", "--ref", *files).stderr


def test_a_code_for_a_line_break_parts_two_words():
    rows = rows_of("tmx-line-break")
    assert rows[2] == ("Deux lignes.", "Two lines.")
    assert rows[3] == ("Ouvrez le four.", "Open the oven.")
    assert rows[4] == ("Fermez la porte puis attendez.", "Close the door then wait.")


def test_curly_quotes_are_detokenised():
    assert rows_of("detokenise-quotes")[0][1] == "“Look at this!” he said. “It is mine.”"


def test_wmts_xml_by_translator_and_by_system(tmp_path):
    path = save(tmp_path / "t.xml", WMT)
    assert column(path) == column(path, role="reference", field="source") == ["un", "deux"]
    assert column(path, role="reference", field="A") == ["one", "two"]
    assert column(path, role="reference", field="B") == ["1", ""]
    assert column(path, role="output") == list(file_text(f"{path}:ONLINE-1.5")) == ["a", "b"]
    with pytest.raises(InputError, match=r"references by A, B; choose one, as in .*t\.xml:field=A"):
        list(file_text(path, "reference"))
    with pytest.raises(InputError, match=r"did you mean 'ONLINE-1\.5'"):
        column(path, field="ONLINE-1")
    with pytest.raises(InputError, match="source has no segment 0"):
        column(save(path, WMT.replace('"1">a<', '"0">a<')), role="output")


@pytest.mark.parametrize("version", XLIFF)
def test_xliff_as_tools_save_it(tmp_path, version):
    space = f"urn:oasis:names:tc:xliff:document:{version[:3]}"
    path = save(tmp_path / "f.sdlxliff", f'<xliff xmlns="{space}">{XLIFF[version]}</xliff>')
    assert column(path) == ["un chat noir", "seul"]
    assert column(path, role="reference") == column(path, field="target") == ["a black cat", ""]


def test_a_workbook_reads_as_a_clean_table(tmp_path):
    rows = [["My posts"], [], ["id", " Text "], [1, "un_x000D_\ndeux"], [], [2, 42], [3]]
    path = workbook(tmp_path / "f.xlsx", notes=[["read me"]], posts=rows)
    assert column(path, field="text") == ["un  deux", "42", ""]
    assert column(path, field=1, sheet="notes") == ["read me"]
    with pytest.raises(InputError, match="the sheets notes, posts each have that column"):
        column(path, field=1)
    with pytest.raises(InputError, match="the column '9' holds no text"):
        column(path, field=9, sheet="posts")
    with pytest.raises(InputError, match="is no workbook"):
        column(save(path, "text\n"), field="text")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (datetime.date(2020, 2, 1), "turned this text into the value 2020-02-01"),
        (0.5, "turned this text into the value 0.5"),
        ("=) cool", "a formula with no saved value"),
        ("#NAME?", "took this text for a formula"),
    ],
)
def test_a_cell_that_a_spreadsheet_destroyed_is_refused(tmp_path, cell, message):
    path = workbook(tmp_path / "f.xlsx", posts=[["text"], ["oui"], [cell]])
    with pytest.raises(InputError, match=f"sheet 'posts', row 3: .*{message}"):
        column(path, field="text")


@pytest.mark.parametrize("ending", ["sgm", "en"])
def test_a_command_scores_the_text_and_not_its_tags(ending):
    scored = scores("--ref", FILES / f"score/ref.{ending}", FILES / f"score/hyp.{ending}")
    assert scored["bleu"] == pytest.approx(76.21, abs=0.005)


def test_masking_hides_no_wrong_word():
    output, reference = (lines(FILES / f"score/mask.{end}") for end in ("hyp", "ref"))
    plain = ["Look at and by right now", "See {} red oven in the shop today"]
    expected = library.score(*([line.format(w) for line in plain] for w in ("WRONG", "the")))
    assert library.score(output, reference)["bleu-masked"].value == expected["bleu"].value < 100


def test_an_empty_line_in_a_second_reference_is_left_out():
    outputs, first = ["a b c d", "e f g h i"], ["a b c d x x x x x x", "e f g h i"]
    alone = library.score(outputs, first, language=None)["bleu"].value
    assert library.score(outputs, first, ["", "e f g h i"])["bleu"].value == alone < 60


@pytest.mark.parametrize(
    ("tokeniser", "languages"),
    [
        ("char", "Thai,th,Lao,Khmer,km,Burmese,mya,Tibetan,tha_Thai,informal Thai,dz"),
        ("zh", "zh,zho,zh_CN,zh-tw,cmn_Hans,yue,cn"),
        ("zh", "Mandarin,Cantonese,Simplified Chinese,Chinese (Traditional),汉语"),
        ("ja-mecab", "ja,jp,ja-jp,jpn_Jpan,Japanese,日本語"),
        ("ko-mecab", "ko,ko-KR,Korean,한국어"),
        ("13a", ",no,la,pt-br,fr-ca,en-DE,Serbo-Croatian,français,Kanuri,my own"),
    ],
)
def test_a_language_chooses_its_tokeniser(tokeniser, languages):
    for language in languages.split(","):
        assert chosen_tokeniser(language, None) == tokeniser, language
        assert Languages(source="a", target=language).target_tokeniser == tokeniser


@pytest.mark.parametrize(
    "pair",
    [
        "zho-eng",
        "zh_en",
        "en-zh",
        "ZH-EN",
        "en-de",
        "en-cs",
        "en.zh",
        "zh-CN-en",
        "Chinese to English",
    ],
)
def test_a_pair_of_languages_is_refused(pair):
    with pytest.raises(InputError, match="is a pair of languages"):
        chosen_tokeniser(pair, None)


def test_a_country_is_not_taken_for_a_language():
    with pytest.raises(InputError, match="'kr' is the code of Kanuri; for Korean, write 'ko'"):
        chosen_tokeniser("kr", None)


def test_advice_on_an_encoding_fits_a_command(tmp_path):
    path = save(tmp_path / "out.txt", "déjà vu\n".encode("utf-16"))
    refused = noisymt("score", "--ref", path, path).stderr
    assert refused.endswith(f" or {path}:encoding=utf-16.\n") and "experiment" not in refused
    assert list(file_text(f"{path}:encoding=utf-16")) == ["déjà vu"]


def test_a_lack_of_memory_gets_one_sentence():
    with pytest.raises(InputError, match="not enough memory"), explaining_a_lack_of_memory():
        bytearray(2**60)
    with pytest.raises(RuntimeError, match="other"), explaining_a_lack_of_memory():
        raise RuntimeError("other")


def test_a_row_with_a_stray_tab_can_be_read_as_blank_and_never_as_shifted_text(tmp_path):
    table = save(tmp_path / "t.tsv", "1\tun\tone\n2\tde\tux\ttwo\n3\ttrois\n4\tquatre\tfour\n")
    with pytest.raises(InputError, match="line 2: 4 fields"):
        column(table, field=3)
    assert column(table, field=2, uneven="blank") == ["un", "", "", "quatre"]
    assert column(table, field=3, uneven="blank") == ["one", "", "", "four"]
