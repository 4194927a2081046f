"""The claims that an experiment declares, and how a report shows their verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from noisymt.core.settings import Name
from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.results import needs_clean_source
from noisymt.evaluation.significance import LEVEL, TestFamily
from noisymt.experiment.analyses import Analysis, Cell, ExperimentResults, View
from noisymt.experiment.analyses.metric_names import name_errors, system_lacks, test_lacks
from noisymt.experiment.analyses.resources import curve_files
from noisymt.experiment.analyses.verdicts import RULE, VERBS, Claim, Judgement, judge
from noisymt.report import Bold, Section, Table, render
from noisymt.report.page import Finding, Importance
from noisymt.report.table import anchor_of
from noisymt.report.wording import listed


class Claims(Analysis):
    name, section = "claims", Section(10, "claims", "Claims")
    importance = Importance.CLAIMS

    claims: dict[Name, Claim]

    def within(self, view: View) -> dict[str, Claim]:
        """The claims that a view's systems and tests can settle."""
        possible = set(view.possible_cells)
        return {name: claim for name, claim in self.claims.items() if claim.cells() <= possible}

    def applies(self, view: View) -> bool:
        return bool(self.within(view))

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        for name, claim in self.claims.items():
            yield from name_errors(f"claims.{name}.metric", claim.metric, view.study)
            for higher, lower in claim.pairs():
                if higher == lower:
                    yield f"claims.{name}.above: '{higher}' is compared with itself."
            for system, test in sorted(claim.cells()):
                if reason := test_lacks(view.study, test, claim.metric):
                    yield f"claims.{name}.tests: {reason}"
                if reason := system_lacks(view.study, system, test, claim.metric):
                    yield f"claims.{name}: {reason}"

    def cells(self, view: View) -> set[Cell]:
        return set[Cell]().union(*(claim.cells() for claim in self.within(view).values()))

    def families(self, view: View) -> Iterator[TestFamily]:
        for name, claim in self.within(view).items():
            for test in dict.fromkeys(claim.tests):
                yield TestFamily(f"claims.{name}", test, claim.metric, claim.pairs())

    def reads(self, view: View) -> list[Path]:
        return [*super().reads(view), *curve_files(view)]

    def judgements(self, results: ExperimentResults) -> dict[str, Judgement]:
        claims = self.within(results.view).items()
        return {name: judge(claim, f"claims.{name}", results) for name, claim in claims}

    def table(self, results: ExperimentResults) -> Table:
        header = ["claim", "verdict", "what it says, and the evidence"]
        table = Table("Do the claims hold?", header, [], 3, wraps=True, notes=[RULE])
        for name, (says, verdict, remarks, evidence) in self.judgements(results).items():
            sentence = f"{says}." if says[-1:].isalnum() else says
            table.rows.append([name, Bold(verdict), " ".join([sentence, *evidence, *remarks])])
        return table

    def html(self, results: ExperimentResults) -> str:
        """The claims' own table is shown only if a claim has no other."""
        view = results.view
        homes = [_table_of(claim, view) or self.name for claim in self.within(view).values()]
        claims = zip(self.judgements(results).values(), map(anchor_of, homes), strict=True)
        table, is_shown = self.finished_table(results), self.name in homes
        return render("claims.html", claims=claims, rule=RULE, table=table, is_shown=is_shown)

    def method(self, view: View) -> Iterator[str]:
        claims = self.within(view)
        for name, claim in claims.items():
            pairs = len(claim.pairs())
            margin = f", with a margin of {claim.margin:g}" if claim.margin else ""
            yield (
                f"The claim {name} compares {pairs} {'pairs' if pairs > 1 else 'pair'} of systems "
                f"by {metric_named(claim.metric).label} on {listed(claim.tests)}{margin}."
            )
        if claims:
            yield (
                "Each comparison of a claim gets the same two-sided test as any other pair. It "
                f"holds, or is reversed, if its corrected p-value is under {LEVEL}."
            )
        if any(claim.margin for claim in claims.values()):
            yield "It finds no difference instead if all its 95% interval lies within the margin."

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        names = defaultdict(list)
        for name, judgement in self.judgements(results).items():
            names[judgement.verdict].append(name)
        parts = [
            f"{listed(names[verdict], 3)} {many if len(names[verdict]) > 1 else one}"
            for verdict, (one, many) in VERBS.items()
            if names[verdict]
        ]
        if parts:
            text = f"Of the declared claims, {'; '.join(parts)}."
            if estimated := self._estimated(results.view):
                text += f" The clean source behind {listed(estimated, 3)} is an estimate."
            yield Finding.of(text, self.section.anchor)

    def _estimated(self, view: View) -> list[str]:
        return [
            name
            for name, claim in self.within(view).items()
            if needs_clean_source(claim.metric) and any(map(view.study.estimators, claim.tests))
        ]


def _table_of(claim: Claim, view: View) -> str | None:
    """The first declared table that has every score that the claim compares."""
    wanted = {(system, test, claim.metric) for system in claim.systems() for test in claim.tests}
    tables = view.declared.items()
    return next((name for name, table in tables if wanted <= table.shown_scores(view)), None)
