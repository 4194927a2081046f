"""Telling noisymt's files from the user's by their names, where no record can."""

import re
from pathlib import Path

from noisymt.core.layout import Layout

SNAKEMAKES_MARK = ".snakemake_timestamp"  # It lies in each folder that a job has written.
_REPORT = r"(?:targets/[^/]+/|partial/)?"
_WRITTEN = re.compile(
    rf"{_REPORT}(report\.html|(scores|significance)\.tsv|figures/captions\.json)"
    rf"|({_REPORT}figures|(corpora|vocabularies)/[^/]+)/{SNAKEMAKES_MARK}"
    r"|corpora/[^/]+/((clean|noisy|target|references|tag)\.txt(\.gz)?|(record|isolated)\.json)"
    r"|vocabularies/[^/]+/(dictionary\.txt|sentencepiece\.model)"
    r"|systems/[^/]+/(system\.json|(model|aligner|vocabulary|lexicon)/[^/]+)"
    r"|work/(counts|fill|measurements|noise|overlap|scores[a-z-]*|statistics|systems)/.+"
    r"|logs/[^/]+/.+\.log|benchmarks/[^/]+/.+\.(tsv|json)"
)
_TRANSLATION = re.compile(
    r"translations/[^/]+/([^/.]+)(\.(clean|variants|noised|unk|denoised|swapped))*\.(txt|json)"
)
_FORMATS = {"tables": (".tsv", ".md", ".tex"), "figures": (".pdf", ".svg")}


def looks_like_ours(layout: Layout, file: Path) -> bool:
    """A table or a figure must be there in every format, and a translation must have its test."""
    name = layout.name(file)
    if _WRITTEN.fullmatch(name):
        return True
    if report_file := re.fullmatch(rf"{_REPORT}(tables|figures)/[^/]+", name):
        endings = _FORMATS[report_file[1]]
        return file.suffix in endings and all(file.with_suffix(end).exists() for end in endings)
    translation = _TRANSLATION.fullmatch(name)
    return bool(translation and layout.corpus(translation[1]).is_dir())
