"""Choices that are still there after a visit to another tab or page."""

from collections.abc import Callable, Iterable, Sequence

import streamlit as st


def menu(
    label: str, options: Iterable[str], key: str, index: int = 0, shown: Callable[[str], str] = str
) -> str:
    return st.selectbox(label, options, index, shown, key, width=200, persist_state="session")


def switch(label: str, options: Sequence[str], key: str, index: int = 0) -> str:
    """`options` are read as Markdown, so they must not hold users' text."""
    return st.segmented_control(
        label,
        options,
        default=options[index],
        required=True,
        size="large",
        key=key,
        persist_state="session",
    )
