"""A line that introduces each of an experiment's systems to the report's reader."""

from collections.abc import Iterator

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
    system = study.system(name)
    keys = system.model_dump(mode="json")
    kind = _KINDS.get(keys["kind"], f"A system of the kind {keys['kind']}")
    engine = f" ({system.engine_name()})" if system.engine_name() != "–" else ""
    return "; ".join([kind + engine, *_history(study, name)]) + "."


def _history(study: Study, name: str) -> Iterator[str]:
    keys = study.system(name).model_dump(mode="json")
    if corpus := keys.get("train"):
        text = f"the {keys['column']} side of {corpus}" if keys.get("column") else corpus
        if fill := study.corpora[corpus].fill:
            text += f" ({fill.corpus}, with its {fill.column} side written by {fill.system})"
        parent = keys.get("parent")
        yield f"it is {parent}, fine-tuned on {text}" if parent else f"trained on {text}"
    decoding = keys.get("decoding") or {}
    if options := [words for key, words in _OPTIONS.items() if decoding.get(key)]:
        yield f"with {listed(options)}"
