"""The multi-task Transformer of Zhou et al. (2019). This folder is a fairseq `--user-dir`."""

from noisymt.systems.neural import compat

# isort: split
from noisymt.systems.neural.multitask import criterion, model, task
