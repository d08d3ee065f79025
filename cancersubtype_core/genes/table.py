"""What is known about each human gene, by Entrez ID."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from numpy.typing import ArrayLike

from cancersubtype_core.resources import KNOWLEDGE


@cache
def gene_table() -> pd.DataFrame:
    """One row per gene, sorted by Entrez ID. Every caller gets the same frame: do not change it.

    `symbol` is the current one and `length` the exon union in bp. `level` is the gene's typical
    log2 abundance in tumours and `spread` its s.d. between tumours. Unknown numbers are NaN.
    """
    genes = pq.ParquetFile(KNOWLEDGE / "genes.parquet").read().to_pandas()
    return genes.astype({"entrez": np.int64}).set_index("entrez")


def symbols(entrez: ArrayLike) -> np.ndarray:
    """Current symbols. A gene that is not in the table goes by its number."""
    entrez = np.asarray(entrez, dtype=np.int64)
    names = gene_table()["symbol"].reindex(entrez).to_numpy(dtype=object, copy=True)
    unknown = pd.isna(names)
    names[unknown] = entrez[unknown].astype(str).tolist()
    return names


def lengths(entrez: ArrayLike) -> np.ndarray:
    """Exon lengths in bp, NaN where unknown."""
    return gene_table()["length"].reindex(np.asarray(entrez, dtype=np.int64)).to_numpy(float)
