"""The result for several samples: a summary and a table, both leading to each patient."""

import pandas as pd
import streamlit as st

from cancersubtype_core.figures.summary import by_nearest_class, call_counts, probability_stack
from cancersubtype_core.result import Result
from cancersubtype_ui.call import NO_CALL, show_caveats
from cancersubtype_ui.current import choose_part, open_patient
from cancersubtype_ui.display import panels, show_figure, show_table
from cancersubtype_ui.downloads import result_downloads
from cancersubtype_ui.next_steps import offer_next_steps
from cancersubtype_ui.quality import show_quality
from cancersubtype_ui.text import bullets, counted, escape

_COLUMNS = {
    "_index": st.column_config.TextColumn("Sample", pinned=True),
    "tumour_type": "Tumour type",
    "call": "Call",
    "confidence": st.column_config.ProgressColumn(
        "Confidence", format="%.2f", min_value=0, max_value=1
    ),
    "nearest": "Nearest",
    "status": "Status",
    "warnings": st.column_config.TextColumn("Warnings", width="medium"),
    "reason": st.column_config.TextColumn("Why no call", width="medium"),
    "model": "Model",
    "reference": "Reference",
}


def show_cohort(result: Result) -> None:
    table, parts = result.table, list(result.parts.values()) or [result]
    _totals(table)
    offer_next_steps(result, list(table.index))
    show_caveats([part.model.card for part in parts])
    with st.card("Samples", caption="Click a row to open that patient.", height="content"):
        _calls(table)
    part = choose_part(result)
    with panels():
        with st.card("Calls", caption=escape(f"Reference: {_references(part)}.")):
            show_figure(call_counts(part), "call_counts")
        if samples := by_nearest_class(part):
            with st.card("Probabilities", caption="Click a column to open that patient."):
                figure = probability_stack(part)
                clicked = show_figure(
                    figure, "probabilities", on_select="rerun", selection_mode="points"
                )
            if points := clicked.selection.points:
                open_patient(samples[points[0]["point_index"]])
    with panels():
        with st.card("Sample quality"):
            show_quality(part, list(part.findings.index))
        card = part.model.card
        cautions = [subtype.caution for subtype in card.classes if subtype.caution]
        if cautions or card.limits:
            with st.card("Bear in mind"):
                st.write(bullets(dict.fromkeys([*cautions, *card.limits])))
    result_downloads(result)


def _totals(table: pd.DataFrame) -> None:
    statuses = table["status"].value_counts()
    called = statuses.get("called", 0)
    reasons = [
        f"{why}: {statuses[status]:,}" for status, why in NO_CALL.items() if status in statuses
    ]
    with st.grid(4, min_column_width=110):
        st.metric("Samples", f"{len(table):,}", border=True)
        st.metric("Called", f"{called:,}", border=True)
        st.metric("Unclassified", f"{len(table) - called:,}", border=True, help=bullets(reasons))
        st.metric("With warnings", f"{(table['warnings'] != '').sum():,}", border=True)


def _calls(table: pd.DataFrame) -> None:
    probabilities = {
        name: st.column_config.NumberColumn(format="%.3f") for name in table if name not in _COLUMNS
    }
    columns = _COLUMNS | probabilities
    clicked = show_table(
        table,
        "samples",
        column_config=columns,
        column_order=[name for name in columns if name in table],
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
    )
    if cells := clicked.selection.cells:
        open_patient(table.index[cells[0][0]])


def _references(result: Result) -> str:
    used = result.table["reference"].value_counts()
    if len(used) == 1:
        return used.index[0]
    return "; ".join(f"{name} ({counted(count, 'sample')})" for name, count in used.items())
