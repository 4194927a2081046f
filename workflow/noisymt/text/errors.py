"""What a program writes in place of a translation when it fails."""

import re
from http import HTTPStatus

LONGEST = 300  # Characters of a line that are searched.

_STATUSES = "|".join(re.escape(s.phrase) for s in HTTPStatus if s >= 400 and " " in s.phrase)
_ERROR = re.compile(
    rf"^\W*(?:(?-i:nan|NaN|None|null|NULL)|undefined|n/a|todo|failed|error|timeout|{_STATUSES})\W*$"
    r"|^\W*(?:\w+ )?(?:[\w.]*(?:error|exception)|fatal|warning)(?: code)?[\"']? ?[]:>(]"
    rf"|\b[45]\d\d\W+(?:\w+ error\W+)?(?:{_STATUSES}|forbidden|unauthorized)"
    r"|^\W*(?:http\S*|error|status(?: code)?)\W+[45]\d\d\b|^traceback \(|^<(?:!doctype|html)"
    r"|^\[object \w+\]|^<[\w. ]+ at 0x|^#[A-Z/\d]+[!?]$|(?-i:\b[A-Z_]*(?:_ERROR|_FAILED)\b)"
    r"|rate.?limit|quota exceeded|exceeded your current quota|out of memory|an error occurred"
    r"|(?:request|connection|read) (?:timed out|refused|reset|error)|translation (?:failed|error)"
    r"|^(?:error|failed|unable) (?:while |to )?translat",
    re.IGNORECASE,
)


def is_an_error(line: str) -> bool:
    return bool(_ERROR.search(line[:LONGEST]))
