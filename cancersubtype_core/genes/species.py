"""Find the rows that are not human: a whole file of another species, or a xenograft's host."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Identifiers that name their species. Combined references put the genome's name before the gene's.
_STATED = {
    "mouse": r"ENSMUS[GT]\d|^MGI:\d|^(mm10|mm39|GRCm3\d|mouse)[_-]",
    "rat": r"ENSRNO[GT]\d",
    "zebrafish": r"ENSDAR[GT]\d",
    "fruit fly": r"^FB(gn|tr)\d",
    "worm": r"^WBGene\d",
    "yeast": r"^Y[A-P][LR]\d{3}[WC]",
    "plant": r"^AT[1-5]G\d{5}",
    "non-human": r"ENS[A-Z]{3}[GT]\d{11}",
}
# Most rodent symbols are human ones in other letter case, so it takes those that humans lack.
_OWN_SYMBOLS = {
    "rat": r"^(RGD\d{6}|RT1-|Olr\d{2}|AABR\d)",
    "mouse": r"\dRik\d?$|^(Gm\d{3,5}$|Olfr\d|Zfp\d{3}|H2-[A-Z]|Trp53|Vmn[12]r|Cyp\d[a-z]\d\d$)",
    "zebrafish": r"^(si|zgc):",
    "fruit fly": r"^CG\d{4,5}$",
}
_HUMAN_SYMBOLS = r"^(ZNF\d|C\d+orf\d|HLA-)"
MIN_OWN_SHARE = 0.005  # they are 5 to 50% of a mouse table, and a few strays in a human one
MIN_TWIN_SHARE = 0.1  # of symbols that also occur in another letter case, as ACTB and Actb
_ANY_STATED = "|".join(_STATED.values())
_ANY_OWN = "|".join(_OWN_SYMBOLS.values())


@dataclass(frozen=True)
class Foreign:
    """A mask of the rows that belong to `species`, with an identifier that shows it."""

    rows: np.ndarray
    species: str
    example: str


def find_foreign(identifiers: list[str], unmatched: np.ndarray) -> Foreign | None:
    """`unmatched` marks the identifiers that are not human in any letter case."""
    names = pa.array(identifiers, pa.string())

    def like(pattern: str, ignore_case: bool = True) -> np.ndarray:
        found = pc.match_substring_regex(names, pattern, ignore_case=ignore_case)
        return found.to_numpy(zero_copy_only=False)

    def named(rows: np.ndarray, evidence: np.ndarray, patterns: dict[str, str]) -> Foreign:
        hits = {species: like(pattern) & evidence for species, pattern in patterns.items()}
        species = max(hits, key=lambda species: hits[species].sum())
        return Foreign(rows, species, identifiers[hits[species].argmax()])

    if (stated := like(_ANY_STATED)).any():
        return named(stated, stated, _STATED)
    own = like(_ANY_OWN) & unmatched
    lower_case = like("[a-z]", ignore_case=False) & ~like(r"^C\w\d?orf\d")
    if own.sum() <= MIN_OWN_SHARE * len(identifiers):
        twins = len(pc.unique(names)) - len(pc.unique(pc.utf8_upper(names)))
        if twins <= MIN_TWIN_SHARE * len(identifiers):
            return None
        return Foreign(own | lower_case, "mouse", identifiers[lower_case.argmax()])
    if like(_HUMAN_SYMBOLS).sum() * 50 < own.sum():
        return named(np.ones(len(identifiers), bool), own, _OWN_SYMBOLS)
    # Both species: only the letter case tells ACTB from Actb.
    return named(own | lower_case, own, _OWN_SYMBOLS)
