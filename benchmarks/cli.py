"""Each command from a cold start, on a text file of 20,000 genes."""

import pandas as pd

from benchmarks.inputs import MODEL, Inputs
from benchmarks.measuring import Cost, by_size, command_cost


def measure(inputs: Inputs) -> pd.DataFrame:
    return by_size({size: _commands(inputs, size) for size in inputs.sizes})


def _commands(inputs: Inputs, size: int) -> dict[str, Cost]:
    file, clinical = inputs.expression(size), inputs.clinical(size)
    commands: dict[str, list[object]] = {
        f"`classify --model {MODEL}`": ["classify", "--model", MODEL],
        "`classify --model auto`": ["classify"],
        "`report --clinical`": ["report", "--model", MODEL, "--clinical", clinical],
        "`evaluate`": ["evaluate", "--model", MODEL, "--labels", clinical, "--include-training"],
        "`spectra`, all of MSigDB": ["spectra"],
    }
    output = inputs.folder / "output"
    return {name: command_cost(*words, file, "-o", output) for name, words in commands.items()}
