"""Adds each kind of synthetic noise to a text, and tells how a system's output changes."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from noisymt.cli.shared import (
    add_as_is,
    add_documents,
    add_learnt_noise,
    add_runtime,
    aligned,
    print_findings,
    print_lines,
    runtime_of,
)
from noisymt.core.errors import InputError


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument
    add(
        "system", metavar="SYSTEM", help="a folder, or keys such as '{kind: command, run: [my-mt]}'"
    )
    add("file", metavar="FILE", help="clean text in the language that the system reads")
    add("--out", type=Path, metavar="DIR", required=True, help="the folder for the report")
    add("--languages", nargs=2, metavar=("SOURCE", "TARGET"), help="for a system given by its keys")
    add(
        "--rates",
        type=float,
        nargs="+",
        metavar="RATE",
        help="the shares of words to change (default: 0.05 0.15 0.3)",
    )
    add("--lines", type=int, metavar="N", help="how many random lines to take (default: 200)")
    add(
        "--slang",
        metavar="FILE",
        help="a slang file; by default, the shipped one for the source's language",
    )
    add("--seed", type=int, default=1, help="of the sample and the noise (default: 1)")
    add_learnt_noise(command, command.add_mutually_exclusive_group())
    add_documents(command)
    add_as_is(command)
    add_runtime(command)


def run(arguments: Namespace) -> None:
    from noisymt.api.add_noise import chosen_model
    from noisymt.api.gathering import Gatherer
    from noisymt.api.stress import report_stress
    from noisymt.api.stress_provenance import stress_provenance
    from noisymt.core.validation import validate
    from noisymt.corpora.arguments import file_text
    from noisymt.evaluation.audit import Input, audit
    from noisymt.evaluation.sensitivity import documents_by_text
    from noisymt.noise.copies import stressed
    from noisymt.noise.model import FILE
    from noisymt.noise.settings import Stress
    from noisymt.report import folder
    from noisymt.systems.folder import Cascade, access_to, open_system, read_manifest
    from noisymt.systems.inline import folder_of, is_inline
    from noisymt.systems.lines.translator import LineTranslator
    from noisymt.text.slang import chosen_slang

    keys = {key: n for key in ("rates", "lines") if (n := getattr(arguments, key)) is not None}
    stress, text = validate(Stress, keys, "stress"), file_text(arguments.file)
    posts, wrong = (name and file_text(name) for name in (arguments.like, arguments.misspellings))
    if wrong and not posts:
        raise InputError("--misspellings: it adds to --like, so give that too.")
    noise_files = [file.path for file in (posts, wrong) if file]
    noise_files += [arguments.model / FILE] if arguments.model else []
    folder.check(arguments.out)
    gatherer = Gatherer()
    # A text with no documents may be of any length, so only its sample is held.
    lines = gatherer.source(text, text.name) if arguments.documents or text.documents() else text
    documents = documents_by_text(lines, gatherer.documents(arguments.documents))
    with folder_of(arguments.system, arguments.languages) as system:
        manifest = read_manifest(system)
        documents_file = [file_text(arguments.documents).path] if arguments.documents else []
        read = [text.path, *documents_file, *noise_files, *manifest.system.own_files()]
        folder.check(arguments.out, read)
        languages = manifest.languages
        slang = chosen_slang(arguments.slang, languages.source)
        model = (
            chosen_model(arguments.model, posts, languages.source, wrong) if noise_files else None
        )
        sources = stressed(lines, stress, slang, arguments.seed, text.name, model)
        distinct = list(dict.fromkeys(sources))
        audit([Input(text.name, "given", sources, "source")], arguments.as_is)  # Before any cost.
        # Whoever types a program or an address has allowed it.
        access = access_to(system, arguments.allow_calls or is_inline(arguments.system))
        translator = open_system(system, runtime_of(arguments, access))
        answers = dict(zip(distinct, translator.translate(distinct, len(distinct)), strict=True))
        name, outputs = system.resolve().name, [answers[line] for line in sources]
    last = translator.translator if isinstance(translator, Cascade) else translator
    usage = last.answers.usage if isinstance(last, LineTranslator) else None
    files = [text.path, *gatherer.paths, *noise_files]
    files += [arguments.slang] if arguments.slang and Path(arguments.slang).is_file() else []
    provenance = stress_provenance(sys.argv[1:], arguments.system, files)
    table, findings = report_stress(
        *(name, sources, outputs, stress.rates, languages, documents),
        *(arguments.out, usage, arguments.as_is, provenance),
    )
    shown = [1, 2, -2]  # The noise, its cost, and the lines that failed.
    cells = [table.header, *([*map(str, row)] for row in table.rows)]
    print_lines(aligned([[row[at] for at in shown] for row in cells]))
    print_findings(findings, arguments.out)
