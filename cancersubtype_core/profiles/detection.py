"""Recognise a sample's scale from its own values, so that other samples cannot change its call.

The yardstick is each gene's typical level in tumours: absolute values follow it and centred ones
do not, and how widely well-expressed genes are spread gives the base of a logarithm.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from cancersubtype_core.errors import InputError
from cancersubtype_core.genes.table import gene_table
from cancersubtype_core.profiles.scale import LOG_BASES, SCALE_NAMES, Scale, Unit

MAX_LOG = 40  # log2 of the largest FPKM-UQ is about 30
EXPRESSED_LEVEL = 8  # typical log2 level of the upper half of coding genes, on in any tissue
SILENT_LEVEL = 3
MIN_GENES = 100  # below this a sample says too little, and a file's samples are judged together


@dataclass(frozen=True)
class Typical:
    """What is known of the gene in each row; NaN where nothing is."""

    level: np.ndarray
    spread: np.ndarray
    log_length: np.ndarray

    @classmethod
    def of(cls, entrez: np.ndarray) -> Self:
        genes = gene_table().reindex(entrez)
        return cls(*(c.to_numpy() for c in (genes.level, genes.spread, np.log2(genes.length))))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.level[rows], self.spread[rows], self.log_length[rows])


def check_scale_name(name: str | None) -> str | None:
    """The name as `SCALE_NAMES` has it; None for automatic."""
    if name is None or name == "auto":
        return None
    known = name.lower().replace("centered", "centred")
    if known not in SCALE_NAMES:
        raise InputError(f'There is no scale "{name}". Choose from: {", ".join(SCALE_NAMES)}.')
    return known


def detect_scale(values: np.ndarray, typical: Typical, probes: bool, stated: str | None) -> Scale:
    finite = np.isfinite(values)
    if not finite.all():
        values, typical = values[finite], typical.take(finite)
    if not len(values):
        return Scale("abundance", 2.0)
    ordered = np.sort(values)
    low, high = float(ordered[0]), float(ordered[-1])
    n = len(ordered)
    negative = np.searchsorted(ordered, 0) / n
    known = np.isfinite(typical.level)
    if 0.1 < negative < 0.95 and abs(ordered[n // 2]) < 3:
        x = np.clip(values, ordered[n // 100], ordered[-1 - n // 100])
        up = typical.level > EXPRESSED_LEVEL
        if up.sum() < 10 or np.corrcoef(x[up], typical.level[up])[0, 1] < 0.3:
            return Scale("centred", 2.0)
    if high > MAX_LOG:
        small = ordered[np.searchsorted(ordered, 0, "right") : np.searchsorted(ordered, 20)]
        if low >= 0 and len(small) and np.mean(small == np.rint(small)) > 0.5:
            return Scale("counts")
        return Scale("array" if probes else "abundance")
    silent = typical.level < SILENT_LEVEL
    gap = np.median(values[known]) - np.median(values[silent]) if silent.any() else 0
    if low < 0 or (low == 0 and gap > 4.5):
        return Scale("abundance", 2.0, 2.0**low, floor=low)
    return Scale("array", 2.0)
