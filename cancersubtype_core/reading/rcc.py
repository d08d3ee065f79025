"""NanoString nCounter RCC files: one lane, so one sample, in tagged sections of CSV."""

import io
import re
from typing import TextIO

from cancersubtype_core.reading.delimited import read_delimited
from cancersubtype_core.reading.sources import damaged
from cancersubtype_core.reading.table import Table
from cancersubtype_core.reading.text import read_lines

SIGNATURE = re.compile(r"\A\W*<Header>.*<Sample_Attributes>", re.DOTALL)
# The other code classes are spiked controls, and probes for proteins, variants and fusions.
_GENE_CLASSES = ("endogenous", "housekeeping")


def read_rcc(text: TextIO) -> Table:
    content = "".join(read_lines(text))
    codes = re.search(r"<Code_Summary>[^\n]*\n(.*)</Code_Summary>", content, re.DOTALL)
    if not codes:
        raise damaged()
    header, *rows = codes[1].splitlines() or [""]
    genes = [row for row in rows if row.lower().lstrip('"').startswith(_GENE_CLASSES)]
    table = read_delimited(io.StringIO("\n".join([header, *genes, ""])))
    sample = re.search(r"<Sample_Attributes>[^\n]*\nID,([^\n,]*)", content)
    name = sample[1].strip() if sample else ""
    labels = [labels for labels in table.labels if labels.name != "CodeClass"]
    values = table.values[:, :1]
    return Table("NanoString RCC", [name] * values.shape[1], values, labels, table.strays)
