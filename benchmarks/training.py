"""`cancersubtype train` with the default method, on simulated tumours labelled by their calls."""

import pandas as pd

import cancersubtype_core as cs
from benchmarks.inputs import MODEL, Inputs
from benchmarks.measuring import by_size, command_cost

SAMPLES = 500  # as many as the shipped colorectal model was trained on


def measure(inputs: Inputs) -> pd.DataFrame:
    size = min(SAMPLES, max(inputs.sizes))
    file, labels = inputs.expression(size), inputs.folder / "labels.csv"
    cs.classify(file, MODEL).table["nearest"].rename("label").to_csv(labels)
    found = command_cost("train", file, "--labels", labels, "-o", inputs.folder / "output")
    return by_size({size: {"`train`": found}})
