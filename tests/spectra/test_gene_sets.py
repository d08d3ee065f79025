import numpy as np
import pytest

from cancersubtype_core.errors import InputError
from cancersubtype_core.spectra.gene_sets import GeneSets, descriptions, msigdb

SETS = GeneSets.from_mapping({"a": [5, 3, 5], "empty": [], "b": [1, 2, 3]})


def listed(sets):
    return [(name, sets.genes_of(name).tolist()) for name in sets.names]


def test_a_sets_genes_are_distinct_and_sorted():
    assert listed(SETS) == [("a", [3, 5]), ("empty", []), ("b", [1, 2, 3])]


def test_sets_are_taken_by_position_or_mask():
    assert listed(SETS.take([2, 0])) == [("b", [1, 2, 3]), ("a", [3, 5])]
    assert listed(SETS.take(SETS.sizes < 3)) == [("a", [3, 5]), ("empty", [])]


def test_restricting_keeps_every_set():
    assert listed(SETS.restrict([2, 1, 9])) == [("a", []), ("empty", []), ("b", [1, 2])]
    assert SETS.measured([3, 1]).tolist() == [1, 0, 2]


def test_an_unknown_set_is_named():
    with pytest.raises(InputError, match="no gene set named 'c'"):
        SETS.genes_of("c")


def test_msigdb_is_whole_and_described_in_the_same_order():
    sets, table = msigdb(), descriptions()
    assert (len(sets), len(sets.members), len(np.unique(sets.members))) == (32402, 3878526, 40755)
    assert (tuple(table["name"]), tuple(table["collection"])) == (sets.names, sets.collections)
    assert 7157 in sets.genes_of("HALLMARK_P53_PATHWAY")
