"""AnnData files of bulk samples, read with h5py by AnnData's on-disk specification."""

from typing import Any

import h5py
import numpy as np
from scipy import sparse

from cancersubtype_core.errors import InputError
from cancersubtype_core.reading.limits import MAX_ROWS, MAX_VALUES, TooLargeError, check_shape
from cancersubtype_core.reading.other_data import check_sample_names, single_cells
from cancersubtype_core.reading.sources import File, damaged
from cancersubtype_core.reading.table import Labels, NotExpressionError, Table


def read_h5ad(file: File) -> Table:
    try:
        with h5py.File(file.seekable(), "r") as store:
            return _read_store(store)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise damaged() from error


def _read_store(store: h5py.File) -> Table:
    if "matrix/barcodes" in store or "col_attrs" in store:  # Cell Ranger and loom
        raise single_cells("The file is in a format for single cells")
    if "obs" not in store or "var" not in store:
        raise NotExpressionError(
            "This HDF5 file is not an AnnData (.h5ad) file. Give the table as h5ad, CSV or TSV; "
            "from kallisto, give abundance.tsv."
        )
    samples = _text_columns(_child(store, "obs"))[0].cells
    check_sample_names(samples)
    labels = _text_columns(_child(store, "var"))
    shape = (len(samples), len(labels[0].cells))
    check_shape(*shape)
    if "X" in store:
        matrix = _child(store, "X")
    else:
        layers = _child(store, "layers")
        matrix = _child(layers, "counts" if "counts" in layers else next(iter(layers), "X"))
    values = _matrix(matrix, shape)
    if values.shape != shape:
        raise damaged()
    return Table("AnnData (h5ad)", samples, values.T, labels)


def _child(group: h5py.Group, name: str) -> Any:
    """A member that lies in this file. HDF5 can also point at other files of the server."""
    if "/" in name or not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise damaged()
    node = group[name]
    if isinstance(node, h5py.Dataset):
        if node.external or node.is_virtual:
            raise damaged()
        if node.nbytes > 8 * MAX_VALUES:
            raise TooLargeError(f"The file holds more than the limit of {MAX_VALUES:,} values.")
    return node


def _matrix(node: Any, shape: tuple[int, int]) -> np.ndarray:
    if isinstance(node, h5py.Dataset):
        return np.asarray(node.astype(np.float32)[()])
    encoding = str(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
    build = sparse.csc_array if "csc" in encoding else sparse.csr_array
    matrix = build(tuple(_child(node, part)[()] for part in ("data", "indices", "indptr")), shape)
    matrix.check_format()  # scipy trusts the indices when it fills the dense array
    return matrix.astype(np.float32).toarray()


def _text_columns(frame: Any) -> list[Labels]:
    """The index of a stored data frame, then its other columns that can hold identifiers."""
    if isinstance(frame, h5py.Dataset):  # before AnnData 0.7: one array of records
        return [Labels("", _strings(frame[frame.dtype.names[0]]))]
    index = frame.attrs.get("_index", "_index")
    columns: list[Labels] = []
    for name in [index, *(name for name in frame if name not in (index, "__categories"))]:
        node = _child(frame, name)
        if isinstance(node, h5py.Group) and "codes" in node:
            categories = np.array([*_strings(_child(node, "categories")), ""], dtype=object)
            cells = categories[_child(node, "codes")[()]].tolist()
        else:
            cells = _strings(_child(node, "values") if isinstance(node, h5py.Group) else node)
        if not columns or len(cells) == len(columns[0].cells):
            columns.append(Labels(name, cells))
    return columns


def _strings(array: Any) -> list[str]:
    if len(array) > MAX_ROWS:
        raise single_cells(f"The file has {len(array):,} observations")
    cells = np.asarray(array).tolist()
    return [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in cells]
