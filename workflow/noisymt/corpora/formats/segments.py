"""Files of segments: WMT's SGML and XML, IWSLT's XML, TMX and XLIFF."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from noisymt.core.errors import InputError, suggest
from noisymt.corpora.formats.structured import Opener, elements, root_tag, tag_of, text_of

Role = Literal["source", "reference", "output", "documents"]

WITH_SIDES = ("dataset", "xliff", "tmx")  # The roots of XML files that hold several languages.

# WMT's older files only look like XML: they hold bare `<` and `&`.
_SEGMENT = re.compile(r"\s*<seg\b([^>]*)>(.*)</seg>\s*", re.IGNORECASE)
_DOCUMENT = re.compile(r"""\s*<doc\b[^>]*\bdocid=["']?([^"'>]*)""", re.IGNORECASE)
_ID = re.compile(r"""\bid=["']?([^"'\s>]*)""", re.IGNORECASE)
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PHRASE_CODES = re.compile(r"\{\w{1,2}>|<\w{1,2}\}|\{\d+\}")  # Phrase's files have them as text.
_WMT_ROLES: dict[str, Role] = {"src": "source", "ref": "reference", "hyp": "output"}


class Segment(NamedTuple):
    text: str
    document: str = ""
    number: str = ""

    @property
    def place(self) -> str:
        return f"segment {self.number} of the document '{self.document}'"


class _Side(NamedTuple):
    """One of the texts in WMT's XML. If it names no translator or system, its role stands in."""

    role: Role
    author: str


def sgm_segments(lines: Iterable[str], name: str) -> Iterator[Segment]:
    document = ""
    for number, line in enumerate(lines, 1):
        if (segment := _SEGMENT.fullmatch(line)) and "</seg>" not in segment[2]:
            yield Segment(segment[2], document, "".join(_ID.findall(segment[1])))
        elif "<seg" in line.lower():
            raise InputError(f"{name}, line {number}: expected one whole <seg>...</seg> here.")
        elif opening := _DOCUMENT.match(line):
            document = opening[1]


def xml_segments(opener: Opener, role: Role, field: str | None, name: str) -> Iterator[Segment]:
    match root_tag(opener, name), field:
        case "tmx", None:
            raise InputError(f"{name}: this is TMX; name one of its languages, as in `field: en`.")
        case "tmx", str(language):
            return _tmx(opener, _code(language), name)
        case "xliff", None | "source" | "target":
            return _xliff(opener, field or ("source" if role == "source" else "target"), name)
        case "xliff", _:
            raise InputError(f"{name}: in XLIFF, give `field: source` or `field: target`.")
        case "dataset", _:
            return _wmt(opener, role, field, name)
        case root, str():
            raise InputError(
                f"{name}: <{root}> is not TMX, XLIFF or WMT's XML, so it has no field."
            )
    return _one_set(opener, name)


def _one_set(opener: Opener, name: str) -> Iterator[Segment]:
    first_set = None
    for segment in elements(opener, ["seg"], name):
        this_set = next(segment.iterancestors("srcset", "refset", "tstset", "src", "ref"), None)
        first_set = this_set if first_set is None else first_set
        if this_set is not first_set:
            place = f"{name}, line {segment.sourceline}"
            raise InputError(f"{place}: a second set of segments starts; keep one in each file.")
        document = "".join(doc.get("docid", "") for doc in segment.iterancestors("doc"))
        yield Segment(text_of(segment, name), document, segment.get("id", ""))


def _tmx(opener: Opener, language: str, name: str) -> Iterator[Segment]:
    """A unit without that language gives a blank line. `fr` also finds `fr-CA`."""
    seen: set[str] = set()
    has_text = False
    for unit in elements(opener, ["tu"], name):
        place = f"{name}, line {unit.sourceline}"
        sides = [(_code(v.get(_LANGUAGE) or v.get("lang", "")), v) for v in unit.findall("{*}tuv")]
        seen.update(code for code, _ in sides)
        chosen = [side for code, side in sides if code == language]
        chosen = chosen or [side for code, side in sides if code.startswith(f"{language}-")]
        if len(chosen) > 1:
            raise InputError(f"{place}: several texts are in '{language}'; give `field` in full.")
        if any(side.find("{*}seg") is None for side in chosen):
            raise InputError(f"{place}: a <tuv> has no <seg>, which TMX needs; export it again.")
        has_text |= bool(chosen)
        yield Segment("".join(text_of(s, name) for side in chosen for s in side.findall("{*}seg")))
    if not has_text:
        raise InputError(f"{name}: no text is in '{language}'; {suggest(language, sorted(seen))}")


def _code(language: str) -> str:
    return language.casefold().replace("_", "-")


def _xliff(opener: Opener, side: str, name: str) -> Iterator[Segment]:
    """A segment with no target gives a blank line. A unit with translate=no gives none."""
    languages: set[str] = set()
    has_text = False
    for unit in elements(opener, ["trans-unit", "unit"], name):
        outer = [unit, *unit.iterancestors()]
        if next(filter(None, (each.get("translate") for each in outer)), "") == "no":
            continue
        languages.update(_code(code) for each in outer if (code := each.get("target-language")))
        if len(languages) > 1:
            place = f"{name}, line {unit.sourceline}"
            raise InputError(f"{place}: a second target language starts; keep one in each file.")
        document = "".join(each.get("original", "") for each in outer)
        for source, target in _xliff_pairs(unit):
            text = text_of(source if side == "source" else target, name)
            if side == "target" and text == text_of(source, name) and _is_untranslated(target):
                text = ""
            if ".mxliff" in name.lower():
                text = _PHRASE_CODES.sub("", text)
            has_text |= bool(text)
            yield Segment(text, document, unit.get("id", ""))
    if not has_text:
        raise InputError(f"{name}: no unit has a <{side}> with text.")


def _is_untranslated(target: Any) -> bool:
    """Tools fill a target that has not been translated with a copy of its source."""
    outer = [] if target is None else [target, *target.iterancestors()]
    return any(each.get("state") in ("new", "needs-translation", "initial") for each in outer)


def _xliff_pairs(unit: Any) -> list[tuple[Any, Any]]:
    """Version 2 has <segment>s. In version 1, a tool may mark the sentences on both sides."""
    marked = "//{*}mrk[@mtype='seg']"
    targets = {mark.get("mid"): mark for mark in unit.iterfind("{*}target" + marked)}
    is_translated_whole = not targets and unit.find("{*}target") is not None
    if (marks := unit.findall("{*}seg-source" + marked)) and not is_translated_whole:
        return [(mark, targets.get(mark.get("mid"))) for mark in marks]
    parts = unit.findall("{*}segment") if tag_of(unit) == "unit" else [unit]
    return [(part.find("{*}source"), part.find("{*}target")) for part in parts]


def _wmt(opener: Opener, role: Role, field: str | None, name: str) -> Iterator[Segment]:
    """As in sacreBLEU, a file with references loses its test suites and untranslated rows."""
    present = {key: None for doc in elements(opener, ["doc"], name) for key in _wmt_sets(doc, name)}
    wanted = _wmt_choice(list(present), role, field, name)
    has_references = any(key.role == "reference" for key in present)
    for doc in elements(opener, ["doc"], name):
        sets = _wmt_sets(doc, name)
        references = [segments for key, segments in sets.items() if key.role == "reference"]
        numbers = sets.get(_Side("source", "source")) or sets.get(wanted, {})
        if strays := sets.get(wanted, {}).keys() - numbers:
            stray = min(strays)
            place = f"{name}, line {sets[wanted][stray].sourceline}"
            raise InputError(f"{place}: the document's source has no segment {stray}.")
        for number in numbers:
            is_translated = any(text_of(segments.get(number), name) for segments in references)
            if not has_references or (is_translated and "testsuite" not in doc.attrib):
                text = text_of(sets.get(wanted, {}).get(number), name)
                yield Segment(text, doc.get("id", ""), number)


def _wmt_sets(doc: Any, name: str) -> dict[_Side, dict[str, Any]]:
    """A document's segments by their ids, for each role and author."""
    sets: dict[_Side, dict[str, Any]] = {}
    for part in doc.iterchildren(*_WMT_ROLES):
        role = _WMT_ROLES[part.tag]
        key = _Side(role, part.get("translator") or part.get("system") or role)
        segments = {seg.get("id", str(at)): seg for at, seg in enumerate(part.iter("seg"), 1)}
        if key in sets or len(segments) < len(part.findall(".//seg")):
            place = f"{name}, line {part.sourceline}"
            raise InputError(f"{place}: the document has a segment of '{key.author}' twice.")
        sets[key] = segments
    return sets


def _wmt_choice(present: list[_Side], role: Role, field: str | None, name: str) -> _Side:
    named = [key for key in present if key.author == field]
    candidates = [key for key in (named if field else present) if key.role == role] or named
    if len(candidates) == 1:
        return candidates[0]
    authors = [key.author for key in candidates or present]
    if field:
        raise InputError(f"{name}: it has no text by '{field}'; {suggest(field, authors)}")
    if not candidates:
        raise InputError(f"{name}: it holds no {role}.")
    advice = f"choose one, as in `field: {authors[0]}`"
    raise InputError(f"{name}: it holds {role}s by {', '.join(authors)}; {advice}.")
