"""Learn which words of MSigDB's names keep their capitals: DNA, Golgi, mRNA, but not APOPTOSIS.

Run `python -m pretrained.recipes.pack_spellings` after packing the gene sets and the genes.
"""

import re
from collections import Counter, defaultdict

from cancersubtype_core.analysis.catalogue import SPELLINGS_FILE
from cancersubtype_core.genes.table import gene_table
from cancersubtype_core.spectra.gene_sets import descriptions

# Titles capitalise ordinary words too, so a word that is ever fairly often in lower case is one.
ORDINARY_FROM = 0.2


def pack() -> None:
    table, symbols = descriptions(), set(gene_table()["symbol"])
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for description in table["description"]:
        for place, word in enumerate(re.findall(r"\w+", description)):
            if place or not word.istitle():
                seen[word.upper()][word] += 1
    spellings = []
    for word in sorted({word for name in table["name"] for word in name.split("_")}):
        uses = seen[word]
        if not word.isalpha():
            continue
        if uses[word.lower()] < ORDINARY_FROM * uses.total():
            spellings.append(uses.most_common(1)[0][0])
        elif not uses and (word in symbols or re.fullmatch(r"[^AEIOUY]+|.{1,4}", word)):
            spellings.append(word)
    SPELLINGS_FILE.write_text("\n".join(spellings) + "\n", encoding="utf-8")


if __name__ == "__main__":
    pack()
