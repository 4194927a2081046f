import gzip
import io
import tarfile
import zipfile

import pytest

from helpers import column, save
from noisymt.core.errors import InputError
from noisymt.core.lines import MAX_LINE_CHARACTERS, read_in_step, read_lines
from noisymt.corpora.archives import ALWAYS_ALLOWED_BYTES, lines_of


def archive(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
            for name, content in members.items():
                file.writestr(name, content)
    else:
        with tarfile.open(path, "w:gz") as file:
            for name, content in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                file.addfile(entry, io.BytesIO(content))
    return path


@pytest.mark.parametrize("inner", "\r\u2028\u2029\x85\x0b\x0c\x1c")
def test_only_a_line_feed_ends_a_line(tmp_path, inner):
    path = save(tmp_path / "f", f"il neige{inner}toujours\nfin\n")
    assert list(read_lines(path)) == ["il neige toujours", "fin"]


@pytest.mark.parametrize("saved", ["é\r\n\r\nb\r\n", "\ufeffé\n\nb\n", "é\n\nb", "é\n\n\ufeffb\r"])
def test_line_ends_and_byte_order_marks_change_nothing(tmp_path, saved):
    assert list(read_lines(save(tmp_path / "f", saved))) == ["é", "", "b"]


def test_unequal_files_are_named_with_their_counts(tmp_path):
    source, target = save(tmp_path / "a.fr", "x\n" * 1000), save(tmp_path / "a.en", "y\n" * 999)
    with pytest.raises(InputError, match=r"a\.fr has 1,000 lines but .*a\.en has 999 lines"):
        list(read_in_step(source, target))


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
def test_another_encoding_is_refused_at_its_line_unless_declared(tmp_path, encoding):
    path = save(tmp_path / "f.txt", "ok\nok\ndéjà\n".encode(encoding))
    with pytest.raises(InputError, match=r"f\.txt, line 3: this is not utf-8"):
        column(path)
    assert column(path, encoding) == ["ok", "ok", "déjà"]


def test_utf16_can_be_declared(tmp_path):
    assert column(save(tmp_path / "f", "déjà\r\nvu".encode("utf-16")), "utf-16") == ["déjà", "vu"]


def test_line_length_has_a_limit(tmp_path):
    longest = "a" * MAX_LINE_CHARACTERS
    assert column(save(tmp_path / "f", f"\ufeff{longest}\r\n")) == [longest]
    with pytest.raises(InputError, match="line 2: longer than the limit"):
        column(save(tmp_path / "f", f"a\n{longest}a\n"))


def test_tsv_keeps_quotes_and_blank_rows(tmp_path):
    path = save(tmp_path / "f", '1\t"Zut, fit-elle\t"Darn, she went\r\n\r\n2\toui\tyes\t\r\n')
    assert column(path, format="tsv", field=2) == ['"Zut, fit-elle', "", "oui"]
    assert column(path, format="tsv", field=3) == ['"Darn, she went', "", "yes"]


def test_a_tsv_field_of_row_numbers_is_refused(tmp_path):
    path = save(tmp_path / "f.tsv", "1\t12\n2\toui\n")
    assert column(path, format="tsv", field=2) == ["12", "oui"]
    with pytest.raises(InputError, match="field 1 holds only numbers"):
        column(path, format="tsv", field=1)


def test_a_short_tsv_row_is_named(tmp_path):
    with pytest.raises(InputError, match=r"f\.tsv, line 2: field 3 is wanted"):
        column(save(tmp_path / "f.tsv", "1\ta\tb\n2\ta\n"), format="tsv", field=3)


def test_a_tab_inside_a_sentence_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: 3 fields, where the first row has 2"):
        column(save(tmp_path / "f", "oui\tyes\neh\tbien\twell\n"), format="tsv", field=2)


def test_a_row_that_lost_a_field_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: 2 fields, where the first row has 3"):
        column(save(tmp_path / "f", "oui\tyes\tcredit\nno\tcredit\n"), format="tsv", field=2)


def test_a_file_of_lone_carriage_returns_is_not_taken_for_one_line(tmp_path):
    with pytest.raises(InputError, match="lone carriage returns"):
        column(save(tmp_path / "f", "un\rdeux\rtrois"))


def test_sgm_is_not_xml(tmp_path):
    text = '<doc id="1">\n<seg id="1">R&D <3 <<</seg>\n<p>\n<seg id="2"></seg>\n</doc>\n'
    assert column(save(tmp_path / "f", text), format="sgm") == ["R&D <3 <<", ""]


@pytest.mark.parametrize("broken", ["<seg>coupé\n</seg>", "<seg>un</seg><seg>deux</seg>"])
def test_an_sgm_line_that_is_not_one_segment_is_refused(tmp_path, broken):
    with pytest.raises(InputError, match="line 1: expected one whole"):
        column(save(tmp_path / "f", broken), format="sgm")


@pytest.mark.parametrize(("take", "expected"), [("first", "ade"), ("last", "cdf")])
def test_groups(tmp_path, take, expected):
    path = save(tmp_path / "f", "a\nb\nc\nd\ne\nf")
    groups = {"marks": "marks", "closed_by": "END", "take": take}
    save(tmp_path / "m", "x\nx\nEND\nEND\nx\nEND\n")
    assert column(path, groups=groups) == list(expected)
    save(tmp_path / "m", "x\nx\nEND\nEND\nx\nx\n")
    with pytest.raises(InputError, match="last group is never closed"):
        column(path, groups=groups)


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
def test_only_the_named_member_is_read(tmp_path, name):
    (tmp_path / "inner").mkdir()
    members = {"../x": b"no", "__MACOSX/d/._f.txt": b"\xff", "d/f.txt": b"oui\n"}
    path = archive(tmp_path / "inner" / name, members)
    assert list(lines_of(path, "d/f.txt")) == ["oui"]
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    with pytest.raises(InputError, match=r"no member 'd/g\.txt'; did you mean 'd/f\.txt'"):
        list(lines_of(path, "d/g.txt"))


def test_gzip(tmp_path):
    assert list(lines_of(save(tmp_path / "f.gz", gzip.compress(b"a\nb\n")))) == ["a", "b"]


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "a.gz"])
def test_an_archive_that_expands_without_bound_is_refused(tmp_path, name):
    bomb = (b"a" * 1023 + b"\n") * (ALWAYS_ALLOWED_BYTES // 1024 + 1)
    if name == "a.gz":
        path, member = save(tmp_path / name, gzip.compress(bomb)), None
    else:
        path, member = archive(tmp_path / name, {"f": bomb}), "f"
    with pytest.raises(InputError, match="expands past the limit"):
        sum(1 for _ in lines_of(path, member))


@pytest.mark.parametrize(("name", "member"), [("a.zip", "f"), ("a.tgz", "f"), ("a.gz", None)])
def test_a_damaged_archive_is_named(tmp_path, name, member):
    with pytest.raises(InputError, match=f"{name}: the archive is damaged"):
        list(lines_of(save(tmp_path / name, gzip.compress(b"abc\n" * 999)[:20]), member))


def test_a_field_by_its_heading_with_missing_cells_and_moses_tokens(tmp_path):
    path = save(
        tmp_path / "talks.tsv", "\ufeffen\tfr\r\nHi\tC&apos; est l&apos; été .\r\nNo\t_NIL_ .\r\n"
    )
    reading = {"format": "tsv", "missing": ["_NIL_"], "detokenise": "fr"}
    assert column(path, field="fr", **reading) == ["C'est l'été.", ""]
    assert column(path, field="en", **reading) == ["Hi", "No"]
    with pytest.raises(InputError, match=r"talks\.tsv: no column is headed 'de'"):
        column(path, field="de", **reading)
