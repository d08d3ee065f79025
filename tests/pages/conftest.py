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
