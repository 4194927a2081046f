"""Where every file of an experiment's results lies. A name here may be a Snakemake wildcard."""

from pathlib import Path

# In a system's folder.
MANIFEST, MODEL = "system.json", "model"
VOCABULARY, ALIGNER, LEXICON, PHRASES = "vocabulary", "aligner", "lexicon", "phrases"
PROGRAM, NORMALISER = "program", "normaliser"  # The second is a system's folder itself.
# In a neural model's folder: its tags, in the order of their embeddings, and its development loss.
TAGS, CURVE = "tags.txt", "dev-loss.json"
# Endings of the texts that some systems write beside a translation.
WITH_UNKNOWNS, DENOISED, SWAPPED = ".unk", ".denoised", ".swapped"
RECORDS = ".made"  # Beside each result: the folder that says what it was made from.
FOLDERS = {"sources", "corpora", "vocabularies", "systems", "translations", "tables", "figures"}
FOLDERS |= {"targets", "partial", "work", "logs", "benchmarks", RECORDS}
_TRAINED = ("systems", "work/fill", "benchmarks/train")


class Reports:
    """The files of one report. `prefix` is empty, or is a folder's name with its slash."""

    def __init__(self, root: Path, prefix: str) -> None:
        self.root, self.prefix = root, prefix
        self.scores = root / f"{prefix}scores.tsv"
        self.results = root / f"{prefix}work/results"  # Each test's, which tables and figures read.
        self.figures = root / f"{prefix}figures"
        self.page = root / f"{prefix}report.html"

    def sheet(self, name: str) -> Path:
        return self.root / f"{self.prefix}{name}.tsv"

    def tables(self, name: str) -> list[Path]:
        return [self.root / f"{self.prefix}tables/{name}.{end}" for end in ("tsv", "md", "tex")]

    def log(self, stage: str, job: str) -> Path:
        return Layout(self.root).log(self.prefix + stage, job)


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock, self.owner = root / "work/lock", root / RECORDS / "owner"
        self.runs = root / "work/running"  # A run's settings, and its jobs' unfinished outputs.
        self.aside = Path(f"{root}.set-aside")
        self.fairseq_installed = root / "work/fairseq.installed"
        self.answers = root / "work/answers"  # They outlast every change, as they were paid for.
        self.partial = Reports(root, "partial/")

    def name(self, path: Path) -> str:
        """A path as records give it, which is the same wherever the folder lies."""
        return path.relative_to(self.root).as_posix()

    def is_trained(self, output: Path) -> bool:
        """Whether it belongs to a system, or is a column that a system has filled."""
        return any(output.is_relative_to(self.root / top) for top in _TRAINED)

    def is_expensive(self, output: Path) -> bool:
        """Such an output is set aside, and never deleted. A system's other parts are quick."""
        is_part = output.is_relative_to(self.root / "systems")
        return output.name == MODEL if is_part else self.is_trained(output)

    def reports(self, goal: str = "") -> Reports:
        return Reports(self.root, f"targets/{goal}/" if goal else "")

    def download(self, source: str, file_name: str) -> Path:
        return self.root / "sources" / source / file_name

    @staticmethod
    def seen(download: Path) -> Path:
        """The checksum that was first seen, if the download declares none."""
        return download.with_name(f"{download.name}.seen.json")

    def corpus(self, name: str) -> Path:
        return self.root / "corpora" / name

    def shard(self, corpus: str, shard: int | str) -> Path:
        return self.root / f"work/fill/{corpus}/{shard}.txt"

    def overlap(self, corpus: str, test: str) -> Path:
        return self.root / f"work/overlap/{corpus}/{test}.json"

    def noise(self, name: str) -> Path:
        return self.root / "work/noise" / name

    def vocabulary(self, name: str) -> Path:
        return self.root / "vocabularies" / name

    def system(self, name: str, content: str = "") -> Path:
        return self.root / "systems" / name / content

    def manifest(self, system: str) -> Path:
        return self.system(system, MANIFEST)

    def work(self, system: str, name: str) -> Path:
        """An intermediate file of one system, such as its `train` text in pieces."""
        return self.root / "work/systems" / system / name

    def checkpoints(self, system: str) -> Path:
        return self.work(system, "checkpoints")

    def drafts(self, system: str, text: str) -> Path:
        return self.work(system, f"drafts/{text}.jsonl")

    def translation(self, system: str, text: str) -> Path:
        return self.root / f"translations/{system}/{text}.txt"

    def unknown_counts(self, system: str, text: str) -> Path:
        return self.root / f"translations/{system}/{text}{WITH_UNKNOWNS}.json"

    def usage(self, system: str, text: str) -> Path:
        return self.root / f"translations/{system}/{text}.usage.json"

    def labels(self, test: str) -> Path:
        return self.root / f"work/labels/{test}.txt"

    def documents(self, test: str) -> Path:
        """Each line's document, or only blank lines if the test turns out to have none."""
        return self.root / f"work/documents/{test}.txt"

    def clean_reference(self, test: str) -> Path:
        return self.root / f"work/clean-references/{test}.txt"

    def imported(self, system: str, text: str, metric: str) -> Path:
        """A score for each line, which the user brought."""
        return self.root / f"work/imported/{system}/{text}/{metric}.json"

    def metric_fetched(self, metric: str) -> Path:
        """Says that a learnt metric's model has been downloaded, to its own package's cache."""
        return self.root / f"work/metrics/{metric}.fetched"

    def measurement(self, job: str) -> Path:
        return self.root / f"work/measurements/{job}.npz"

    def log(self, stage: str, job: str) -> Path:
        return self.root / f"logs/{stage}/{job}.log"

    def job_name(self, log: Path | str) -> str:
        return Path(log).relative_to(self.root / "logs").with_suffix("").as_posix()

    def benchmark_beside(self, log: Path | str) -> Path:
        """The file of a job's time and memory, which is named as its log is."""
        return self.root / f"benchmarks/{self.job_name(log)}.tsv"

    def effort(self, system: str) -> Path:
        """A neural training's time. A system's folder stays the same from one run to the next."""
        return self.root / f"benchmarks/train/{system}.json"
