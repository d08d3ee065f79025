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
