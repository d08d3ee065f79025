"""A visitor's training run: its progress, and what came of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from cancersubtype_core.errors import InputError
from cancersubtype_core.figures.loss import loss_curve
from cancersubtype_core.training.settings import Settings
from cancersubtype_core.training.train import TrainingRun
from cancersubtype_ui.choices import use_own_model
from cancersubtype_ui.current import CLASSIFY_PAGE
from cancersubtype_ui.display import download, refuse, show_figure
from cancersubtype_ui.evaluation import show_evaluation
from cancersubtype_ui.job import Job
from cancersubtype_ui.state import visit
from cancersubtype_ui.text import escape

REFRESH = 2  # seconds
WHAT_THE_FILE_HOLDS = (
    "The file holds the network, its genes and gene sets, and averages over the cohort. Of each "
    "training tumour it holds the call, the deep features and a coarse fingerprint, by which "
    "someone who already has that tumour's expression can tell that it was used. It holds no "
    "names, no expression values and no rows of your table; survival is kept as Kaplan–Meier steps."
)


@dataclass
class Training:
    job: Job[TrainingRun]

    @classmethod
    def start(cls, run: Callable[..., TrainingRun], settings: Settings) -> Training:
        return cls(Job(lambda report: run(settings=replace(settings, progress=report))))


def show_training(training: Training) -> None:
    if not training.job.outcome.done():
        _progress()
        return
    if isinstance(error := training.job.outcome.exception(), InputError):
        refuse(str(error))
        st.button("Back", icon=":material/arrow_back:", on_click=_discard)
        return
    if error:
        _discard()  # so that the fault is shown once, and the form comes back
    run = training.job.outcome.result()
    _model_card(run)
    st.subheader("Cross-validation", anchor=False)
    st.caption("Each sample was called alone, by a model that never saw its patient.")
    show_evaluation(run.evaluation)
    with st.card("Training loss", height="content"):
        show_figure(loss_curve(training.job.history), "loss")


@st.fragment(run_every=REFRESH)
def _progress() -> None:
    training = visit().training
    if training is None or training.job.outcome.done():
        st.rerun()
    history = training.job.history[:]
    with st.card("Training", caption="It goes on while you use other pages.", height="content"):
        st.progress(min(history[-1].done, 1.0), escape(history[-1].stage))
        st.button("Cancel", "cancel", icon=":material/stop_circle:", on_click=_discard)
        if any(step.loss is not None for step in history):
            show_figure(loss_curve(history), "loss")


def _discard() -> None:
    if training := visit().training:
        training.job.cancel()
    visit().training = None


def _model_card(run: TrainingRun) -> None:
    card = run.model.card
    with st.card(
        f"{escape(card.title)} is ready", icon=":material/check_circle:", height="content"
    ):
        for note in run.notes:
            st.write(escape(note))
        with st.container(horizontal=True):
            download("Download the model", run.model.to_bytes, f"{card.name}.safetensors")
            if st.button("Classify with it", type="primary"):
                use_own_model(run.model)
                st.switch_page(CLASSIFY_PAGE)
            st.button("Discard it and start again", on_click=_discard, type="tertiary")
        st.caption(f"The model is lost when this visit ends, so download it. {WHAT_THE_FILE_HOLDS}")
