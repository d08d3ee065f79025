"""A file chooser that hands its files over and empties itself."""

import secrets
from collections.abc import Callable

import streamlit as st

from cancersubtype_core.expression import Upload
from cancersubtype_ui.state import release_uploader_bytes


def uploader(
    label: str,
    name: str,
    receive: Callable[[tuple[Upload, ...]], None],
    *,
    several: bool = False,
    help: str | None = None,
) -> None:
    """Streamlit's own chooser forgets its files on another page, so `receive` must keep them."""
    slot = f"uploader.{name}"
    # A chooser is emptied by giving it a new key; a random one is new after "clear" too.
    key = st.session_state.setdefault(slot, f"{name}-{secrets.token_hex(4)}")

    def hand_over() -> None:
        chosen = st.session_state.get(key)
        if not chosen:
            return
        files = chosen if several else [chosen]
        del st.session_state[slot], st.session_state[key]
        release_uploader_bytes()
        receive(tuple(Upload(file.name, file.getvalue()) for file in files))

    st.file_uploader(label, accept_multiple_files=several, key=key, help=help, on_change=hand_over)
