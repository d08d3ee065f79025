"""Molecular cancer subtypes from gene expression.

Public names are imported on first use, so that `cancersubtype --help` loads no numerics.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "InputError": "errors",
    "read_expression": "expression",
    "enrichment_scores": "spectra.scores",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
