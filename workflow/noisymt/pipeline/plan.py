"""What an experiment needs built, and from what. The rules only name these files and settings."""

import json
import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from noisymt.core import extras
from noisymt.core.errors import InputError, suggest
from noisymt.core.layout import NORMALISER, Layout
from noisymt.core.machine import Machine
from noisymt.core.paths import PACKAGE
from noisymt.corpora.settings import AddedNoise, as_learnt
from noisymt.evaluation.results import SHEETS
from noisymt.experiment.analyses.jobs import Call, learnt_metrics_of
from noisymt.experiment.analyses.metric_names import learnt_metrics
from noisymt.experiment.schema import Experiment
from noisymt.robust.settings import CASE_REVISION, NoiseOptions
from noisymt.systems.base import Access, Runnable

# Ends the name of a rule's twin for the login node. Snakemake can only make a whole rule local.
LOCALLY = "_locally"


def work_of(rule: str) -> str:
    """A twin does its rule's work, and is recorded under that name."""
    return rule.removesuffix(LOCALLY)


def one_of(names: Iterable[str]) -> str:
    """A wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


class Plan:
    def __init__(self, machine: Machine, file: Path, experiment: Experiment) -> None:
        self.machine, self.file, self.experiment = machine, file, experiment
        self.layout = Layout(machine.folder_for(file))
        self.downloads = [name for name, source in experiment.sources.items() if source.url]
        for name in self.machine.sources:
            if name not in self.downloads:
                near = suggest(name, self.downloads)
                raise InputError(f"config: sources: there is no download '{name}'; {near}")
        self.noises = {noise.name: noise for noise in experiment.learnt_noises().values()}
        self.borrowers = experiment.borrowers()
        self.runnable = [name for name, s in experiment.systems.items() if isinstance(s, Runnable)]
        self.learnt_metrics = learnt_metrics(experiment)
        self.views = experiment.views(self.layout)

    def own_paths(self) -> list[Path]:
        """The user's files and folders that a run may read."""
        experiment, machine = self.experiment, self.machine
        paths = [self.file, *experiment.own_files(), *filter(None, [machine.moses])]
        for name in self.downloads:
            paths += machine.copies(name, experiment.sources[name].mirrored_as)
        words = [(Path(), request) for request in self.learnt_metrics.values()]
        for name, system in experiment.systems.items():
            words += [(self._workplace(name), w) for w in getattr(system, "command_line", list)()]
        for folder, word in words:
            paths += [folder / part for part in (word, word.partition("=")[2]) if part]
        # A word may be too long for a path, which os.path forgives.
        return list(filter(os.path.exists, paths))

    # Corpora

    def source_file(self, name: str) -> Path:
        source = self.experiment.sources[name]
        return source.path or self.layout.download(name, source.file_name)

    def source_files(self, *names: str) -> list[Path]:
        return [self.source_file(name) for name in names]

    def download(self, source: str, file_name: str) -> str:
        """What shapes a download. Its checksum says all, whatever address it comes from."""
        declared = self.experiment.sources[source]
        if self.source_file(source) != self.layout.download(source, file_name):
            raise KeyError(file_name)
        return ":".join(declared.checksum or [str(declared.url)])

    def source_identity(self, name: str) -> dict[str, str | None]:
        """A source's settings, without those that change no row, such as its credit or folder."""
        source = self.experiment.sources[name]
        endings = "".join(Path(source.file_name).suffixes[-2:])
        return {"path": name + endings} | source.model_dump(include={"sha256", "md5", "encoding"})

    def source_identities(self, names: Iterable[str]) -> str:
        return json.dumps({name: self.source_identity(name) for name in names})

    def document_sources(self, test: str) -> list[str]:
        """Those of its key `documents`, or else those that its corpus is read from."""
        declared = self.experiment.tests[test].documents
        return (declared or self.experiment.corpora[self.experiment.unfilled(test)]).named("source")

    def corpora(self, names: Iterable[str]) -> list[Path]:
        return [self.layout.corpus(name) for name in names]

    def shards(self, corpus: str) -> list[Path]:
        fill = self.experiment.corpora[corpus].fill
        return [self.layout.shard(corpus, shard + 1) for shard in range(fill.shards if fill else 0)]

    def filled(self, *, locally: bool) -> list[str]:
        """The corpora that a system fills on the login node, or those that one fills elsewhere."""
        experiment = self.experiment

        def is_local(system: str) -> bool:
            return any(experiment.systems[name].runs_locally for name in experiment.cascade(system))

        corpora = experiment.corpora.items()
        return [name for name, c in corpora if c.fill and is_local(c.fill.system) == locally]

    def case_revision(self, system: str) -> int | None:
        parts = map(self.experiment.system, self.experiment.cascade(system))
        options = (getattr(part, "decoding", None) for part in parts)
        restores = any(isinstance(each, NoiseOptions) and each.restores_case for each in options)
        return CASE_REVISION if restores else None

    def noise_model(self, noise: AddedNoise) -> list[Path]:
        return [self.layout.noise(learnt.name)] if (learnt := as_learnt(noise)) else []

    def seed_for(self, name: str) -> int:
        """A corpus that draws nothing at random is not built again for another seed."""
        corpus = self.experiment.corpora[name]
        return self.experiment.seed if corpus.generate or corpus.sample or corpus.noise else 0

    # Systems

    def rule_files(self) -> list[Path]:
        names = [
            name for system in self.experiment.systems.values() for name in system.rule_files()
        ]
        return [PACKAGE / f"systems/{name}.smk" for name in dict.fromkeys(names)]

    def using(self, rule_file: str) -> list[str]:
        return [name for name, s in self.experiment.systems.items() if rule_file in s.rule_files()]

    def served_by(self, rule: str) -> list[str]:
        return [s for s in self.runnable if rule not in self.experiment.systems[s].replaced_rules]

    def trained_by(self, rule_file: str) -> list[str]:
        """The systems that use a rule file, apart from those that borrow another's model."""
        return [name for name in self.using(rule_file) if name not in self.borrowers]

    def from_parent(self, system: str, content: str) -> list[Path]:
        return [
            self.layout.system(p, content) for p in self.experiment.systems[system].named("system")
        ]

    def contents(self, system: str) -> list[Path]:
        parts = self.experiment.systems[system].contents()
        if self.experiment.normaliser_of(system):
            parts = [*parts, NORMALISER]
        return [self.layout.system(system, part) for part in parts]

    def normalised(self, system: str, text: str) -> list[Path]:
        """What the system reads in the place of that text's source, if it has a normaliser."""
        normaliser = self.experiment.normaliser_of(system)
        return [self.layout.translation(normaliser, text)] if normaliser else []

    def access(self, system: str, shard: str = "") -> str:
        return self._access(system, shard).as_json()

    def _access(self, system: str, shard: str) -> Access:
        """Jobs that keep their answers in one place take turns, so a shard gets its own."""
        experiment, systems = self.experiment, self.experiment.systems
        normaliser = experiment.normaliser_of(system)
        return Access(
            calls=[call for name in experiment.cascade(system) for call in systems[name].calls()],
            answers=self.layout.answers / ("" if systems[system].shares_a_limit else shard),
            workplace=self._workplace(system),
            normaliser=self._access(normaliser, shard) if normaliser else None,
        )

    def _workplace(self, system: str) -> Path:
        return getattr(self.experiment.systems[system], "workplace", self.file.parent)

    def reached_by(self, jobs: Iterable[tuple[str, Any]]) -> list[str]:
        """A line for each program and address that the jobs of these rules and wildcards use."""
        lines = set()
        for rule, wildcards in jobs:
            name = self.system_in(rule, wildcards) or ""
            if rule == "download":
                url = self.experiment.sources[wildcards.source].url
                lines.add(f"sources.{wildcards.source} would come from {url}, or a local copy.")
            elif rule == "fetch_metric":
                lines.add(
                    f"metrics: {self.learnt_metrics[wildcards.metric]} would fetch its model."
                )
            elif system := self.experiment.systems.get(name):
                fetched = system.downloads() if rule.startswith("fetch") else []
                lines |= {f"systems.{name} would use {download}." for download in fetched}
                for part in self.experiment.cascade(name):
                    calls = self.experiment.systems[part].calls()
                    lines |= {f"systems.{part} would use {call}." for call in calls}
        return sorted(lines)

    def gpus_for(self, system: str) -> int:
        return int(self.machine.device == "gpu" and self.experiment.systems[system].uses_gpu)

    def system_in(self, rule: str, wildcards: Any) -> str | None:
        """The system that a job trains or runs."""
        is_filling = work_of(rule) == "fill_shard"
        fill = self.experiment.corpora[wildcards.corpus].fill if is_filling else None
        return fill.system if fill else wildcards.get("system")

    def require_gpu(self, to_train: Iterable[str], is_dry: bool) -> None:
        """A dry run may plan a full-scale experiment, such as `papers`, on any machine."""
        if self.machine.device != "auto":
            return
        for name in sorted(to_train):
            if self.experiment.systems[name].lacks_a_gpu(by_default=not is_dry):
                raise InputError(
                    f"{self.file}: systems.{name}: its size takes hours to weeks "
                    "without a GPU, and there is none here. Give it a smaller `size`, or add "
                    "--config device=gpu on a cluster, or device=cpu to train it anyway."
                )

    def require_a_device(self, systems: Iterable[str | None]) -> None:
        """Under `auto`, a cluster's jobs would ask for no GPU, and so never find one."""
        known = (self.experiment.systems.get(name or "") for name in systems)
        if self.machine.device == "auto" and any(system and system.uses_gpu for system in known):
            raise InputError(
                "config: device: on a cluster, give `gpu`, so that neural jobs ask for GPUs, or "
                "`cpu`. Your own --configfile takes the place of the profile's, which says `gpu`."
            )

    def require_extras(self, systems: Iterable[str | None]) -> None:
        used = set(systems)
        for name, system in self.experiment.systems.items():
            if name in used:
                extras.require(system.extra, f"{self.file}: systems.{name}")

    # Reports

    @cached_property
    def measurements(self) -> dict[str, Call]:
        """Every measurement, by the name of its job."""
        return {file.stem: job for file, job in self.experiment.measurements(self.layout).items()}

    def learnt_jobs(self) -> list[str]:
        """The measurements that compute a learnt metric. Listing all of them takes a while."""
        if not self.learnt_metrics:
            return []
        return [name for name, job in self.measurements.items() if learnt_metrics_of(job)]

    @cached_property
    def separate_tables(self) -> list[str]:
        """Those that need no scores, or more than scores, so that no table waits for another."""
        whole = self.views[""]
        return [
            name
            for name, table in whole.tables.items()
            if whole.reports.results not in table.reads(whole) or table.jobs(whole)
        ]

    def tables_of_scores(self, view: str) -> list[str]:
        return [name for name in self.views[view].tables if name not in self.separate_tables]

    def table_inputs(self, view: str, tables: list[str]) -> list[Path]:
        return self.views[view].files_for(*(self.views[view].tables[name] for name in tables))

    def page_inputs(self, view: str) -> list[Path]:
        return self.views[view].files_for(*self.views[view].analyses)

    def report_files(self, view: str) -> list[Path]:
        reports = self.views[view].reports
        tables = [file for name in self.views[view].tables for file in reports.tables(name)]
        sheets = map(reports.sheet, SHEETS)
        return [*sheets, reports.page, reports.figures, *tables]
