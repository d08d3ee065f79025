"""The visitor's expression and result, computed once and shared by all pages."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

import streamlit as st

from cancersubtype_ui.display import guard
from cancersubtype_ui.state import OWN, bound, memo, visit

if TYPE_CHECKING:
    from cancersubtype_core.expression import Expression
    from cancersubtype_core.result import Result

CLASSIFY_PAGE = "pages/classify.py"
PATIENT_PAGE = "pages/patient.py"


def current_expression() -> Expression:
    from cancersubtype_core.expression import read_expression

    now = visit()

    def read() -> Expression:
        with st.spinner("Reading the file…", show_time=True):
            return read_expression(list(now.uploads), scale=now.scale)

    return memo("expression", read, now.scale, depth=1)


def current_result() -> Result:
    """The whole result: with the model `auto`, both steps."""
    from cancersubtype_core.classify import classify

    now, expression = visit(), current_expression()
    model = now.own_model if now.model == OWN and now.own_model else now.model

    def run() -> Result:
        with st.spinner("Classifying…", show_time=True):
            return classify(expression, model, reference=now.reference, anyway=now.anyway)

    result = memo("result", run, id(expression), model, now.reference, now.anyway, depth=1)
    threshold = result.threshold if now.threshold is None else now.threshold
    return memo("calls", lambda: result.with_threshold(threshold), result, threshold, depth=1)


def require_result(purpose: str = "", *, whole: bool = False) -> Result:
    """The result of one model, or an empty state that ends the page.

    `purpose` tells a visitor without data what the page would show. With the model `auto` the
    visitor chooses among the models that ran, unless `whole` asks for the joined result.
    """
    if not visit().uploads:
        _empty_state(purpose)
    with guard():
        result = current_result()
    return result if whole or not result.parts else _choose_part(result)


def open_patient(sample: str) -> NoReturn:
    """Go to this sample's page. Call it from the page's flow, not from a callback."""
    visit().patient = sample
    st.switch_page(PATIENT_PAGE)


def _choose_part(result: Result) -> Result:
    now, parts = visit(), result.parts
    if now.part not in parts:
        # The subtype model with the most samples; the first part is the tumour type.
        subtyped = list(parts)[1:] or list(parts)
        now.part = max(subtyped, key=lambda name: len(parts[name].findings))
    if len(parts) > 1:
        st.segmented_control(
            "Model",
            list(parts),
            format_func=lambda name: (
                f"{parts[name].model.card.title} ({len(parts[name].findings):,})"
            ),
            required=True,
            label_visibility="collapsed",
            **bound("part"),
        )
    return parts[now.part]


def _empty_state(purpose: str) -> NoReturn:
    with st.container(border=True):
        st.subheader("No samples yet", anchor=False)
        st.write(f"{purpose} Upload an expression file, or start with an example.")
        st.page_link(CLASSIFY_PAGE, label="Upload a file", icon=":material/upload_file:")
    st.stop()
