from concurrent.futures import CancelledError

import pandas as pd

from cancersubtype_core.resources import EXAMPLES

LABELS = pd.read_csv(EXAMPLES / "breast_clinical.tsv", sep="\t", index_col=0)["label"]


def test_a_run_outlasts_a_visit_to_another_page_and_can_be_cancelled(open_app):
    app = open_app("train", example="breast")
    app.button(key="train").click().run()
    outcome = app.session_state["visit"].training.job.outcome
    app.switch_page("pages/models.py").run().switch_page("pages/train.py").run()
    app.button(key="cancel").click().run()
    assert isinstance(outcome.exception(120), CancelledError)
    assert not app.button(key="train").disabled


def test_labels_of_one_class_get_a_message(open_app, upload):
    app = open_app("train", example="breast")
    upload(app, ("labels.csv", LABELS[LABELS == "LumA"].to_csv().encode()), label="Clinical table")
    app.button(key="train").click().run()
    app.session_state["visit"].training.job.outcome.exception(120)
    assert "at least two classes" in app.run().error[0].value
