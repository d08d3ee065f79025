import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from cancersubtype_core.analysis import clustering
from cancersubtype_core.analysis.embedding import Spaces, deep_features
from cancersubtype_core.errors import InputError
from tests.planted import planted_result


def test_the_tree_is_scipys_average_linkage_on_correlation():
    values = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 7)))
    tree, linkage = clustering.cluster_samples(values), hierarchy.average(_distances(values))
    np.testing.assert_allclose(tree.linkage, linkage)
    drawn = hierarchy.dendrogram(linkage, no_plot=True)
    theirs = np.hstack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]])
    ours = np.hstack([part.reshape(-1, 5)[:, :4] for part in tree.branches()])
    np.testing.assert_allclose(ours, theirs[theirs[:, 5].argsort()])


def _distances(values):
    return 1 - np.corrcoef(values)[np.triu_indices(len(values), 1)]


def test_clusters_recover_the_planted_classes():
    result = planted_result(30)
    clusters = clustering.cluster_samples(deep_features(result)).cut(3)
    assert list(clusters.unique()) == ["Cluster 1", "Cluster 2", "Cluster 3"]
    assert list(pd.crosstab(clusters, result.table["call"]).max(axis=1)) == [10, 10, 10]


def test_opposite_features_cluster_together():
    clusters = clustering.cluster_features(deep_features(planted_result(30))).cut(3)
    assert all(clusters[f"Feature {n}"] == clusters[f"Feature {n + 3}"] for n in (1, 2, 3))


def test_a_constant_sample_joins_last():
    values = pd.DataFrame([[1, 2, 3], [5, 5, 5], [2, 4, 7]], index=["a", "flat", "b"])
    clusters = clustering.cluster_samples(values).cut(2)
    assert clusters["a"] == clusters["b"] != clusters["flat"]


def test_pairwise_methods_see_a_capped_number_of_samples(monkeypatch):
    monkeypatch.setattr(clustering, "MOST_SAMPLES", 12)
    result = planted_result(30)
    assert len(clustering.cluster_samples(deep_features(result)).order) == 12
    assert len(clustering.silhouettes(Spaces(result), result.table["call"])) == 12


def test_silhouette_widths_by_hand():
    line = pd.DataFrame({"x": [0.0, 1, 4, 6, 99]})
    widths = clustering.silhouettes({"line": line}, pd.Series(["a", "a", "b", "b", None]))
    np.testing.assert_allclose(widths["line"], [4 / 5, 3 / 4, 1.5 / 3.5, 3.5 / 5.5])


def test_separation_tests_each_space_against_the_first():
    widths = pd.DataFrame({"genes": np.zeros(10), "deep": np.linspace(0.1, 0.9, 10)})
    summary = clustering.separation(widths)
    assert list(summary.loc["deep"]) == pytest.approx([0.5, 2 / 2**10])
    assert np.isnan(summary.at["genes", "p"])


def test_one_sample_in_each_group_has_no_silhouette():
    result = planted_result(3)
    with pytest.raises(InputError, match="3 samples fall in 3"):
        clustering.silhouettes(Spaces(result), result.table["call"])
