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


def fetch_plotting_code() -> None:
    """An unseen chart, so that the browser loads plotly.js while the visitor picks a file."""
    with st.container(key="unseen"):
        st.plotly_chart({"data": [{"type": "bar", "y": [1]}, {"type": "scatter", "y": [1]}]})


def _warm(importing: threading.Lock) -> None:
    with importing:
        import_module("cancersubtype_ui.patient")
        from cancersubtype_core.analysis.catalogue import describe, hallmarks
        from cancersubtype_core.classify import classify
        from cancersubtype_core.figures.probabilities import probability_bars
        from cancersubtype_core.figures.quality import quality_ranges
        from cancersubtype_core.model import load_model

        # A real call also loads the gene tables, the compiled kernels and plotly's schema.
        example = examples()["patient"]
        result = classify(EXAMPLES / example.expression, example.model)
        (sample,) = result.table.index
        probability_bars(result, sample).to_json()
        quality_ranges(result, [sample])
    describe(hallmarks(), result.model.genes)
    for name in shipped_cards():
        load_model(name)
