"""End a visit soon after its browser has gone.

Streamlit drops an abandoned session only when a later one is abandoned, so on a quiet server a
patient's data would stay in memory for days.
"""

import gc

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cancersubtype_ui.state import WATCHED

# Looks within server.disconnectedSessionTTL. The session is closed just before that time is up,
# since afterwards Streamlit can no longer find it.
LOOKS = 12


def end_when_abandoned() -> None:
    context = get_script_run_ctx()
    if context and WATCHED not in st.session_state:
        st.session_state[WATCHED] = True
        Runtime.instance().stopped.get_loop().call_soon_threadsafe(_look, context.session_id, 0)


def _look(session: str, absences: int) -> None:
    runtime = Runtime.instance()
    absences = 0 if runtime.is_active_session(session) else absences + 1
    if absences >= LOOKS - 1:
        runtime.close_session(session)
        gc.collect()  # a session refers to itself
    else:
        pause = st.get_option("server.disconnectedSessionTTL") / LOOKS
        runtime.stopped.get_loop().call_later(pause, _look, session, absences)
