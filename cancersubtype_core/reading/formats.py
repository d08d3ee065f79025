"""Tell a file's format from its content, whatever its name, and read it."""

from dataclasses import replace

from cancersubtype_core.reading import gct, geo, rcc
from cancersubtype_core.reading.delimited import read_delimited
from cancersubtype_core.reading.frames import read_parquet
from cancersubtype_core.reading.other_data import check_signature
from cancersubtype_core.reading.sources import File
from cancersubtype_core.reading.spreadsheet import sheet_texts
from cancersubtype_core.reading.table import Table
from cancersubtype_core.reading.text import open_text, opening

PARQUET = b"PAR1"
SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
HDF5 = b"\x89HDF"
_TEXT_FORMATS = (
    (gct.SIGNATURE, gct.read_gct),
    (geo.SIGNATURE, geo.read_series_matrix),
    (rcc.SIGNATURE, rcc.read_rcc),
)


def is_parquet(file: File) -> bool:
    # PAR1 is also a gene alias, but in parquet it is followed by a Thrift field header.
    return file.head.startswith(PARQUET + b"\x15") or file.head == PARQUET


def read_table(file: File) -> Table:
    head = file.head
    check_signature(head)
    if is_parquet(file):
        return read_parquet(file)
    if head.startswith(SPREADSHEETS):
        return _read_workbook(file)
    if head.startswith(HDF5):
        from cancersubtype_core.reading.h5ad import read_h5ad  # h5py and scipy are slow to load

        return read_h5ad(file)
    with open_text(file) as text:
        start = opening(file, text)
        readers = (reader for signature, reader in _TEXT_FORMATS if signature.search(start))
        return next(readers, read_delimited)(text)


def _read_workbook(file: File) -> Table:
    (name, text), *others = sheet_texts(file).items()
    table = read_delimited(text)
    notes = [f'Of {len(others) + 1} sheets, the largest was read: "{name}".'] if others else []
    return replace(table, layout="spreadsheet", notes=(*table.notes, *notes))
