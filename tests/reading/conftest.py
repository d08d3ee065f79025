import numpy as np
import pandas as pd
import pytest

from cancersubtype_core.genes.table import gene_table


@pytest.fixture(scope="session")
def tpm():
    """600 genes by symbol × 4 samples, at tumours' typical levels, to two decimals."""
    genes = gene_table().dropna().iloc[:18_000:30]
    noise = np.random.default_rng(0).normal(size=(len(genes), 4)) * genes[["spread"]].to_numpy()
    values = np.maximum(2 ** (genes[["level"]].to_numpy() + noise) - 1.5, 0).round(2)
    return pd.DataFrame(
        values, pd.Index(genes["symbol"], name="gene"), ["T-1", "T-2", "T-3", "T-4"]
    )


@pytest.fixture(scope="session")
def entrez(tpm):
    return gene_table().reset_index().set_index("symbol").loc[tpm.index, "entrez"].to_numpy()
