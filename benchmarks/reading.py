"""Time `read_expression` beside `pandas.read_csv`: `python benchmarks/reading.py [SAMPLES ...]`.

Each reader runs in a new process on the same file of 20,000 gene symbols. Imports are not timed;
loading the gene tables, mapping, scale detection and the file's SHA-256 are.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from cancersubtype_core.expression import read_expression
from cancersubtype_core.genes.table import gene_table

GENES = 20_000
DISTINCT_SAMPLES = 100  # repeated across the file, so that writing it takes seconds


def write_table(path: Path, samples: int, unit: str) -> None:
    genes = gene_table().dropna().head(GENES)
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(GENES, DISTINCT_SAMPLES)) * genes[["spread"]].to_numpy()
    linear = np.maximum(2 ** (genes[["level"]].to_numpy() + noise) - 1, 0)
    values = {
        "counts": linear.astype(int),
        "TPM": linear.round(2),
        "log2": np.log2(linear + 1).round(4),
    }
    with path.open("w") as file:
        print("gene", *(f"S{sample}" for sample in range(samples)), sep="\t", file=file)
        for symbol, row in zip(genes["symbol"], values[unit].tolist(), strict=True):
            cells = list(map(str, row)) * (samples // DISTINCT_SAMPLES + 1)
            file.write("\t".join([symbol, *cells[:samples]]) + "\n")


def measure(reader: str, path: Path) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    if reader == "read_expression":
        read_expression(path)
    else:
        pd.read_csv(path, sep="\t", index_col=0)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{wall:.2f} | {cpu:.2f} | {peak:.2f}"


def in_new_process(function: object, *arguments: object) -> object:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()  # type: ignore[arg-type]


def main(sizes: list[int]) -> None:
    print("| Samples | Unit | MB | Reader | Wall s | CPU s | Peak GB |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "expression.tsv"
        for samples in sizes:
            for unit in ("TPM", "counts", "log2") if samples <= 1000 else ("TPM",):
                in_new_process(write_table, path, samples, unit)
                for reader in ("read_expression", "pandas.read_csv"):
                    figures = in_new_process(measure, reader, path)
                    size = path.stat().st_size / 1e6
                    print(
                        f"| {samples:,} | {unit} | {size:.0f} | {reader} | {figures} |", flush=True
                    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [1000, 10_000])
