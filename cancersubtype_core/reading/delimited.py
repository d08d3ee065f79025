"""CSV, TSV and other delimited text, read in blocks so that only the numbers stay in memory."""

import io
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from cancersubtype_core.errors import InputError
from cancersubtype_core.reading import text as lines
from cancersubtype_core.reading.header import Header, find_header
from cancersubtype_core.reading.limits import check_shape
from cancersubtype_core.reading.numbers import MISSING, decimal_mark, parse_numbers
from cancersubtype_core.reading.sources import damaged
from cancersubtype_core.reading.table import Labels, NotExpressionError, Stray, Table

HEAD_LINES = 400  # enough to see past titles and to tell text columns from numbers
HEAD_CHARACTERS = 2**16  # a wide table shows the same in fewer lines:
WIDE_HEAD_LINES = 10  # this many more
BLOCK_CHARACTERS = 2**23
BLOCK_CHARACTERS_PER_COLUMN = 2**12  # enough rows to repay Arrow's set-up of each column
MAX_BLOCK_CHARACTERS = 2**26
THREADS = 2  # with more, unpacking and decoding set the pace
MAX_STRAYS = 100_000  # far more than a few rows or columns of annotation hold
_LAYOUTS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}


@dataclass(frozen=True)
class _Plan:
    """How the blocks of one file are parsed."""

    delimiter: str
    decimal: str | None
    width: int
    label_columns: list[int]
    value_columns: list[int]


@dataclass(frozen=True)
class _Block:
    values: np.ndarray  # columns × rows
    labels: list[list[str]]
    strays: tuple[Stray, ...] = ()
    short_rows: tuple[str, ...] = ()


def read_delimited(text: TextIO) -> Table:
    head = _read_head(text)
    delimiter = lines.find_delimiter(head)
    ends, rows = zip(*lines.split_rows(head, delimiter), strict=True)
    if not any(any(row) and not lines.is_comment(row[0]) for row in rows):
        raise _no_rows()
    header = find_header(list(rows))
    body = "".join(head[ends[header.body - 1] if header.body else 0 :])
    table = read_body(text, header, delimiter, body)
    return replace(table, layout=f"{_LAYOUTS[delimiter]}-separated table")


def read_body(text: TextIO, header: Header, delimiter: str, begun: str) -> Table:
    """The rows under a known header. `begun` is the first of them, already taken from `text`."""
    label_columns = [column for column, label in enumerate(header.is_label) if label]
    value_columns = [column for column, label in enumerate(header.is_label) if not label]
    plan = _Plan(delimiter, None, len(header.names), label_columns, value_columns)
    plan = replace(plan, decimal=_decimal_mark(begun, plan))

    blocks: list[_Block] = []
    strays: list[Stray] = []
    rows = 0
    for block in _parse_blocks(text, begun, plan):
        blocks.append(block)
        strays += [stray._replace(row=stray.row + rows) for stray in block.strays]
        rows += block.values.shape[1]
        if len(strays) > MAX_STRAYS:
            raise NotExpressionError(
                f'Much of the table is text, such as "{strays[-1].text[:40]}", where numbers were '
                "expected. Give a table of expression values."
            )
    if not rows:
        raise _no_rows()
    labels = [
        Labels(header.names[column], list(chain.from_iterable(block.labels[i] for block in blocks)))
        for i, column in enumerate(label_columns)
    ]
    short = [name for block in blocks for name in block.short_rows]
    note = (
        f'{len(short):,} rows, the first being "{short[0][:40]}", have fewer cells than the '
        "header. Their last cells were taken as not measured."
        if short
        else ""
    )
    values = np.concatenate([block.values for block in blocks], axis=1).T
    names = [header.names[column] for column in value_columns]
    return Table("table", names, values, labels, tuple(strays), (note,) if note else ())


def _read_head(text: TextIO) -> list[str]:
    """The first lines, without blank ones, and with only the last of each run of comments."""
    head: list[str] = []
    size = wide_lines = 0
    for line in lines.read_lines(text):
        if lines.is_comment(line) and head and lines.is_comment(head[-1]):
            head[-1] = line
        elif line.strip("\t;, \n"):
            head.append(line)
            size += len(line)
            wide_lines += size > HEAD_CHARACTERS
        if len(head) >= HEAD_LINES or wide_lines >= WIDE_HEAD_LINES:
            break
    if not head:
        raise NotExpressionError("The file is empty. Check that the export or download finished.")
    return head


def _parse_blocks(text: TextIO, begun: str, plan: _Plan) -> Iterator[_Block]:
    """Blocks in order. Arrow parses a few on other threads while the next is being unpacked."""

    def parse(block: str, line_count: int) -> _Block:
        parsed = _parse_clean(block, line_count, plan)
        if parsed or plan.decimal:
            return parsed or _parse_untidy(block, plan)
        own = replace(plan, decimal=_decimal_mark(block, plan))
        return (_parse_clean(block, line_count, own) if own.decimal else None) or _parse_untidy(
            block, own
        )

    size = min(
        max(BLOCK_CHARACTERS, plan.width * BLOCK_CHARACTERS_PER_COLUMN), MAX_BLOCK_CHARACTERS
    )
    pending: deque[Future[_Block]] = deque()
    total = 0
    with ThreadPoolExecutor(THREADS) as pool:
        while block := "".join((begun, text.read(size), lines.read_line(text))):
            begun, line_count = "", block.count("\n")
            check_shape(total := total + line_count, len(plan.value_columns))
            pending.append(pool.submit(parse, block, line_count))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _parse_clean(block: str, line_count: int, plan: _Plan) -> _Block | None:
    """Arrow's parser, which is fast and strict. None if the block needs the lenient one."""
    names = [str(column) for column in range(plan.width)]
    # Until a decimal mark has shown itself, "1.234" must not pass unjudged.
    number = pa.float32() if plan.decimal else pa.int64()
    types = dict.fromkeys(names, number) | {names[i]: pa.string() for i in plan.label_columns}
    data = block.encode()
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=len(data) + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=plan.delimiter),
            pyarrow.csv.ConvertOptions(
                column_types=types, null_values=MISSING, decimal_point=plan.decimal or "."
            ),
        )
    except pa.ArrowInvalid:
        return None
    if parsed.num_rows < line_count and '"' in block:  # a stray quote may have swallowed lines
        return None
    if not plan.value_columns or not parsed.num_rows:
        return None
    numbers = parsed.select(plan.value_columns).combine_chunks().to_batches()[0]
    values = numbers.to_tensor(null_to_nan=True, row_major=False).to_numpy().T
    labels = [[cell.strip() for cell in parsed[i].to_pylist()] for i in plan.label_columns]
    return _Block(values.astype(np.float32, copy=False), labels)


def _parse_untidy(block: str, plan: _Plan) -> _Block:
    short: list[str] = []
    rows = list(_full_rows(block, plan, short))
    cells = [row[column] for row in rows for column in plan.value_columns]
    values, stray = parse_numbers(cells, plan.decimal or ".")
    columns = len(plan.value_columns)
    strays = (Stray(*divmod(i, columns), cells[i]) for i in np.flatnonzero(stray).tolist())
    labels = [[row[column] for row in rows] for column in plan.label_columns]
    return _Block(values.reshape(len(rows), columns).T, labels, tuple(strays), tuple(short))


def _full_rows(block: str, plan: _Plan, short: list[str]) -> Iterator[list[str]]:
    """The block's rows at the header's width. Rows that had to be padded are named in `short`."""
    text = io.StringIO(block).readlines()
    previous = 0
    for end, row in lines.split_rows(text, plan.delimiter):
        if end - previous > 1 and any(cell.count(plan.delimiter) >= plan.width - 1 for cell in row):
            raise lines.unclosed_quote()
        previous = end
        if not any(row) or lines.is_comment(row[0]):
            continue
        if any(row[plan.width :]) and plan.value_columns:
            raise InputError(
                f'The row that starts with "{row[0][:40]}" has {len(row):,} cells where the table '
                f"has {plan.width:,} columns, so its values cannot be given to samples. Correct "
                "that row, or export the table again."
            )
        if len(row) < plan.width and plan.value_columns:
            is_footnote = len(row) == 1 and " " in row[0]
            if end == len(text) and not block.endswith("\n") and not is_footnote:
                raise damaged()
            if len(row) > 1:
                short.append(row[0])
        yield (row + [""] * (plan.width - len(row)))[: plan.width]


def _decimal_mark(block: str, plan: _Plan) -> str | None:
    rows = _full_rows(block, plan, [])
    return decimal_mark(row[column] for row in rows for column in plan.value_columns)


def _no_rows() -> InputError:
    return NotExpressionError(
        "The file has no rows of data, so there are no genes in it. Give a table with a column of "
        "gene names or IDs and a column of values for each sample."
    )
