"""Each line's one cause."""

from noisymt.evaluation.causes import CAUSES, cause_of
from noisymt.evaluation.flags import FLAGS, LINE_FLAGS


def test_every_flag_has_a_cause_and_a_whole_line_comes_before_its_spans():
    assert (*LINE_FLAGS, "changed-number", "lost-span", "unflagged") == CAUSES
    assert {*map(cause_of, FLAGS)} == {*CAUSES[:-1]}
    assert [cause_of("refusal"), cause_of("lost-numbers")] == ["refusal", "lost-span"]
