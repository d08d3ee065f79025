"""What surrounds every page: the sidebar, the title and the research-use line."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from cancersubtype_ui.state import clear, visit
from cancersubtype_ui.text import counted, escape

HERE = Path(__file__).parent
LOGO = HERE / "logo.svg"
RESEARCH_USE = "For research use only. Not a diagnostic test."


def frame() -> None:
    st.logo(str(LOGO))
    st.html(HERE / "frame.css")
    with st.sidebar:
        _loaded_data()
        st.caption(RESEARCH_USE)
        st.html(f"<script>{(HERE / 'frame.js').read_text()}</script>", unsafe_allow_javascript=True)


def page_header(title: str, lead: str = "") -> None:
    """The first call of every page."""
    # On a new server, a link to a file in pages/ runs that file without app.py. Start again.
    if PagesManager.uses_pages_directory:
        PagesManager.uses_pages_directory = False
        st.rerun()
    st.title(title, anchor=False)
    if lead:
        st.caption(lead)


def _loaded_data() -> None:
    uploads = visit().uploads
    if uploads:
        st.caption(escape(uploads[0].name) if len(uploads) == 1 else counted(len(uploads), "file"))
    st.button("Clear my data", icon=":material/delete:", on_click=clear, width="stretch")
