"""Phrases that findings share."""


def listed(names: list[str], most: int = 100) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
