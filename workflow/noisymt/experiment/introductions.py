"""A line that introduces each of an experiment's systems to the report's reader."""

from collections.abc import Iterator
from pathlib import Path

from noisymt.experiment.study import COPY_SOURCE, Study
from noisymt.report.wording import listed

_KINDS = {
    "phrase-based": "A phrase-based system",
    "seq2seq": "An LSTM with attention",
    "transformer": "A Transformer",
    "multitask": "A multi-task Transformer, which corrects its source and translates it",
    "pretrained": "A pretrained model",
    "http": "A chat server's model",
    "command": "A program",
    "translations": "Another's output",
    "normaliser": "A learnt normaliser",
}
_OPTIONS = {
    "sentences": "split sentences",
    "spans": "protected spans",
    "copy_rare": "copying of rare words",
    "repair": "input repair",
    "case": "case handling",
    "guards": "guards",
    "guide": "a phrase table as guide",
}


def introduction(study: Study, name: str) -> str:
    if name == COPY_SOURCE:
        return "The source, untranslated: what a score gives for no translation at all."
    sentence = "; ".join([_kind(study, name), *_history(study, name)]) + "."
    if normaliser := study.normaliser_of(name):
        return f"{sentence} It reads each line as corrected by {described(study, normaliser)}."
    return sentence


def described(study: Study, normaliser: str) -> str:
    """Its name and what it is, for the middle of a sentence."""
    kind = _kind(study, normaliser)
    text = ", ".join([normaliser, kind[0].lower() + kind[1:], *_history(study, normaliser)])
    first = study.normaliser_of(normaliser)
    return f"{text}, which itself follows {described(study, first)}" if first else text


def _kind(study: Study, name: str) -> str:
    system = study.system(name)
    key = system.model_dump(mode="json")["kind"]
    engine = f" ({system.engine_name()})" if system.engine_name() != "–" else ""
    return _KINDS.get(key, f"A system of the kind {key}") + engine


def _history(study: Study, name: str) -> Iterator[str]:
    keys = study.system(name).model_dump(mode="json")
    if corpus := keys.get("train"):
        text = f"the {keys['column']} side of {corpus}" if keys.get("column") else corpus
        if fill := study.corpora[corpus].fill:
            text += f" ({fill.corpus}, with its {fill.column} side written by {fill.system})"
        if further := keys.get("text"):
            text += f" and the clean text of {further}"
        parent = keys.get("parent")
        yield f"it is {parent}, fine-tuned on {text}" if parent else f"trained on {text}"
    if folder := keys.get("folder"):
        yield f"from the folder {Path(folder).name}"
    decoding = keys.get("decoding") or {}
    if options := [words for key, words in _OPTIONS.items() if decoding.get(key)]:
        yield f"with {listed(options)}"
