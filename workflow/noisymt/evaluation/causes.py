"""One cause for each line, so that the lines' shares of a gap add up."""

from noisymt.evaluation.flags import LINE_FLAGS

# A line's cause is the first of these that any of its flags gives, in any of the systems compared.
CAUSES: tuple[str, ...] = (*LINE_FLAGS, "changed-number", "lost-span", "unflagged")


def cause_of(flag: str) -> str:
    return "lost-span" if flag.startswith("lost-") else flag
