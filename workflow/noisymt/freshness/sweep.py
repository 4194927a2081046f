"""Clearing a results folder of all that is not current, and telling the user."""

from collections.abc import Iterator
from contextlib import suppress

from noisymt.freshness import upgrade
from noisymt.freshness.audit import Audit
from noisymt.freshness.recipes import Recipes
from noisymt.freshness.records import SNAKEMAKES_MARK, all_records
from noisymt.freshness.removal import Removal, delete, is_there, prune
from noisymt.freshness.run import Run
from noisymt.layout import MODEL

UNNAMED = ("work", "logs", "benchmarks")  # Too many to list, and of no interest.


class Sweep:
    """Works out what must go. Only `carry_out` changes the folder.

    A run's first sweep also takes the report of an earlier run's failure.
    """

    def __init__(self, run: Run, recipes: Recipes, is_first: bool) -> None:
        self.layout = layout = run.layout
        records = all_records(layout.root)
        self.is_upgrade = upgrade.is_needed(layout)
        self.adopted = upgrade.adopt(run, recipes, records) if self.is_upgrade else {}
        self.audit = audit = Audit(recipes, run.checksums, records | self.adopted)
        self.removal = removal = Removal(layout, run.checksums, audit.records)
        for output in audit.outdated:
            removal.add(output, audit.kept.get(output))
            removal.deleted += [] if recipes.job_of(output) else [layout.seen(output)]
        # An adopted system's data is made again, and so checked against what it was trained on.
        unchecked = {file for file in self.adopted if not layout.is_trained(file)} & audit.current
        removal.deleted += [layout.root / n for file in unchecked for n in audit.kept[file].files]
        removal.deleted += [file / SNAKEMAKES_MARK for file in unchecked]
        removal.deleted += [layout.partial.page, layout.partial.scores] * is_first
        strays = upgrade.leftovers(layout, audit.records) if self.is_upgrade else []
        self.unrecorded = sorted({*audit.unrecorded, *strays})
        removal.moved += self.unrecorded
        removal.models += sorted({f.parent for f in self.unrecorded if f.parent.name == MODEL})
        self.current = audit.current - unchecked
        going = {file for file in [*removal.deleted, *removal.moved] if is_there(file)}
        self.outputs = {
            output
            for output in [*audit.outdated, *unchecked]
            if any(
                layout.root / n in going for record in audit.records[output] for n in record.files
            )
        }.union(own for file in self.unrecorded for own in (file, file.parent)) - self.current

    def carry_out(self) -> None:
        for [record] in self.adopted.values():
            record.save(self.layout.root)
        self.removal.carry_out()
        delete([self.layout.root / upgrade.ORIGIN])
        prune([*self.removal.deleted, *self.removal.moved], self.layout.root)
        with suppress(OSError):
            self.layout.aside.rmdir()  # If all has come back.

    def account(self, is_dry: bool) -> Iterator[str]:
        """Lines for the user. A dry run names each result that would go."""
        aside, audit, name = self.removal.aside, self.audit, self.layout.name
        verb = "would be" if is_dry else "is"
        if self.is_upgrade:
            kept = sum(file.name == MODEL for file in self.current)
            yield f"{self.layout.root} is from an earlier release. Trained systems kept: {kept}."
        for model in self.removal.models:
            to = aside / name(model.parent)
            yield f"{model.parent} {verb} moved to {to}, because {audit.cause(model)}."
        if self.removal.models:
            yield "A system that is moved aside comes back if its settings and data do."
        for file in self.removal.edited:
            yield f"{file} {verb} moved to {aside / name(file)}, because it has been edited."
        if self.unrecorded:
            count = len(self.unrecorded)
            files = str(self.unrecorded[0]) + f", with {count - 1:,} more files," * (count > 1)
            yield f"{files} {verb} moved to {aside}, because no record says how it was made."
        removed = [f for f in sorted(self.outputs) if f in audit.outdated and f.name != MODEL]
        if is_dry:
            named = [file for file in removed if name(file).split("/")[0] not in UNNAMED]
            yield from (f"{file} would be removed, because {audit.cause(file)}." for file in named)
        if removed:
            total = f"Outdated or undeclared results in {self.layout.root}: {len(removed):,}."
            yield f"{total} They {'would be' if is_dry else 'are'} removed."
