"""Clearing a results folder of all that is not current, and telling the user."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from noisymt.core.layout import MODEL
from noisymt.pipeline.freshness import upgrade
from noisymt.pipeline.freshness.audit import Audit
from noisymt.pipeline.freshness.inputs import inputs_among
from noisymt.pipeline.freshness.names import SNAKEMAKES_MARK
from noisymt.pipeline.freshness.recipes import Recipes
from noisymt.pipeline.freshness.records import all_records
from noisymt.pipeline.freshness.removal import Removal, delete, prune
from noisymt.pipeline.freshness.run import Run


class Sweep:
    """Works out what must go. Only `carry_out` changes the folder.

    A run's first sweep also takes the report of an earlier run's failure.
    """

    def __init__(self, run: Run, recipes: Recipes, is_first: bool) -> None:
        self.layout = layout = run.layout
        records = all_records(layout.root)
        self.is_upgrade = upgrade.is_needed(layout, records)
        self.adopted = upgrade.adopt(run, recipes, records) if self.is_upgrade else {}
        self.audit = audit = Audit(recipes, run.checksums, records | self.adopted)
        self.removal = removal = Removal(layout, run.checksums, audit.records)
        for output in audit.outdated:
            removal.add(output, audit.kept.get(output))
            if not recipes.job_of(output):
                removal.deleted.append(layout.seen(output))
        self.superseded = [file for file in audit.superseded if file.exists()]
        removal.moved += self.superseded
        if is_first:
            removal.deleted += [layout.partial.page, layout.partial.scores]

        # An adopted system's data is made again, and so checked against what it was trained on.
        unchecked = {file for file in self.adopted if not layout.is_trained(file)} & audit.current
        removal.deleted += [layout.root / n for file in unchecked for n in audit.kept[file].files]
        removal.deleted += [file / SNAKEMAKES_MARK for file in unchecked]

        unrecorded = {file for files in audit.unrecorded.values() for file in files}
        if self.is_upgrade:
            unrecorded.update(upgrade.leftovers(layout, audit.records))
        removal.moved += unrecorded
        removal.models += sorted(
            {f.parent for f in unrecorded if f.parent.name == MODEL} - audit.current
        )

        going = [*removal.deleted, *removal.moved]
        removal.staying = inputs_among(run.plan, going, layout.root)
        removal.edited = [file for file in removal.edited if file not in removal.staying]

        self.current = audit.current - unchecked
        outdated = [file for file in audit.outdated if file not in self.current]
        self.outdated = [
            f for f in outdated if not all(r.is_absent(layout.root) for r in audit.records[f])
        ]
        # Every output of a job that this sweep takes away.
        self.outputs = {*self.outdated, *unchecked, *audit.unrecorded}

    def carry_out(self) -> None:
        for [record] in self.adopted.values():
            record.save(self.layout.root)
        self.removal.carry_out()
        delete([self.layout.root / upgrade.ORIGIN])
        prune([*self.removal.deleted, *self.removal.moved], self.layout.root)
        with suppress(OSError):
            self.layout.aside.rmdir()  # Only if it is empty.

    def account(self, is_dry: bool) -> Iterator[str]:
        """Lines for the user. A dry run names each result that would go."""
        root, name, audit, removal = self.layout.root, self.layout.name, self.audit, self.removal
        verb = "would be" if is_dry else "is"

        def moved(path: Path, cause: str) -> str:
            return f"{path} {verb} moved to {removal.aside / name(path)}, because {cause}."

        if self.is_upgrade:
            kept = sum(file.name == MODEL for file in self.current)
            yield f"{root} is from an earlier release. Trained systems that are kept: {kept}."
            yield f"All else that the release wrote {verb} moved to {removal.aside}."
        yield from (moved(model.parent, audit.cause(model)) for model in removal.models)
        if any(model in audit.records for model in removal.models):
            yield "A system that is moved aside comes back if its settings and data do."
        expensive = [file for file in self.outdated if self.layout.is_expensive(file)]
        yield from (moved(f, audit.cause(f)) for f in expensive if f.is_relative_to(root / "work"))
        yield from (moved(f, audit.cause(f)) for f in self.superseded if f.suffix == ".txt")
        yield from (moved(file, "it has been edited") for file in removal.edited)
        for file in sorted(removal.staying):
            yield f"{file} stays, and is now your own file, because the experiment reads it."
        if not self.is_upgrade:
            for output in audit.unrecorded.keys() - removal.models:
                yield moved(output, "no record shows that it is current")

        told = (*expensive, *removal.edited, *removal.staying, *self.superseded)
        removed = sorted(set(self.outdated).difference(told))
        for file in removed:
            if is_dry and not file.is_relative_to(root / "work"):
                yield f"{file} would be removed, because {audit.cause(file)}."
        if removed:
            total = f"Outdated or undeclared results in {root}: {len(removed):,}."
            yield f"{total} They {'would be' if is_dry else 'are'} removed."
