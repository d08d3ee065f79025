"""Reading and classifying files that are less tidy than the one the other sections use."""

from functools import partial

import numpy as np
import pandas as pd

import cancersubtype_core as cs
from benchmarks.inputs import MODEL, Inputs, tumours
from benchmarks.measuring import duration, timed

SAMPLES = 100


def measure(inputs: Inputs) -> pd.DataFrame:
    table = tumours(SAMPLES)
    gaps = np.random.default_rng(0).random(table.shape) < 0.1
    writers = {
        "Tidy TSV": lambda path: table.to_csv(path, sep="\t"),
        "Gzipped CSV of log2 values at full precision": lambda path: np.log2(
            table.astype(float) + 1
        ).to_csv(path, compression={"method": "gzip", "compresslevel": 1}),
        "Samples in rows": table.T.to_csv,
        "Semicolons, decimal commas, UTF-16": partial(
            table.to_csv, sep=";", decimal=",", encoding="utf-16"
        ),
        "A tenth of the cells missing": partial(table.mask(gaps).to_csv, na_rep="NA"),
        "Long form, one value a row": table.iloc[:, :50].melt(ignore_index=False).to_csv,
        "Parquet": table.to_parquet,
        "A folder, one file a sample": lambda path: [
            path.mkdir(),
            *(table[name].rename("TPM").to_csv(path / f"{name}.csv") for name in table),
        ],
    }
    cs.classify(inputs.expression(SAMPLES), MODEL)
    rows = {}
    for number, (name, write) in enumerate(writers.items()):
        write(path := inputs.folder / f"layout_{number}")
        expression = cs.read_expression(path)
        rows[name] = (
            str(expression.values.shape[1]),
            duration(timed(partial(cs.read_expression, path))),
            duration(timed(partial(cs.classify, expression, MODEL))),
        )
    return pd.DataFrame(rows, ["Samples", "`read_expression`", "`classify`"]).T
