"""JSON Lines, TMX, and the XML of IWSLT's tests."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lxml import etree

from noisymt.errors import InputError, suggest
from noisymt.text import one_line

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")  # TMX's marks for a tool's own codes.
_MALFORMED = "this is not well-formed XML"


def json_field(lines: Iterable[str], field: str, name: str) -> Iterator[str]:
    """`field` is a key, or keys inside each other, between dots. Blank lines are left out."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{name}, line {number}"
        try:
            value = json.loads(line, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            raise InputError(
                f"{place}: this is not JSON; put one whole object on each line."
            ) from None
        for key in [field] if isinstance(value, dict) and field in value else field.split("."):
            keys = value if isinstance(value, dict) else {}
            if key not in keys:
                raise InputError(f"{place}: there is no key '{key}'; {suggest(key, keys)}")
            value = keys[key]
        if not isinstance(value, str | None):
            raise InputError(f"{place}: '{field}' is not text; name a key inside it, as in a.b.")
        yield one_line(value or "", place)


def tmx_language(stream: IO[bytes], language: str, name: str) -> Iterator[str]:
    """A unit without that language gives a blank line. `fr` also finds `fr-CA`."""
    seen: set[str] = set()
    wanted, found = _code(language), False
    for unit in _elements(stream, "tu", name):
        place = f"{name}, line {unit.sourceline}"
        sides = [(_code(v.get(_LANGUAGE) or v.get("lang", "")), v) for v in unit.findall("{*}tuv")]
        seen.update(code for code, _ in sides)
        chosen = [side for code, side in sides if code == wanted]
        chosen = chosen or [side for code, side in sides if code.startswith(f"{wanted}-")]
        if chosen[1:]:
            raise InputError(f"{place}: several texts are in '{language}'; give `field` in full.")
        found |= bool(chosen)
        etree.strip_elements(unit, *_FORMATTING, with_tail=False)
        yield "".join(_text(seg, place) for side in chosen for seg in side.findall("{*}seg"))
    if not found:
        raise InputError(f"{name}: no text is in '{language}'; {suggest(wanted, sorted(seen))}")


def xml_segments(stream: IO[bytes], name: str) -> Iterator[str]:
    first_set = None
    for segment in _elements(stream, "seg", name):
        place = f"{name}, line {segment.sourceline}"
        own_set = next(segment.iterancestors("srcset", "refset", "tstset", "src", "ref"), None)
        first_set = own_set if first_set is None else first_set
        if own_set is not first_set:
            raise InputError(f"{place}: a second set of segments starts; keep one in each file.")
        yield _text(segment, place)


def _elements(stream: IO[bytes], tag: str, name: str) -> Iterator[Any]:
    """No entity that the file declares is expanded, and nothing is fetched."""
    parser = etree.XMLPullParser(tag=f"{{*}}{tag}", resolve_entities=False, no_network=True)
    try:
        while block := stream.read(2**15):
            parser.feed(block)
            # After an undeclared entity, lxml raises nothing, and starts again at the next block.
            for fault in parser.feed_error_log.filter_from_fatals():
                raise InputError(f"{name}, line {fault.line}: {_MALFORMED}: {fault.message}.")
            for _, element in parser.read_events():
                yield element
                _forget_what_precedes(element)
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = "".join(error.msg.splitlines())
        raise InputError(f"{name}: {_MALFORMED}: {cause}.") from None


def _forget_what_precedes(element: Any) -> None:
    """Drops the elements that have been read, so that memory does not grow."""
    for done in (element, *element.iterancestors()):
        while done.getparent() is not None and done.getprevious() is not None:
            del done.getparent()[0]


def _text(element: Any, place: str) -> str:
    for entity in element.iter(etree.Entity):
        raise InputError(f"{place}: {entity.text} is not expanded; write its text in its place.")
    return one_line("".join(element.itertext()).strip(), place)


def _code(language: str) -> str:
    return language.casefold().replace("_", "-")
