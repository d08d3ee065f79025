"""Rebuild shipped subtype models: `python -m pretrained.recipes [NAME ...]`."""

import argparse
from dataclasses import replace

from cancersubtype_core.classify import classify
from cancersubtype_core.library import model_path
from cancersubtype_core.model import Model
from cancersubtype_core.training.settings import Settings
from cancersubtype_core.training.validate import evaluate
from pretrained.recipes.cohorts import load_cohort
from pretrained.recipes.recipe import Recipe, load_recipe, recipe_names


def validated(model: Model, recipe: Recipe) -> Model:
    """The model with its figures on the recipe's independent cohorts in its card."""
    figures = []
    for title, name in recipe.validation.items():
        cohort = load_cohort(name)
        for mode in ("auto", "builtin"):
            result = classify(cohort.expression, model, reference=mode)
            evaluation = evaluate(result, cohort.labels, include_training=True)
            figures.append(evaluation.validation(title, mode, independent=True))
    own = (one for one in model.card.validation if not one.independent)
    return replace(model, card=replace(model.card, validation=(*figures, *own)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pretrained.recipes")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(recipe_names()))
    for name in parser.parse_args().names or recipe_names():
        recipe = load_recipe(name)
        run = recipe.train(Settings())
        model = validated(run.model, recipe)
        model.save(model_path(name))
        print(name, *run.notes, model.calibration, run.accuracy_by_genes.round(3), sep="\n")
        for one in model.card.validation:
            print(
                f"{one.cohort}, {one.mode}: accuracy {one.accuracy:.3f}, AUC {one.auc:.3f}, "
                f"calibration error {one.calibration_error:.3f}, no call {one.unclassified:.3f}"
            )


if __name__ == "__main__":
    main()
