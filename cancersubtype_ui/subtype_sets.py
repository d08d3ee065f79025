"""The gene sets that follow the deep features which set a sample's subtype apart."""

import streamlit as st

from cancersubtype_core.analysis.explanation import sets_of_subtype
from cancersubtype_core.figures.explanation import subtype_sets_bars
from cancersubtype_core.figures.style import class_colours
from cancersubtype_core.result import Result
from cancersubtype_ui.display import guard, show_figure
from cancersubtype_ui.set_tables import show_sets
from cancersubtype_ui.state import memo
from cancersubtype_ui.text import escape


def subtype_sets(result: Result, sample: str) -> None:
    model, subtype = result.model, result.table.at[sample, "nearest"]
    if not model.cohort.gene_sets:
        st.caption("This model keeps no gene sets of its reference cohort.")
        return
    figure = st.container()
    with st.expander("Descriptions and sources"), guard(stop=False):
        everything = st.toggle(
            "Rank every collection, not only hallmarks and pathways",
            key="subtype_sets.everything",
            persist_state="session",
        )
        sets = memo(
            "subtype_sets",
            lambda: sets_of_subtype(model, subtype, pathways=not everything),
            model,
            subtype,
            everything,
            depth=2 * len(model.card.classes),
        )
        show_sets(sets.gene_sets, "subtype_gene_sets")
        with figure:
            colour = class_colours(model.card)[subtype]
            show_figure(subtype_sets_bars(sets, colour), "subtype_gene_sets")
            features = ", ".join(name.split()[-1] for name in sets.features.index)
            st.caption(
                f"Deep features {features} set {escape(subtype)} apart in the reference cohort. "
                "These gene sets rise (colour) or fall (grey) with them. They describe the class, "
                "not this sample."
            )
