"""The table of parts: every kind of system, metric and analysis, as MODULE:CLASS.

A new part is one file or folder, and one line here. CONTRIBUTING.md shows one of each.
"""

import operator
from functools import reduce
from pkgutil import resolve_name
from typing import Annotated, Any, get_args

from pydantic import Field, GetCoreSchemaHandler


class Parts:
    """Imports its classes on first use. `Annotated[Base, PARTS]` lets a file choose by `kind`."""

    def __init__(self, *entries: str) -> None:
        self.entries = entries

    def classes(self) -> list[Any]:
        return [resolve_name(f"noisymt.{entry}") for entry in self.entries]

    def by_kind(self) -> dict[str, Any]:
        declarable = [part for part in self.classes() if "kind" in part.model_fields]
        return {get_args(part.model_fields["kind"].annotation)[0]: part for part in declarable}

    def named_by(self, declared: object) -> Any:
        """The class for an entry that has not been validated yet, or None."""
        return self.by_kind().get(str(declared.get("kind"))) if isinstance(declared, dict) else None

    def __get_pydantic_core_schema__(self, base: type, handler: GetCoreSchemaHandler) -> Any:
        union = reduce(operator.or_, (p for p in self.by_kind().values() if issubclass(p, base)))
        return handler.generate_schema(Annotated[union, Field(discriminator="kind")])


KINDS = Parts(
    "systems.phrase_based:PhraseBased",
    "systems.seq2seq:Seq2Seq",
    "systems.transformer:Transformer",
    "systems.multitask:Multitask",
    "systems.pretrained:Pretrained",
    "systems.http:Http",
    "systems.command:Command",
    "systems.translations:Translations",
    "systems.normaliser:LearntNormaliser",
)

METRICS = Parts(
    "metrics.bleu:Bleu",
    "metrics.bleu:IntlBleu",
    "metrics.chrf:Chrf",
    "metrics.chrf:ChrfPlusPlus",
    "metrics.ter:Ter",
    "metrics.bleu:MaskedBleu",
    "metrics.words:WordsBleu",
    "metrics.typography:PlainBleu",
    "metrics.length:LengthRatio",
    "metrics.spans:LinksKept",
    "metrics.spans:MailKept",
    "metrics.spans:HandlesKept",
    "metrics.spans:HashtagsKept",
    "metrics.spans:CashtagsKept",
    "metrics.spans:EmojiKept",
    "metrics.spans:EmoticonsKept",
    "metrics.spans:MarkupKept",
    "metrics.spans:NumbersKept",
    "metrics.spans:NumbersChanged",
)

# An analysis with a `kind` is declared under `tables`. The rest are in every report, in this order.
ANALYSES = Parts(
    "experiment.analyses.overview:Overview",
    "experiment.analyses.main_table:MainBleu",
    "experiment.analyses.comparison:Ranking",
    "experiment.analyses.comparison:Drops",
    "experiment.analyses.comparison:LabelEffects",
    "experiment.analyses.comparison:Noisiness",
    "experiment.analyses.comparison:Leads",
    "experiment.analyses.comparison:DropCauses",
    "experiment.analyses.comparison:Flags",
    "experiment.analyses.failures:Failures",
    "experiment.analyses.spans:Spans",
    "experiment.analyses.unknowns:Unknowns",
    "experiment.analyses.denoiser:DenoisedSource",
    "experiment.analyses.claims:Claims",
    "experiment.analyses.resources:Resources",
    "experiment.analyses.attention:AttentionMaps",
    "experiment.analyses.sentences:Sentences",
    "experiment.analyses.comparison:Method",
    "experiment.analyses.provenance:Provenance",
    "experiment.analyses.overlap:Overlap",
    "experiment.analyses.corpora:CorpusTable",
    "experiment.analyses.noise:NoiseTable",
    "experiment.analyses.scores:ScoreTable",
    "experiment.analyses.main_table:MainTable",
    "experiment.analyses.outputs:OutputTable",
    "experiment.analyses.denoiser:DenoiserTable",
    "experiment.analyses.normalisation:NormalisationTable",
    "experiment.analyses.noise_ratio:NoiseRatioTable",
    "experiment.analyses.noise_kinds:NoiseKindsTable",
    "experiment.analyses.noise_rates:NoiseRatesTable",
    "experiment.analyses.sensitivity:StressTable",
    "experiment.analyses.recovery:RecoveryTable",
    "experiment.analyses.ablation:AblationTable",
)
