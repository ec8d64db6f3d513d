"""Parquet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cedl_core.corpus import limits
from cedl_core.corpus.files import File, ParsedFile
from cedl_core.corpus.tables.cells import cell_text, text_column, unique_names
from cedl_core.runtime.errors import CedlError


def read(file: File) -> ParsedFile:
    try:
        table = _load(pq.ParquetFile(io.BytesIO(file.data)))
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        names = unique_names(table.column_names)
        columns = dict(zip(names, map(_as_text, table.columns), strict=True))
        return ParsedFile(pd.DataFrame(columns))
    except (pa.ArrowException, OSError) as error:
        raise CedlError("it is a damaged Parquet file. Save or download it again.") from error


def _load(parquet: pq.ParquetFile) -> pa.Table:
    metadata = parquet.metadata
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    stated = sum(metadata.row_group(g).total_byte_size for g in range(metadata.num_row_groups))
    limits.UNPACKED_SIZE.check(stated / limits.MB)
    # A repeated value is stored once, so the real size shows only batch by batch.
    batches, size = [], 0
    for batch in parquet.iter_batches(batch_size=500):
        size += batch.nbytes
        limits.UNPACKED_SIZE.check(size / limits.MB)
        batches.append(batch)
    return pa.Table.from_batches(batches, parquet.schema_arrow)


def _as_text(column: pa.ChunkedArray) -> pd.Series:
    kind = column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        return pd.Series(column.cast(pa.large_string()).fill_null("").combine_chunks(), dtype="str")
    return text_column([cell_text(value) for value in column.to_pylist()])
