"""A subtype model's recipe: a file in models/ that names its data and describes its classes."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from cancersubtype_core.card import Card
from cancersubtype_core.genes.identifiers import to_entrez
from cancersubtype_core.training.settings import Settings
from cancersubtype_core.training.train import TrainingRun, run_training
from pretrained.recipes.cohorts import load_cohort

FOLDER = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Outcome:
    columns: str  # "os" or "rfs", as the cohort's table has them
    endpoint: str


@dataclass(frozen=True)
class Recipe:
    cohort: str
    card: Card
    survival: Outcome
    validation: dict[str, str] = field(default_factory=dict)  # title → independent cohort
    suspect_patients: tuple[str, ...] = ()

    def train(self, settings: Settings) -> TrainingRun:
        cohort, outcome = load_cohort(self.cohort), self.survival.columns
        return run_training(
            cohort.expression,
            cohort.labels,
            method=self.card.method,
            patients=cohort.samples["patient"],
            survival=cohort.samples[[f"{outcome}_months", f"{outcome}_event"]],
            endpoint=self.survival.endpoint,
            settings=settings,
            card=self.card,
        )


def recipe_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def load_recipe(name: str) -> Recipe:
    recipe = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    genes = {key: to_entrez(recipe.get(key, [])).tolist() for key in ("markers", "signature")}
    recipe["card"] = {"name": name, "method": "default"} | genes | recipe["card"]
    return msgspec.convert(recipe, Recipe)
