"""The model `auto`: the tumour type first, then that cancer's subtype model."""

import re
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from cancersubtype_core.expression import Expression
from cancersubtype_core.library import shipped_cards
from cancersubtype_core.model import Model, load_model
from cancersubtype_core.result import Result


def tumour_type_model() -> str:
    """The name of the shipped model that takes the first step."""
    return next(name for name, card in shipped_cards().items() if card.finds_tumour_type)


def classify_auto(
    expression: Expression, classify_one: Callable[[Expression, Model], Result]
) -> Result:
    """Each subtype model sees its own cancer's samples only, so it learns its reference from those."""
    first = classify_one(expression, load_model(tumour_type_model()))
    types, parts = first.table, {first.model.card.name: first}
    waiting = types["call"]
    for name, card in shipped_cards().items():
        own = waiting.isin(card.tumour_types)
        if own.any():
            part = classify_one(expression.select(waiting.index[own]), load_model(name))
            parts[name], waiting = _with_warnings(part, types["warnings"]), waiting[~own]
    return replace(first, parts=parts)


def _with_warnings(result: Result, earlier: pd.Series) -> Result:
    """A doubt about the tumour type is a doubt about its subtype too."""
    warnings = [
        _joined(earlier[sample], own) for sample, own in result.findings["warnings"].items()
    ]
    return replace(result, findings=result.findings.assign(warnings=warnings))


def _joined(earlier: str, own: str) -> str:
    """Both steps check quality, so a sentence that differs only in its figures is said once."""
    sentences = re.split(r"(?<=\.) ", f"{earlier} {own}".strip())
    return " ".join({re.sub(r"\d+", "", sentence): sentence for sentence in sentences}.values())
