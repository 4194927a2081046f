"""JSON Lines, and XML as a stream of elements."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import IO, Any

import regex
from lxml import etree

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import one_line
from noisymt.text.scripts import SPACED

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

MAX_ELEMENT_BYTES, MAX_ELEMENT_MARKUP = 50 * 10**6, 10**6

_MALFORMED = "this is not well-formed XML"
# TMX's and XLIFF's marks for a tool's own codes. One that stands alone, as a line break does,
# parts two words.
_PAIRED_CODES = ("bpt", "ept", "it", "bx", "ex", "sc", "ec")
_LONE_CODES = ("ph", "ut", "x", "br", "cp")
_BETWEEN_WORDS = regex.compile(rf"(?<=[^\s\p{{Ps}}'’\0])\0++(?={SPACED}|[\p{{Ps}}\p{{Pi}}])")


def json_field(lines: Iterable[str], field: str, name: str) -> Iterator[str]:
    """`field` is a key, or keys and places in lists between dots. Blank lines are left out."""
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
            keys = _by_key(value)
            if key not in keys:
                raise InputError(f"{place}: there is no key '{key}'; {suggest(key, keys)}")
            value = keys[key]
        while isinstance(value, list) and len(value) == 1:
            [value] = value
        if not isinstance(value, str | None):
            inner = f"{field}.{next(iter(_by_key(value)), 'KEY')}"
            raise InputError(f"{place}: '{field}' is not text; name what is in it, as in {inner}.")
        yield one_line(value or "", place)


def _by_key(value: object) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(place): item for place, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def root_tag(opener: Opener, name: str) -> str:
    return next((tag_of(root) for root in elements(opener, ["*"], name, "start")), "")


def tag_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def elements(opener: Opener, tags: list[str], name: str, event: str = "end") -> Iterator[Any]:
    """No entity that the file declares is expanded, and nothing is fetched."""
    wanted = [f"{{*}}{tag}" for tag in tags]
    parser = etree.XMLPullParser([event], tag=wanted, resolve_entities=False, no_network=True)
    try:
        with opener() as stream:
            size = markup = 0  # Since the last wanted element. All of that is held in memory.
            while block := stream.read(2**15):
                size, markup = size + len(block), markup + sum(map(block.count, b"<=&"))
                if size > MAX_ELEMENT_BYTES or markup > MAX_ELEMENT_MARKUP:
                    raise InputError(
                        f"{name}: one part of it is past the limit of {MAX_ELEMENT_BYTES // 10**6} "
                        f"MB, or of {MAX_ELEMENT_MARKUP:,} tags and attributes."
                    )
                parser.feed(block)
                # After an undeclared entity, lxml raises nothing, and restarts at the next block.
                if faults := parser.feed_error_log.filter_from_fatals():
                    fault = faults[0]
                    raise InputError(f"{name}, line {fault.line}: {_MALFORMED}: {fault.message}.")
                for _, element in parser.read_events():
                    size = markup = 0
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


def text_of(element: Any, name: str) -> str:
    """An element's text without its formatting codes. A missing element has none."""
    if element is None:
        return ""
    place = f"{name}, line {element.sourceline}"
    if (entity := next(element.iter(etree.Entity), None)) is not None:
        raise InputError(f"{place}: {entity.text} is not expanded; write its text in its place.")
    text = _BETWEEN_WORDS.sub(" ", "".join(_text_parts(element))).replace("\0", "")
    return one_line(" ".join(filter(None, map(str.strip, text.split("\n")))), place)


def _text_parts(element: Any) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if tag_of(child) in _LONE_CODES:
            yield "\0"
        elif _holds_text(child):
            yield from _text_parts(child)
        yield child.tail or ""


def _holds_text(element: Any) -> bool:
    """A comment does not, nor does a formatting code, nor a deletion that Trados has tracked."""
    if not isinstance(element.tag, str):
        return False
    return tag_of(element) not in _PAIRED_CODES and element.get("mtype") != "x-sdl-deleted"
