import io

import numpy as np
import pandas as pd
import pytest

from cancersubtype_core.export import to_csv, to_tsv


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1"])
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_formula_stays_text_wherever_it_stands(formula, dtype):
    index = pd.Index([formula], name=formula)
    table = pd.DataFrame({formula: pd.Series([formula], index, dtype)})
    cells = pd.read_csv(io.BytesIO(to_csv(table)), header=None, encoding="utf-8-sig")
    assert cells.to_numpy().tolist() == [[f"'{formula}"] * 2] * 2


def test_numbers_and_ordinary_text_are_unchanged():
    table = pd.DataFrame({"score": [-0.25, np.nan], "note": ["a, b\tc", None]}, ["Zoë-1", "x=1"])
    read = pd.read_csv(io.BytesIO(to_tsv(table)), sep="\t", index_col=0)
    pd.testing.assert_frame_equal(read, table.fillna({"note": np.nan}))


def test_the_table_itself_is_not_changed():
    table = pd.DataFrame({"note": ["=1"]})
    assert to_csv(table, index=False) == "note\n'=1\n".encode("utf-8-sig")
    assert table.loc[0, "note"] == "=1"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_table_of_floats_reads_back_exactly(dtype):
    values = np.random.default_rng(0).normal(size=(3, 4)).astype(dtype) ** 9
    values[1, 2] = np.nan
    table = pd.DataFrame(
        values, pd.Index(['a,"b"', "two\nlines", "=1"], name="sample"), list("wxyz")
    )
    read = pd.read_csv(io.BytesIO(to_csv(table)), index_col=0, float_precision="round_trip")
    pd.testing.assert_frame_equal(read.astype(dtype), table.rename({"=1": "'=1"}), check_exact=True)
    assert to_tsv(table.iloc[:0]) == b"sample\tw\tx\ty\tz\n"
