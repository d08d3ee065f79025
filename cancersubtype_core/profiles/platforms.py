"""Platform effects: the ways in which a sample differs from the training cohort without biology."""

from functools import cache

import numpy as np

from cancersubtype_core.profiles.profile import regene
from cancersubtype_core.profiles.ranks import RankScale
from cancersubtype_core.resources import KNOWLEDGE

PLATFORMS_FILE = KNOWLEDGE / "platforms.npz"
ARRAYS = slice(8, 11)  # where the arrays' offsets stand among the directions of a stored model


@cache
def _packed() -> dict[str, np.ndarray]:
    with np.load(PLATFORMS_FILE) as packed:
        return dict(packed)


def known_offsets(genes: np.ndarray) -> np.ndarray:
    """Platforms × genes: the log2 offset of each known platform from RNA-seq, 0 where unknown."""
    return np.nan_to_num(regene(_packed()["offsets"], _packed()["genes"], genes))


def platform_directions(scale: RankScale) -> np.ndarray:
    """Directions × genes, each of unit root mean square.

    Platforms bend values by how abundant, how long and how variable a gene is, and each kind of
    array has its own good and poor probes, which `known_offsets` holds.
    """
    level = (scale.level - scale.level.mean()) / (scale.level.std() or 1)
    spread = scale.spread - scale.spread.mean()
    trends = [np.ones_like(level), level, level**2, level**3, scale.log_length]
    directions = np.vstack([*trends, spread, spread * level, spread**2, known_offsets(scale.genes)])
    size = np.sqrt((directions**2).mean(axis=1, keepdims=True))
    return (directions / np.where(size > 0, size, 1)).astype(np.float32)
