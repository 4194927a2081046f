"""From raw text to the pieces that systems read, and back."""

from noisymt.subwords.pieces import (
    SPACE,
    UNKNOWN,
    WholeWords,
    is_protected,
    is_tag,
    join,
    readable,
    tag_piece,
    tidy,
)
from noisymt.subwords.prepare import Pair, read_prepared
from noisymt.subwords.vocabulary import DICTIONARY, Subwords
