"""One server for a department: visitors at once, and memory after many uploads."""

import pandas as pd
from playwright.sync_api import Browser

import cancersubtype_core as cs
from benchmarks.inputs import Inputs
from benchmarks.measuring import cost
from benchmarks.visiting import Server, Visitor, browser, server
from cancersubtype_core.figures.style import percent

VISITORS = 10
ROUNDS = 100
MEMORY_AFTER = (10, 25, 50, 75, 100)


def measure(inputs: Inputs) -> pd.DataFrame:
    with server() as running, browser() as chromium:
        rows = _at_once(inputs, running, chromium) | _many_uploads(inputs, running, chromium)
    return pd.Series(rows).to_frame("Result")


def _at_once(inputs: Inputs, running: Server, chromium: Browser) -> dict[str, str]:
    files = [inputs.expression(1, seed) for seed in range(VISITORS)]
    expected = pd.concat(cs.classify(file).table for file in files)
    visitors = [Visitor(chromium) for _ in files]
    for visitor in visitors:
        visitor.open(running)
    running.wait_until_idle()

    def upload_all() -> None:
        for visitor, file in zip(visitors, files, strict=True):
            visitor.choose(file)
        for visitor in visitors:
            visitor.wait_for_result()

    spent, right = cost(upload_all, running.process.pid), 0
    for visitor, (sample, row) in zip(visitors, expected.iterrows(), strict=True):
        text = visitor.page.locator("body").inner_text()
        call = visitor.page.locator(".st-key-call .step").last.inner_text()
        own = [name for name in expected.index if name in text] == [sample]
        confident = row["status"] != "called" or percent(row["confidence"]) in call
        right += own and confident and row["call"] in call
        visitor.page.close()
    return {
        f"{VISITORS} browsers upload a sample each at once, until the last result": str(spent),
        "Browsers that show their own sample only, with the API's call": f"{right} of {VISITORS}",
    }


def _many_uploads(inputs: Inputs, running: Server, chromium: Browser) -> dict[str, str]:
    visitor, rows = Visitor(chromium), {}
    visitor.open(running)
    for number in range(1, ROUNDS + 1):
        visitor.upload(inputs.expression(1 if number % 5 else 100, number))
        visitor.clear()
        if number in MEMORY_AFTER:
            held = running.process.memory_info().rss
            rows[f"Memory after {number} uploads and clears"] = f"{held / 1e6:,.0f} MB"
    return rows
