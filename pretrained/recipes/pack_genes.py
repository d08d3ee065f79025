"""Pack the gene and identifier tables: `python -m pretrained.recipes.pack_genes SHARED_DIR`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cancersubtype_core.resources import KNOWLEDGE

# Whole-transcriptome training cohorts of four tissues. No validation cohort is among them.
TYPICAL_COHORTS = (
    "colorectal/tcga",
    "breast/tcga_full",
    "lung_adenocarcinoma/tcga",
    "glioblastoma/tcga",
)
UPPER_QUARTILE = 1000  # the level of TCGA's normalised RSEM, to which all four are brought


def typical_expression(shared: Path) -> pd.DataFrame:
    """Each gene's median log2 level and its s.d. between tumours, averaged over the cohorts."""
    cohorts = []
    for name in TYPICAL_COHORTS:
        linear = pd.read_parquet(shared / "data" / name / "expression.parquet")
        linear = linear.set_index("entrez").clip(lower=0)
        logged = np.log2(linear * UPPER_QUARTILE / linear.where(linear > 0).quantile(0.75) + 1)
        cohorts.append(pd.DataFrame({"level": logged.median(axis=1), "spread": logged.std(axis=1)}))
    return pd.concat(cohorts).groupby(level=0).mean().round(1)


def unambiguous(names: pd.Series, entrez: pd.Series) -> pd.DataFrame:
    """Upper-case names that stand for exactly one gene."""
    pairs = pd.DataFrame({"name": names.str.upper().str.split("|"), "entrez": entrez})
    pairs = pairs.explode("name").dropna().drop_duplicates()
    return pairs.drop_duplicates("name", keep=False)


def other_symbols(genes: pd.DataFrame) -> pd.DataFrame:
    """Former symbols, then aliases, that are not some gene's current symbol.

    A name shared by several genes goes to the only protein-coding one, if there is one.
    """
    coding = genes[genes.locus_group == "protein-coding gene"]
    ranked = pd.concat(
        unambiguous(part[column], part.entrez)
        for column in ("previous_symbols", "aliases")
        for part in (genes, coding)
    ).drop_duplicates("name")
    return ranked[~ranked.name.isin(genes.symbol.str.upper()) & ~ranked.name.str.isdigit()]


def write(frame: pd.DataFrame, name: str, *, sorted_by: str) -> None:
    frame = frame.astype({"entrez": "int32"}).sort_values(sorted_by)
    encoding = "DELTA_BINARY_PACKED" if sorted_by == "entrez" else "DELTA_BYTE_ARRAY"
    pq.write_table(
        pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata(),
        KNOWLEDGE / f"{name}.parquet",
        compression="zstd",
        compression_level=15,
        use_dictionary=False,
        column_encoding={sorted_by: encoding},
    )


def main(shared: Path) -> None:
    def read(name: str) -> pd.DataFrame:
        path = shared / "knowledge" / f"{name}.tsv.gz"
        return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""], low_memory=False)

    genes = read("genes")
    table = genes[["entrez", "symbol", "length"]].join(typical_expression(shared), on="entrez")
    numbers = dict.fromkeys(("length", "level", "spread"), "float32")
    write(table.astype(numbers), "genes", sorted_by="entrez")

    probes, refseq, transcripts = read("probes"), read("refseq"), read("transcripts")
    lookups = {
        "alias": other_symbols(genes),
        "ensembl": unambiguous(genes.ensembl, genes.entrez),
        "hgnc": unambiguous(genes.hgnc_id, genes.entrez),
        "probe": unambiguous(probes.probe, probes.entrez),
        "refseq": unambiguous(refseq.accession, refseq.entrez),
        "transcript": unambiguous(transcripts.transcript, transcripts.entrez),
    }
    for name, pairs in lookups.items():
        write(pairs[pairs.entrez.isin(genes.entrez)], f"ids_{name}", sorted_by="name")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
