import pandas as pd
import pytest

import cancersubtype_core as cs
from pretrained.recipes.cohorts import load_cohort
from pretrained.recipes.recipe import load_recipe, scored


@pytest.mark.parametrize("name", ["colorectal", "breast"])
def test_a_models_card_holds_the_figures_that_it_really_scores(shared, name):
    model, folders = cs.load_model(name), load_recipe(name).validation
    stated = [one for one in model.card.validation if one.independent]
    assert {one.cohort for one in stated} == set(folders)
    for one in stated:
        found = scored(model, load_cohort(folders[one.cohort], shared), one.mode)
        assert found.accuracy == pytest.approx(one.accuracy, abs=0.01)
        # Whatever its accuracy, what it calls with confidence must be right.
        assert not found.confident_accuracy < 0.9


def test_real_platforms_in_one_file_are_each_found(shared):
    names = ["gse17536", "gse24549", "gse27544", "tcga_counts"]
    parts = [load_cohort(f"colorectal/{name}", shared).expression.values for name in names]
    joined = pd.concat([part.iloc[:, :20] for part in parts], axis=1).rename_axis("entrez")
    batches = cs.classify(joined, "colorectal").findings["batch"]
    assert list(batches) == [f"batch {number}" for number in (1, 2, 3, 4) for _ in range(20)]
