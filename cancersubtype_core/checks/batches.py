"""Find batches that nobody declared, from what biology leaves unexplained in each sample."""

import numpy as np

# Two groups are batches when their means differ by this share of the variance within them.
# Platforms differ by more than 1; subtypes on one platform by less than 0.4.
SEPARATION = 0.7
MIN_GAP = 0.05  # log2² per gene: a smaller difference moves no call


def find_batches(sketches: np.ndarray) -> np.ndarray:
    """A number per sample from 0, in order of first appearance. Takes sketches of leftovers."""
    batches = np.zeros(len(sketches), int)
    pending = [np.arange(len(sketches))]
    while pending:
        rows = pending.pop()
        if (side := _split(sketches[rows])) is None:
            batches[rows] = rows[:1]
        else:
            pending += [rows[side], rows[~side]]
    return np.unique(batches, return_inverse=True)[1]


def _split(points: np.ndarray) -> np.ndarray | None:
    """The best cut along the first principal axis, if it parts two batches."""
    count = len(points)
    if count < 3:
        return None
    centred = points - points.mean(axis=0)
    position = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    order, sizes = np.argsort(position), np.arange(1, count)
    cut = (np.cumsum(position[order])[:-1] ** 2 / (sizes * (count - sizes))).argmax() + 1
    side = np.isin(np.arange(count), order[:cut])
    first, second = centred[side], centred[~side]
    within = (first.var(axis=0).sum() * cut + second.var(axis=0).sum() * (count - cut)) / (
        count - 2
    )
    gap = ((first.mean(axis=0) - second.mean(axis=0)) ** 2).sum()
    gap -= within * (1 / cut + 1 / (count - cut))
    return side if gap > max(SEPARATION * within, MIN_GAP) else None
