"""Lists the tests that have names, or prints one's text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import add_mirror, aligned, print_lines
from noisymt.core.errors import InputError
from noisymt.core.progress import logger


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("name", metavar="NAME", nargs="?", help="print this test's source")
    command.add_argument(
        "--text",
        choices=["source", "clean-source", "reference", "labels", "documents"],
        default="source",
        help="print another of its texts",
    )
    command.add_argument(
        "--out", type=Path, metavar="DIR", help="write a MultiLexNorm test's dev and train files"
    )
    command.add_argument("--all", action="store_true", help="list each of sacreBLEU's tests too")
    add_mirror(command)


def run(arguments: Namespace) -> None:
    from sacrebleu import DATASETS

    from noisymt.corpora.named import catalogue, fetch_test, is_for_normalisers, sacrebleu_tests
    from noisymt.evaluation.audit import parted

    if is_for_normalisers(arguments.name or ""):
        return _give_corrected_posts(arguments)
    if arguments.out:
        raise InputError("--out: it writes .norm files, so name a test such as multilexnorm-en.")
    if arguments.name:
        fetched = fetch_test(arguments.name, arguments.mirror)
        texts = {
            "source": fetched.source,
            "clean-source": fetched.clean_source,
            "reference": fetched.references and parted(fetched.references[0])[0],
            "labels": fetched.labels,
            "documents": fetched.documents,
        }
        if not (text := texts[arguments.text]):
            raise InputError(f"{arguments.name} has no {arguments.text.replace('-', ' ')}.")
        return print_lines(text)
    rows = [["name", "languages", "has", "credit", "lines"]]
    for name, test in catalogue().tests.items():
        further = {
            "clean source": test.read.get("clean"),
            "labels": test.labels,
            "documents": test.documents,
        }
        has = [text for text, reading in further.items() if reading]
        languages = f"{test.languages.source} to {test.languages.target}"
        rows.append([name, languages, ", ".join(has), catalogue().credit(name), f"{test.lines:,}"])
    for name, posts in catalogue().normaliser_tests.items():
        credit = catalogue().sources[posts.dev].credit
        rows.append([name, posts.language, "corrections, training set", credit, f"{posts.lines:,}"])
    print_lines([*aligned(rows, text_columns=4), ""])
    others = sacrebleu_tests()
    if arguments.all:
        return print_lines(
            aligned([[n, DATASETS[t.test_set].description or ""] for n, t in others.items()], 2)
        )
    print_lines(
        [
            f"sacreBLEU has {len(others)} more, such as wmt24-en-de; --all lists them.",
            "A subset's name goes last, as in wmt24-en-de-social.",
            "For some of a test's lines, end its name as in crapbank-lines-1-200.",
        ]
    )


def _give_corrected_posts(arguments: Namespace) -> None:
    from noisymt.core.lines import read_lines
    from noisymt.corpora.formats.norm import norm_field
    from noisymt.corpora.named import fetch_corrected_posts

    dev, train, part = fetch_corrected_posts(name := arguments.name, arguments.mirror)
    if arguments.out and part:
        raise InputError("--out: name the whole test. `score` cuts its outputs to a slice.")
    if arguments.out:
        return _copy({arguments.out / "dev.norm": dev, arguments.out / "train.norm": train})
    if not (field := {"source": "noisy", "clean-source": "clean"}.get(arguments.text)):
        raise InputError(f"{name} has no {arguments.text}; its corrections are `clean-source`.")
    lines = list(norm_field(read_lines(dev), field, name))
    print_lines(part.of(lines) if part else lines)


def _copy(originals: dict[Path, Path]) -> None:
    for copy, original in originals.items():
        if copy.exists() and copy.read_bytes() != original.read_bytes():
            raise InputError(f"{copy} is there already, with other text; name another folder.")
    for copy, original in originals.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(original.read_bytes())
    logger.info("Wrote %s and %s.", *originals)
