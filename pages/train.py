"""Train a model on the visitor's own labelled cohort."""

import streamlit as st

from cancersubtype_ui.choices import expression_upload
from cancersubtype_ui.clinical import require_clinical
from cancersubtype_ui.current import current_expression, whole_expression
from cancersubtype_ui.display import guard
from cancersubtype_ui.example_cards import example_cards
from cancersubtype_ui.frame import page_header
from cancersubtype_ui.state import visit
from cancersubtype_ui.training import show_training
from cancersubtype_ui.training_form import training_form
from cancersubtype_ui.what_was_read import what_was_read

page_header(
    "Train",
    "Any labelled cohort gives a classifier, made by the code that made the shipped models. "
    "Each class needs at least five patients.",
)
if training := visit().training:
    show_training(training)
    st.stop()

expression_upload()
if not visit().uploads:
    st.subheader("Or try it on an example", anchor=False)
    example_cards(labelled=True)
    st.stop()
with guard():
    what_was_read(whole_expression())
    match = require_clinical("Give a table with the samples' names and a column of their classes.")
    training_form(current_expression(), match)
