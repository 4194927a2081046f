"""`noisymt.score_normalisers` and its command: outputs against a corrected text, word by word."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from noisymt.api.gathering import File, Gatherer, Given, existing_file
from noisymt.api.score import Scored, against_the_first
from noisymt.core.errors import InputError
from noisymt.core.lines import as_lines, in_step
from noisymt.core.progress import logger
from noisymt.corpora.formats import norm
from noisymt.corpora.named import Slice, fetch_corrected_posts
from noisymt.evaluation.audit import Input, audit_corrections, within_limits
from noisymt.evaluation.baselines import LEAVE_AS_IS, MOST_FREQUENT, MostFrequent, aligned_forms
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.slips import is_unspaced, warn_if_few
from noisymt.metrics import Statistics, count_all
from noisymt.metrics.normalisation import ErrorReduction, every_measure, outcomes
from noisymt.metrics.statistics import composed, unreferenced


class Text(NamedTuple):
    """A post on each line. A .norm file has `posts` too, and its forms make the lines."""

    name: str
    lines: list[str]
    posts: list[list[norm.Row]] | None = None

    def sliced(self, part: Slice | None) -> "Text":
        if not part or len(self.lines) != part.whole:
            return self
        return Text(self.name, part.of(self.lines), self.posts and part.of(self.posts))


@dataclass(frozen=True)
class Options:
    reference: Given | None = None
    source: Given | None = None
    train: Given | None = None
    train_source: Given | None = None
    test: str | None = None
    mirror: File | None = None
    documents: Given | None = None
    ignore_case: bool = False
    as_is: bool = False


def score_normalisers(
    outputs: File | Sequence[File] | Mapping[str, Given],
    reference: Given | None = None,
    *,
    source: Given | None = None,
    train: Given | None = None,
    train_source: Given | None = None,
    test: str | None = None,
    mirror: File | None = None,
    documents: Given | None = None,
    ignore_case: bool = False,
    as_is: bool = False,
) -> dict[str, Scored]:
    """Returns the figures of each output, and then of each baseline, by name.

    A text is a path or a list of lines. `reference` and `train` are corrected posts: .norm files,
    or lines whose raw posts are in `source` and `train_source`. A named `test` brings both.
    """
    options = Options(
        reference, source, train, train_source, test, mirror, documents, ignore_case, as_is
    )
    return dict(scored_rows(_named(outputs), options))


def _named(given: File | Sequence[File] | Mapping[str, Given]) -> list[tuple[str, Given]]:
    if not isinstance(given, Mapping):
        files = [given] if isinstance(given, File) else given
        given = {str(file): file for file in files}
    for name in {LEAVE_AS_IS, MOST_FREQUENT}.intersection(given):
        raise InputError(f"outputs: {name} is the name of a baseline; choose another.")
    return list(given.items())


def scored_rows(named: Sequence[tuple[str, Given]], options: Options) -> list[tuple[str, Scored]]:
    options, part = _with_named_test(options)
    if not named:
        raise InputError("There is no output to score.")
    assert options.reference is not None
    reference = _read(options.reference, "the reference").sliced(part)
    source = _raw_posts(reference, options.source, "the source", "--source")
    outputs = [_read(given, name).sliced(part) for name, given in named]
    baseline = _most_frequent(options, reference)
    if reference.posts and any(output.posts for output in outputs):
        counted = _by_rows(outputs, reference, baseline, options)
    else:
        counted = _by_alignment(outputs, source, reference, baseline, options)
    if np.isnan(counted[0].value()):
        logger.warning("%s corrects no word, so there is no error to reduce.", reference.name)
    gatherer = Gatherer((reference.name, len(reference.lines)), part=part)
    drawn = Documents(gatherer.documents(options.documents) or range(len(reference.lines)))
    warn_if_few(drawn)
    if not baseline:
        logger.info("For the row of each word's most frequent replacement, give --train.")
    names = [*(name for name, _ in named), LEAVE_AS_IS, MOST_FREQUENT]
    return list(zip(names, against_the_first([*map(every_measure, counted)], drawn), strict=False))


def _with_named_test(options: Options) -> tuple[Options, Slice | None]:
    if bool(options.test) == (options.reference is not None):
        raise InputError("Give either a test's name, or a reference.")
    if not options.test:
        return options, None
    test = fetch_corrected_posts(options.test, Path(options.mirror) if options.mirror else None)
    train = test.train if options.train is None else options.train
    return replace(options, reference=test.dev, train=train), test.part


def _read(given: Given, name: str) -> Text:
    """A .norm file is known by its name or by its rows, as tools name their outputs freely."""
    if isinstance(given, File):
        file = existing_file(given, "source")
        name, is_norm = file.name, file.is_norm()
        stream = file.lines() if is_norm else iter(file)
    else:
        is_norm, stream = False, as_lines(given, name)
    lines = list(within_limits(stream, name))
    if not any(map(str.strip, lines)):
        raise InputError(f"{name}: it has no text.")
    if not (is_norm or norm.looks_like_norm(lines)):
        return Text(name, lines)
    posts = list(norm.corrected_posts(lines, name))
    return Text(name, [norm.clean_line(rows) for rows in posts], posts)


def _raw_posts(corrected: Text, given: Given | None, name: str, option: str) -> Text:
    if corrected.posts and given is not None:
        raise InputError(f"{option}: {corrected.name} holds the raw posts too, so leave this out.")
    if corrected.posts:
        return Text(corrected.name, [norm.noisy_line(rows) for rows in corrected.posts])
    if given is None:
        raise InputError(
            f"{corrected.name} is not a .norm file, so give its raw posts as {option} too."
        )
    if (raw := _read(given, name)).posts:
        raise InputError(f"{option}: {raw.name} is a .norm file, which needs no other beside it.")
    return raw


def _most_frequent(options: Options, reference: Text) -> MostFrequent | None:
    if options.train is None:
        if options.train_source is not None:
            raise InputError("--train-source: give its corrected posts as --train too.")
        return None
    train = _read(options.train, "the training posts")
    raw = _raw_posts(train, options.train_source, "the training source", "--train-source")
    if 2 * sum(map(set(train.lines).__contains__, reference.lines)) > len(reference.lines):
        logger.warning("%s has most of the test's posts, which flatters the baseline.", train.name)
    if train.posts and reference.posts:  # Only then are its words split as the test's are.
        return MostFrequent((row.word, row.form or "") for row in chain(*train.posts))
    pairs = list(in_step([raw[:2], train[:2]]))
    _audit(raw, train, [], options.as_is)
    return MostFrequent(aligned_forms(pairs))


def _audit(source: Text, reference: Text, outputs: list[Text], as_is: bool) -> None:
    audit_corrections(
        Input(source.name, "given", source.lines, "source"),
        Input(reference.name, "given", reference.lines, "reference"),
        [Input(output.name, "given", output.lines, "output") for output in outputs],
        as_is,
    )


def _by_rows(
    outputs: list[Text], reference: Text, baseline: MostFrequent | None, options: Options
) -> list[Statistics]:
    posts, metric = reference.posts or [], ErrorReduction(False, options.ignore_case)

    def counted(forms: Iterable[Iterable[str]]) -> Statistics:
        return Statistics(metric, np.array([*map(outcomes, map(compared, posts, forms))]))

    def compared(rows: list[norm.Row], forms: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        for row, form in zip(rows, forms, strict=True):
            word, given, right = (metric.folded(composed(t or "")) for t in (row[0], form, row[1]))
            yield word, given, right

    by_output = []
    for output in outputs:
        if not output.posts:
            raise InputError(
                f"{output.name} has plain lines, which are not scored as .norm files are; "
                "give every output in one form."
            )
        norm.require_same_words(output.posts, output.name, posts, reference.name)
        by_output.append([[row.form or "" for row in rows] for rows in output.posts])
    by_output.append(words := [[row.word for row in rows] for rows in posts])
    if baseline:
        by_output.append([[*map(baseline.form, post)] for post in words])
    return [*map(counted, by_output)]


def _by_alignment(
    outputs: list[Text],
    source: Text,
    reference: Text,
    baseline: MostFrequent | None,
    options: Options,
) -> list[Statistics]:
    gatherer = Gatherer()
    for text in (reference, source, *outputs):
        gatherer.require_size(len(text.lines), text.name)
    _audit(source, reference, outputs, options.as_is)
    if gaps := len(unreferenced([reference.lines])):
        logger.warning("%s of the lines have no reference, and are left out.", f"{gaps:,}")
    if is_unspaced(source.lines):
        logger.warning("The posts have no spaces between words, so a whole phrase counts as one.")
    texts = [*(output.lines for output in outputs), source.lines]
    if baseline and reference.posts:
        texts.append([" ".join(baseline.form(r.word) for r in rows) for rows in reference.posts])
    elif baseline:
        texts.append([*map(baseline.line, source.lines)])
    metric = ErrorReduction(True, options.ignore_case)
    return [of[metric.name] for of in count_all([metric], texts, [reference.lines], source.lines)]
