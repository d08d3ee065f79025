import pandas as pd
import pytest

from cancersubtype_core.analysis import catalogue
from cancersubtype_core.analysis.set_index import SetIndex
from cancersubtype_core.spectra.gene_sets import GeneSets, msigdb
from tests.planted import GENES, HALLMARKS, RAISED, planted_result


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("HALLMARK_DNA_REPAIR", "DNA repair"),
        ("HALLMARK_PI3K_AKT_MTOR_SIGNALING", "PI3K AKT mTOR signaling"),
        ("REACTOME_TRNA_PROCESSING", "tRNA processing"),
        ("REACTOME_REGULATION_BY_C_FLIP", "Regulation by c-FLIP"),
        ("GOBP_GLIOGENESIS", "Gliogenesis"),
        ("chr16p12", "chr16p12"),
        ("MY_OWN_SET", "MY_OWN_SET"),
    ],
)
def test_titles_read_as_text_and_keep_acronyms(name, title):
    assert catalogue.title(name) == title


def test_every_collection_of_msigdb_has_a_name():
    assert not set(catalogue.collection_names(msigdb())) & set(msigdb().collections)


def test_a_set_is_described_with_its_measured_genes_and_link():
    members = HALLMARKS.genes_of(RAISED[0])
    row = catalogue.describe(HALLMARKS, members[:7]).loc[RAISED[0]]
    assert (row["collection"], row["measured_genes"], row["genes"]) == ("Hallmark", 7, 200)
    assert "wound healing" in row["description"]
    assert row["link"].endswith(f"/{RAISED[0]}.html")


def test_a_users_set_does_not_borrow_msigdbs_description():
    row = catalogue.describe(GeneSets.from_mapping({RAISED[0]: [1, 2]}), [1]).iloc[0]
    assert row["description"] == ""
    assert pd.isna(row["link"])


@pytest.mark.parametrize(
    "query", ["Epithelial–mesenchymal", "transition EPITHELIAL", "wound healing", RAISED[0]]
)
def test_search_takes_words_of_the_name_or_description(query):
    assert list(catalogue.search(catalogue.describe(HALLMARKS, GENES), query).index) == [RAISED[0]]


def test_search_reads_no_patterns_and_filters_by_collection():
    table = catalogue.describe(catalogue.pathways(), GENES)
    assert catalogue.search(table, "(.*").empty
    assert len(catalogue.search(table, collections=["Hallmark"])) == 50


def test_near_duplicates_join_the_best_set_that_they_resemble():
    sets = GeneSets.from_mapping(
        {"best": range(30), "other": range(100, 130), "copy": range(5, 35), "drift": range(14, 44)}
    )
    ranked = catalogue.describe(sets, range(200))
    grouped = catalogue.top(ranked, sets, 10)
    assert grouped["similar"].to_dict() == {"best": "copy", "other": "", "drift": ""}
    assert list(catalogue.top(ranked, sets, 3, group=False).index) == ["best", "other", "copy"]


def test_the_index_lists_own_sets_then_hallmarks_and_gives_their_genes():
    own = GeneSets.from_mapping({"my hypoxia": [7, 3], RAISED[0]: [5]})
    index = SetIndex.of(planted_result(1).model, own)
    assert index.find("hypoxia", 2) == ["my hypoxia", "HALLMARK_HYPOXIA"]
    assert index.label("HALLMARK_HYPOXIA") == "Hypoxia · Hallmark"
    assert list(index.get(RAISED[0]).members) == [5]
    assert len(index.get("HALLMARK_HYPOXIA").members) == 200
