"""Run the chosen sections, print each table and put it into docs/performance.md."""

import re
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks.inputs import Inputs
from benchmarks.measuring import hardware
from cancersubtype_core.device import choose_device

SECTIONS = (
    "spectra",
    "gpu",
    "start",
    "api",
    "layouts",
    "cli",
    "training",
    "page",
    "widgets",
    "serving",
)
SIZES = (1, 100, 1_000, 10_000)
DOCUMENT = Path(__file__).parents[1] / "docs" / "performance.md"


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"default: all of {', '.join(SECTIONS)}")
    add("--sizes", nargs="+", type=int, default=SIZES, metavar="N", help="numbers of samples")
    add("--print-only", action="store_true", help="leave the document as it is")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is called {', '.join(unknown)}")

    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder), tuple(options.sizes))
        for name in options.sections or SECTIONS:
            if name == "gpu" and choose_device() == "cpu":
                print("gpu: skipped, as there is no GPU\n")
                continue
            table = import_module(f"benchmarks.{name}").measure(inputs)
            text = f"{markdown(table)}\n\nMeasured on {hardware()}."
            print(f"{name}\n{text}\n", flush=True)
            if not options.print_only:
                document = DOCUMENT.read_text(encoding="utf-8")
                DOCUMENT.write_text(with_table(document, name, text), encoding="utf-8")


def markdown(table: pd.DataFrame) -> str:
    rows = [["", *table.columns], ["---"] + ["---:"] * table.shape[1]]
    rows += table.fillna("").reset_index().to_numpy().tolist()
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def with_table(document: str, name: str, text: str) -> str:
    """The document with `text` between the section's two marks."""
    before, _, after = re.split(f"<!-- /?{name} -->", document)
    return f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->{after}"


if __name__ == "__main__":
    main()
