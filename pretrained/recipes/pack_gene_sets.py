"""Pack MSigDB for shipping: `python -m pretrained.recipes.pack_gene_sets SHARED_DIR`."""

import gzip
import shutil
import sys
from pathlib import Path

import numpy as np

from cancersubtype_core.spectra.gene_sets import DESCRIPTIONS_FILE, MSIGDB_FILE, GeneSets


def pack(knowledge: Path) -> None:
    with gzip.open(knowledge / "msigdb.entrez.gmt.gz", "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t") for line in lines]
    sets = GeneSets.from_mapping({name: map(int, genes) for name, _, *genes in rows})
    genes, positions = np.unique(sets.members, return_inverse=True)
    assert len(genes) <= 2**16
    # Steps between a set's sorted genes are small, so their high bytes compress well when kept
    # apart. The step back to the start of the next set wraps around.
    steps = np.diff(positions, prepend=0).astype(np.uint16)
    np.savez_compressed(
        MSIGDB_FILE,
        names=np.array("\n".join(sets.names).encode()),
        collections=np.array("\n".join(row[1] for row in rows).encode()),
        offsets=sets.offsets,
        genes=genes,
        low=(steps & 0xFF).astype(np.uint8),
        high=(steps >> 8).astype(np.uint8),
    )
    shutil.copyfile(knowledge / "msigdb.descriptions.tsv.gz", DESCRIPTIONS_FILE)


if __name__ == "__main__":
    pack(Path(sys.argv[1]) / "knowledge")
