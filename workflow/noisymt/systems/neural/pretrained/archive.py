"""A fairseq model's archive, whose text is Moses tokens split by subword-nmt."""

import shutil
from argparse import Namespace
from contextlib import chdir
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from sacremoses import MosesDetokenizer, MosesTokenizer
from subword_nmt.apply_bpe import BPE

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import batches, read_json, write_json
from noisymt.core.progress import logger
from noisymt.corpora.archives import open_tar
from noisymt.corpora.download import verify
from noisymt.corpora.settings import Source
from noisymt.subwords import UNKNOWN, tidy
from noisymt.systems.base import Runtime
from noisymt.systems.folder import Manifest
from noisymt.systems.lines.backend import Answer, Backend, Keep
from noisymt.systems.links import link
from noisymt.systems.neural import compat
from noisymt.systems.neural.pretrained.codes import check_pair
from noisymt.systems.neural.pretrained.generator import Generator
from noisymt.systems.neural.weights import read_weights, save_weights
from noisymt.systems.pretrained import Pretrained

# isort: split
from fairseq import hub_utils
from fairseq.data import Dictionary
from fairseq.models import ARCH_MODEL_REGISTRY

CHECKPOINT, CODES, DICTIONARIES = MEMBERS = ("model.pt", "bpecodes", "dict.*.txt")
SETTINGS = "settings.json"
USUAL_BEAM, MOST_TOKENS, LINES_AT_ONCE = 5, 400, 1000


def unpack(archive: Path, source: Source, folder: Path, copy: Path | None = None) -> None:
    """The checkpoint becomes plain weights, so that the system's folder holds no pickled code."""
    if copy:
        return link(copy, folder)
    verify(archive, source)
    _extract(archive, folder)
    compat.trust_checkpoints()
    try:
        with chdir(folder):
            loaded = hub_utils.from_pretrained(".", CHECKPOINT)
        task, architecture = loaded["args"].task, vars(loaded["args"].model)
        plain = (str, int, float, type(None))
        settings = {
            "languages": [task.source_lang, task.target_lang],
            "arch": architecture["arch"],
            # Without the paths that fairseq has just put in.
            "options": {
                name: value
                for name, value in architecture.items()
                if isinstance(value, plain) and name not in ("data", "bpe_codes")
            },
        }
    except Exception as error:  # Unpickling can raise anything.
        raise InputError(f"{archive}: fairseq could not load its model ({error!r}).") from None
    logger.info("This model translates %s into %s.", *settings["languages"])
    write_json(folder / SETTINGS, settings)
    save_weights(loaded["models"][0].state_dict(), folder)
    (folder / CHECKPOINT).unlink()


def _extract(archive: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with open_tar(archive) as members:
        for member, stream in members:
            name = PurePosixPath(member).name
            if any(fnmatch(name, pattern) for pattern in MEMBERS):
                if (folder / name).exists():
                    raise InputError(f"{archive}: it holds two files named {name}.")
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(stream, file)
    for pattern in MEMBERS:
        if not any(folder.glob(pattern)):
            raise InputError(f"{archive}: a fairseq archive needs a file named {pattern}.")


class Archive(Backend):
    def __init__(
        self, folder: Path, manifest: Manifest, system: Pretrained, runtime: Runtime
    ) -> None:
        self.identity = system.identity(manifest.files)
        folder /= layout.MODEL
        settings = read_json(folder / SETTINGS)
        source, target = settings["languages"]
        check_pair(source, target, manifest.languages, str(folder.parent))
        self.prefix = system.decoding.prefix
        self.tokeniser = MosesTokenizer(source)
        self.detokeniser = MosesDetokenizer(target)
        with (folder / CODES).open(encoding="utf-8") as codes:
            self.bpe = BPE(codes)

        reads, writes = (Dictionary.load(str(folder / f"dict.{x}.txt")) for x in (source, target))
        task = Namespace(source_dictionary=reads, target_dictionary=writes)
        options = Namespace(**settings["options"])
        model = ARCH_MODEL_REGISTRY[settings["arch"]].build_model(options, task)
        model.load_state_dict(read_weights(folder))
        self.generator = Generator(model, system.decoding.beam or USUAL_BEAM, runtime.device)

    def fits(self, text: str) -> bool:
        return len(self._split(text)) <= MOST_TOKENS

    def answer(self, texts: list[str], keep: Keep) -> None:
        for batch in batches(sorted(texts, key=len), LINES_AT_ONCE):
            sources = [*map(self._split, batch)]
            translated = zip(batch, sources, self.generator.outputs(sources), strict=True)
            keep(
                {
                    text: Answer(self._join(output), len(source), len(output))
                    for text, source, output in translated
                }
            )

    def _split(self, text: str) -> list[str]:
        """Splits as fairseq's hub does. Deleting control characters may leave no token."""
        tokens = self.tokeniser.tokenize(self.prefix + tidy(text), aggressive_dash_splits=True)
        return self.bpe.segment_tokens(tokens) or [UNKNOWN]

    def _join(self, pieces: list[str]) -> str:
        tokens = " ".join([*pieces, ""]).replace("@@ ", "").replace(UNKNOWN, "").split()
        return str(self.detokeniser.detokenize(tokens))
