"""The colours of a signed map, which files and pictures share."""

import numpy as np

from flexform.base.types import Floats

# From the least to the greatest: blue, near white and orange.
SIGNED_COLOURS = np.array([[0, 114, 178], [242, 242, 242], [213, 94, 0]]) / 255


def signed_reach(values: Floats) -> float:
    """Where the colours end. The largest 1% are left out, so that a few do not take them all."""
    return float(np.quantile(np.abs(values), 0.99) or np.abs(values).max() or 1)


def signed_colours(values: Floats) -> Floats:
    shares = values / signed_reach(values)
    return np.column_stack([np.interp(shares, [-1, 0, 1], channel) for channel in SIGNED_COLOURS.T])
