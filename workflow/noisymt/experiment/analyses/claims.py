"""Whether each declared claim holds, and what that rests on."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from noisymt.core.settings import Mention, Name, Names, Settings, SystemName
from noisymt.corpora.test_sets import whole_test
from noisymt.experiment.analyses import Analysis, Cell, Contest, Results, View
from noisymt.experiment.analyses.cost import curve_files, still_improving
from noisymt.experiment.analyses.tables import Marks
from noisymt.metrics import LEVEL, metric_names, metrics
from noisymt.report import NONE, Bold, Section, Table, render
from noisymt.report.page import Finding
from noisymt.report.table import anchor_of
from noisymt.report.wording import listed

HOLDS, REVERSED, UNDECIDED = "holds", "reversed", "undecided"
RULE = (
    "A claim holds if every one of its comparisons is significant in its direction, and is "
    "reversed if every one is significant in the other. Otherwise it is undecided. The p-values "
    "are from approximate randomisation, Holm-corrected within each test and metric."
)
_VERDICTS = {
    HOLDS: ("holds", "hold"),
    REVERSED: ("is reversed", "are reversed"),
    UNDECIDED: ("is undecided", "are undecided"),
}


class Claim(Settings):
    says: str
    """The claim, in words."""
    metric: Annotated[str, metric_names()] = "bleu"
    """The metric that is compared."""
    tests: Annotated[list[str], Names("test or subset")] = Field(min_length=1)
    """The claim must hold on each of these tests or subsets."""
    above: dict[SystemName, Annotated[list[SystemName], Field(min_length=1)]] = Field(min_length=1)
    """Each system is said to be higher than those in its list."""

    def comparisons(self) -> list[tuple[str, str, str]]:
        """Each test, with a system that is said to be higher on it and one said to be lower."""
        pairs = [(higher, lower) for higher, others in self.above.items() for lower in others]
        return [(test, *pair) for test in self.tests for pair in pairs]

    def systems(self) -> list[str]:
        return list(dict.fromkeys(name for _, *pair in self.comparisons() for name in pair))

    def mentions(self, key: str = "") -> Iterator[Mention]:
        yield from ((f"{key}.above", "system", name) for name in self.systems())
        yield from super().mentions(key)

    def cells(self) -> set[Cell]:
        return {(system, whole_test(test)) for system in self.systems() for test in self.tests}


class Judgement(NamedTuple):
    says: str
    verdict: str
    evidence: list[str]
    cautions: list[str]


class Claims(Analysis):
    name, section = "claims", Section(10, "claims", "Claims")

    claims: dict[Name, Claim]

    def within(self, view: View) -> dict[str, Claim]:
        """The claims that a view's systems and tests can settle."""
        possible = set(view.possible_cells)
        return {name: claim for name, claim in self.claims.items() if claim.cells() <= possible}

    def applies(self, view: View) -> bool:
        return bool(self.within(view))

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        for name, claim in self.claims.items():
            for _, higher, lower in claim.comparisons():
                if higher == lower:
                    yield f"claims.{name}.above: '{higher}' is compared with itself."
            for system, test in sorted(claim.cells()):
                if metrics()[claim.metric].needs_references and not view.study.references(test):
                    yield f"claims.{name}.tests: '{test}' has no `target` column to score against."
                if not view.study.system(system).translates(test):
                    yield f"claims.{name}: systems.{system}.files has no translation of '{test}'."

    def cells(self, view: View) -> set[Cell]:
        return set[Cell]().union(*(claim.cells() for claim in self.within(view).values()))

    def contests(self, view: View) -> Iterator[Contest]:
        for claim in self.within(view).values():
            for test, higher, lower in claim.comparisons():
                yield Contest(test, claim.metric, [higher, lower], anchor=higher)

    def reads(self, view: View) -> list[Path]:
        return [*super().reads(view), *curve_files(view)]

    def judgements(self, results: Results) -> dict[str, Judgement]:
        return {name: judge(claim, results) for name, claim in self.within(results.view).items()}

    def table(self, results: Results) -> Table:
        header = ["claim", "verdict", "what it says, and the evidence"]
        table = Table("Do the claims hold?", header, [], 3, wraps=True, notes=[RULE])
        for name, (says, verdict, evidence, cautions) in self.judgements(results).items():
            table.rows.append([name, Bold(verdict), " ".join([says, *evidence, *cautions])])
        return table

    def html(self, results: Results) -> str:
        """The claims' own table is shown only if a claim has no other."""
        view = results.view
        homes = [_table_of(claim, view) or self.name for claim in self.within(view).values()]
        claims = zip(self.judgements(results).values(), map(anchor_of, homes), strict=True)
        table = self.finished_table(results) if self.name in homes else None
        return render("claims.html", claims=claims, rule=RULE, table=table)

    def findings(self, results: Results) -> Iterator[str]:
        found = Counter(judgement.verdict for judgement in self.judgements(results).values())
        if counts := [f"{n} {forms[n > 1]}" for v, forms in _VERDICTS.items() if (n := found[v])]:
            yield Finding.of(f"Of the declared claims, {listed(counts)}.", self.section.anchor)


def _table_of(claim: Claim, view: View) -> str | None:
    """The first declared table that has every score that the claim compares."""
    wanted = {(system, test, claim.metric) for system in claim.systems() for test in claim.tests}
    for name, table in view.declared.items():
        if wanted <= {(s, c.test, c.metric) for c in table.contests(view) for s in c.systems}:
            return name
    return None


def judge(claim: Claim, results: Results) -> Judgement:
    outcomes, evidence = set(), []
    label, style = metrics()[claim.metric].label, metrics()[claim.metric].style
    for test, higher, lower in claim.comparisons():
        if (p := results.p_holm(test, claim.metric, higher, lower)) is None:
            absent = (results.entry(system, test, claim.metric) for system in (higher, lower))
            reason = next((entry for entry in absent if isinstance(entry, str)), results.missing)
            if reason != NONE:
                return Judgement(claim.says, reason, [], [])
            outcomes.add(UNDECIDED)
            evidence.append(f"{label} on {test} cannot compare {higher} with {lower}.")
            continue
        mean = results.ranking([higher, lower], test, claim.metric)
        outcomes.add(UNDECIDED if p >= LEVEL else HOLDS if mean[higher] > mean[lower] else REVERSED)
        evidence.append(
            f"{label} on {test}: {higher} {mean[higher]:{style}}, "
            f"{lower} {mean[lower]:{style}} ({_stated(p)})."
        )
    verdict = outcomes.pop() if len(outcomes) == 1 else UNDECIDED
    return Judgement(claim.says, verdict, evidence, _cautions(claim, results))


def _stated(p: float) -> str:
    """Rounding must not make a significant value look as if it were not."""
    return f"p < {LEVEL}" if p < LEVEL <= float(f"{p:.2g}") else f"p = {p:.2g}"


def _cautions(claim: Claim, results: Results) -> list[str]:
    study, cautions = results.study, []
    if improving := [system for system in claim.systems() if still_improving(results, system)]:
        cautions.append(f"Rests on models that were still improving: {', '.join(improving)}.")
    trained = [system for system in claim.systems() if system in study.systems]
    corpora = [*claim.tests, *(name for system in trained for name in study.seen_by(system))]
    if synthetic := sorted(set(filter(study.is_synthetic, corpora))):
        cautions.append(f"Rests on synthetic text: {', '.join(synthetic)}.")
    marks = Marks(results)
    if seen := [s for s in trained if any(marks.of(s, test) for test in claim.tests)]:
        cautions.append(f"Some of the test may have been in training or tuning: {', '.join(seen)}.")
    return cautions
