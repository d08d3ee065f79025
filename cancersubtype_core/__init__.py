"""Molecular cancer subtypes from gene expression.

Public names are imported on first use, so that `cancersubtype --help` loads no numerics.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "InputError": "errors",
    "Endpoint": "analysis.endpoints",
    "associations": "analysis.associations",
    "evaluate": "training.validate",
    "survival": "analysis.survival",
    "write_report": "report",
    "classify": "classify",
    "load_model": "model",
    "train": "training.train",
    "read_expression": "expression",
    "enrichment_scores": "spectra.scores",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


class _Package(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Importing classify.py would otherwise hide the function `classify` behind its module.
        if name not in _MODULES or not isinstance(value, ModuleType):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
