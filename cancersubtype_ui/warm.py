"""Load the libraries and the shipped models once for all visitors, behind the first screen."""

import threading
from importlib import import_module

import streamlit as st

from cancersubtype_core.examples import examples
from cancersubtype_core.library import shipped_cards
from cancersubtype_core.resources import EXAMPLES


@st.cache_resource(show_spinner=False)
def _importing() -> threading.Lock:
    return threading.Lock()


@st.cache_resource(show_spinner=False)
def start_warming() -> None:
    threading.Thread(target=_warm, args=(_importing(),), name="warm", daemon=True).start()


def wait_for_imports() -> None:
    """Two threads that import one package at once can each be handed half of it."""
    with _importing():
        pass


def _warm(importing: threading.Lock) -> None:
    with importing:
        import_module("cancersubtype_ui.patient")
        from cancersubtype_core.classify import classify
        from cancersubtype_core.figures.probabilities import probability_bars
        from cancersubtype_core.model import load_model

        # A real call also loads the gene tables, the compiled kernels and plotly's schema.
        example = examples()["patient"]
        result = classify(EXAMPLES / example.expression, example.model)
        probability_bars(result, result.table.index[0]).to_json()
    for name in shipped_cards():
        load_model(name)
