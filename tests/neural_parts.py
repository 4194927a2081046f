"""Small inputs for the neural code."""

from itertools import chain

import numpy as np

from noisymt.systems.neural.batches import EncodedRows


def encoded(rows):
    return EncodedRows(np.array([*chain(*rows)]), np.array([*map(len, rows)]))
