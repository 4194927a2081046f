"""A clean output that fails where the noisy one does not makes its system seem robust."""

from collections.abc import Sequence

from noisymt.evaluation.flags import LINE_FLAGS, Flagged
from noisymt.evaluation.test_set import TestSet

FEWEST_LINES, LEAST_SHARE = 3, 0.01
IN_A_ROW = 5


def spoilt_by_clean_failures(
    test_set: TestSet, noisy: Sequence[Flagged], clean: Sequence[Flagged]
) -> dict[str, list[Flagged]]:
    """By run, its failures from the clean source alone, if they are more than chance gives."""
    spoilt = {}
    for run in (run for run in test_set.ranked_runs if run in test_set.clean_outputs):
        of_noisy, of_clean = (
            [f for f in side if f.run == run and f.flag in LINE_FLAGS] for side in (noisy, clean)
        )
        from_noisy, from_clean = ({f.line for f in side} for side in (of_noisy, of_clean))
        lines, the_reverse = from_clean - from_noisy, from_noisy - from_clean
        is_many = len(lines) >= max(FEWEST_LINES, LEAST_SHARE * len(test_set.source))
        # Noise should cause more failures than it cures, though a poor system fails at random.
        is_lopsided = len(lines) - len(the_reverse) >= 2 * len(the_reverse) ** 0.5
        is_a_stretch = any(lines.issuperset(range(line, line + IN_A_ROW)) for line in lines)
        if is_many and (is_lopsided or is_a_stretch):
            spoilt[run] = [failure for failure in of_clean if failure.line in lines]
    return spoilt
