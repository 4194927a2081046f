"""The jobs that write a test's labels and documents. `files` are the local copies of `sources`."""

from pathlib import Path

from noisymt.corpora import store
from noisymt.corpora.annotations import read_documents, read_labels
from noisymt.corpora.download import located
from noisymt.corpora.named import fetch_test
from noisymt.corpora.readers import FileText, texts_read
from noisymt.corpora.settings import Corpus, Source
from noisymt.corpora.test_sets import Labels, Test


def import_labels(
    labels: Labels, sources: dict[str, Source], files: list[Path], test: Path, file: Path
) -> None:
    sources = located(sources, files)
    store.write_for_test(test, FileText(labels, sources).name, read_labels(labels, sources), file)


def import_documents(
    settings: Test,
    corpus: Corpus,
    sources: dict[str, Source],
    files: list[Path],
    test: Path,
    file: Path,
) -> None:
    """Writes blank lines if the test turns out not to have several documents."""
    sources = located(sources, files)
    if declared := settings.documents:
        documents = read_documents(declared, sources)
        name = FileText(declared, sources).name
    else:
        documents = _documents_of(corpus, sources) or [""] * store.count_rows(test)
        name = "its list of documents"
    if len(set(documents)) == 1:
        documents = [""] * len(documents)
    store.write_for_test(test, name, documents, file)


def _documents_of(corpus: Corpus, sources: dict[str, Source]) -> list[str] | None:
    if corpus.sacrebleu:
        return fetch_test(corpus.sacrebleu).documents
    for text in texts_read(corpus, sources):
        if documents := text.documents():
            return documents
    return None
