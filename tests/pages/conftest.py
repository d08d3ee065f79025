from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"


@pytest.fixture
def open_app():
    """Opens pages/`page`.py for a new visitor, who has clicked `example` if one is named."""

    def open_page(page="classify", example=None):
        app = AppTest.from_file(APP, default_timeout=120).run()
        if example:
            app.button(key=f"example.{example}").click()
            app.run()
        if page != "classify":
            app.switch_page(f"pages/{page}.py").run()
        assert not app.exception
        return app

    return open_page


@pytest.fixture
def upload():
    """Gives `files`, each (name, bytes), to the chooser whose label starts with `label`."""

    def give(app, *files, label="Gene expression"):
        (chooser,) = (one for one in app.file_uploader if one.label.startswith(label))
        given = [(name, data, "application/octet-stream") for name, data in files]
        chooser.set_value(given if chooser.accept_multiple_files else given[0]).run()
        assert not app.exception

    return give
