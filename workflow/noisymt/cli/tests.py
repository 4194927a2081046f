"""Lists the tests that have names, or prints one's text."""

from argparse import ArgumentParser, Namespace

from noisymt.cli.shared import add_mirror, aligned, print_lines
from noisymt.core.errors import InputError


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("name", metavar="NAME", nargs="?", help="print this test's source")
    command.add_argument(
        "--text",
        choices=["source", "clean-source", "reference", "labels", "documents"],
        default="source",
        help="print another of its texts",
    )
    command.add_argument("--all", action="store_true", help="list each of sacreBLEU's tests too")
    add_mirror(command)


def run(arguments: Namespace) -> None:
    from sacrebleu import DATASETS

    from noisymt.corpora.named import catalogue, fetch_test, sacrebleu_tests
    from noisymt.evaluation.audit import parted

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
