"""A reference: what a laboratory's platform adds to each gene, learned once and then frozen."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cancersubtype_core import storage
from cancersubtype_core.expression import Upload


@dataclass(frozen=True)
class Reference:
    """Without an `offset` this is the model's built-in reference."""

    name: str = "builtin"
    model_digest: str = ""
    samples: int = 0
    centred: bool = False  # learned from log ratios or z-scores
    offset: np.ndarray | None = None  # per model gene; NaN where the platform lacks the gene
    gain: np.ndarray | None = None  # per model gene: brings the platform's spread to the model's

    def to_bytes(self) -> bytes:
        return storage.pack("reference", self)

    def save(self, path: str | os.PathLike[str]) -> None:
        storage.write_file(path, self.to_bytes())


def load_reference(source: str | os.PathLike[str] | Upload) -> Reference:
    data = source.data if isinstance(source, Upload) else storage.read_file("reference", Path(source))
    stored = storage.unpack("reference", data)
    return stored.build(Reference, stored.content)
