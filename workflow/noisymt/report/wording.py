"""Phrases that findings share."""


def listed(names: list[str], most: int = 100) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def capitalised(text: str) -> str:
    """A name such as chrF keeps its spelling."""
    rest_of_word = text.partition(" ")[0][1:]
    return text if any(map(str.isupper, rest_of_word)) else text[:1].upper() + text[1:]
