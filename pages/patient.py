"""One sample's whole result."""

import streamlit as st

from cancersubtype_ui.current import require_result
from cancersubtype_ui.frame import page_header
from cancersubtype_ui.patient import show_patient
from cancersubtype_ui.state import bound, visit
from cancersubtype_ui.text import escape

page_header("Patient")
result = require_result("This page shows one sample's call and the evidence for it.", whole=True)
calls, now = result.table["call"].to_dict(), visit()
samples = list(calls)
if now.patient is None or now.patient not in calls:
    now.patient = samples[0]
place = samples.index(now.patient)

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.selectbox(
        "Sample", samples, format_func=lambda name: f"{name} · {calls[name]}", **bound("patient")
    )
    if len(samples) > 1:
        for label, icon, step in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            st.button(
                label,
                key=label,
                icon=f":material/{icon}:",
                on_click=setattr,
                args=(now, "patient", samples[(place + step) % len(samples)]),
            )
st.header(escape(now.patient), anchor=False)
show_patient(result, now.patient, explained=True)
