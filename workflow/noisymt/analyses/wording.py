"""Phrases that findings share."""

from noisymt.analyses import Results
from noisymt.study import COPY_SOURCE


def noisy_first(results: Results) -> list[str]:
    """The tests that have been scored and are not blind."""
    return sorted(results.tests, key=lambda test: "noisy" not in results.study.columns(test))


def headline(results: Results) -> list[tuple[str, list[str]]]:
    """The one test that stands for the rest, with its systems, if it has several."""
    rivals = [(test, results.systems_on(test)) for test in noisy_first(results)[:1]]
    rivals = [(t, [s for s in systems if s != COPY_SOURCE]) for t, systems in rivals]
    return [(t, s) for t, s in rivals if len(results.ranking(s, t, "runaway")) > 1]


def extremes(percentages: dict[str, float], style: str) -> str:
    def end(value: float) -> str:
        first, *tied = (system for system, own in percentages.items() if own == value)
        others = [f"{len(tied)} more"] if tied[1:] else tied
        return f"{value:{style}}% ({listed([first, *others])})"

    least, most = min(percentages.values()), max(percentages.values())
    if least == most:
        return f"{most:{style}}% for every system"
    return f"between {end(least)} and {end(most)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
